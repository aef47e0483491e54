import io

import openpyxl
import pytest

from spacy_geo.readers.inputs import read_inputs
from spacy_geo.readers.record import Columns, Problem, Record


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save a file and read it. Returns the records, and the problems as they are printed."""
    monkeypatch.chdir(tmp_path)

    def run(name, data=None, input_format=None, **columns):
        if data is not None:
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        items = list(read_inputs([name], Columns(**columns), input_format))
        problems = [item for item in items if isinstance(item, Problem)]
        return (
            [item for item in items if isinstance(item, Record)],
            [f"{'note' if p.is_notice else 'error'}: {p}" for p in problems],
        )

    return run


@pytest.fixture(scope="session")
def sections():
    return lambda record: [(s.title, record.text[s.start : s.end]) for s in record.sections]


@pytest.fixture(scope="session")
def xlsx():
    """A workbook's bytes, from each sheet's rows. `merge` is for the first sheet."""

    def build(sheets, merge=()):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        for cells in merge:
            book.worksheets[0].merged_cells.add(cells)
        book.save(file := io.BytesIO())
        return file.getvalue()

    return build


@pytest.fixture(scope="session")
def pdf():
    """A PDF's bytes, from each page's text. None is a page that is only an image."""

    def build(*pages):
        kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ]
        for page in pages:
            drawing = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
            if page is not None:
                lines = " ".join(f"<{line.encode().hex()}> '" for line in page.split("\n"))
                drawing = f"BT /F 9 Tf 11 TL 30 780 Td {lines} ET"
            objects += [
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
                f"/Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
            ]
        body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n{0:010} 65535 f \n"
        for number, content in enumerate(objects, start=1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
        return (body + table + trailer).encode()

    return build
