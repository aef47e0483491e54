from xml.sax.saxutils import escape

import pytest

from spacy_geo.gazetteer.atlas import Atlas
from spacy_geo.genbank.run import locate_records

PMID = "31000001"


@pytest.fixture(scope="session")
def atlas(gazetteer):
    return Atlas(gazetteer.path)


@pytest.fixture
def locate():
    """The output row of one record, given by its columns."""
    return lambda **columns: next(iter(locate_records([columns])))


class Articles:
    """A folder of one article's files. Tables are written a row a line, with | between cells."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def text(self, text, name=f"{PMID}.txt"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def jats(self, *tables, methods="", intro="", caption="Isolates.", name="article.nxml"):
        """A cell may end in ^N to span N rows, or in >N to span N columns."""

        def cell(text):
            for mark, span in (("^", "rowspan"), (">", "colspan")):
                if mark in text:
                    text, _, count = text.partition(mark)
                    return f'<td {span}="{count}">{escape(text)}</td>'
            return f"<td>{escape(text)}</td>"

        wraps = "".join(
            f"<table-wrap><label>Table {n}</label><caption><p>{caption}</p></caption><table>"
            + "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in _cells(table))
            + "</table></table-wrap>"
            for n, table in enumerate(tables, start=1)
        )
        self.text(
            f'<article><front><article-meta><article-id pub-id-type="pmid">{PMID}</article-id>'
            '<article-id pub-id-type="pmc">7000001</article-id><title-group><article-title>'
            "A survey of viruses</article-title></title-group></article-meta></front><body>"
            f"<sec><title>Introduction</title><p>{intro}</p></sec>"
            f"<sec><title>Methods</title><p>{methods}</p>{wraps}</sec></body></article>",
            name,
        )

    def xlsx(self, table, name, merged=()):
        import openpyxl

        book = openpyxl.Workbook()
        book.active.append(["Notes on this file"])
        sheet = book.create_sheet("Table S1")
        for row in _cells(table):
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        for cells in merged:
            sheet.merge_cells(cells)
        book.save(self.folder / name)

    def pdf(self, table, name=f"{PMID}.pdf"):
        """One page, with each cell drawn by itself at its column's position."""
        page = "".join(
            f"BT /F 8 Tf {40 + 110 * j} {760 - 14 * i} Td <{cell.encode('cp1252').hex()}> Tj ET\n"
            for i, row in enumerate(_cells(table))
            for j, cell in enumerate(row)
        )
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
            "/Resources<</Font<</F 5 0 R>>>>>>",
            f"<</Length {len(page)}>>\nstream\n{page}endstream",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        ]
        body, index = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
        for number, content in enumerate(objects, start=1):
            index += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        end = f"trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
        (self.folder / name).write_bytes((body + index + end).encode())

    def locate(self, location, *ids, **columns):
        """The rows of records that cite the article. A number N is the accession MN00000N."""
        keys = [
            {"accession": f"MN{key:06}"} if isinstance(key, int) else {"isolate": key}
            for key in ids
        ]
        records = [{**key, "geo_loc_name": location, "pubmed": PMID, **columns} for key in keys]
        located = locate_records(records, self.folder)
        assert all(problem.is_notice for problem in located.summary.problems)
        return list(located)

    def places(self, location, *ids, **columns):
        rows = self.locate(location, *ids, **columns)
        return ["/".join(filter(None, (row["place_name"], row["place_admin1"]))) for row in rows]


def _cells(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


@pytest.fixture
def articles(tmp_path):
    return Articles(tmp_path / "articles")
