"""A PDF's text layer as one document, with sections where their headings are the usual ones."""

from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any

import regex

from .article import (
    ABSTRACT,
    ACKNOWLEDGEMENTS,
    AFFILIATIONS,
    REFERENCES,
    Block,
    build_article,
    parse_ids,
)
from .files import seekable
from .record import MAX_CHARACTERS, TOO_LONG, Columns, Problem, Record

MAX_PAGES = 20_000
_MIN_PAGE = 100  # characters; a scan may have a stamp or page number as text
_HEADINGS = {
    ABSTRACT: "abstract|summary",
    "Introduction": "introduction|background",
    "Methods": r"(?:(?:materials?|patients|subjects) (?:and|&) )?methods?(?: and materials)?"
    r"|methodology|experimental(?: procedures| section)?|the study",
    "Results": "results(?: and discussion)?",
    "Discussion": "discussion",
    "Conclusions": "conclusions?",
    ACKNOWLEDGEMENTS: "acknowledge?ments?|funding",
    AFFILIATIONS: "author (?:details|affiliations)|affiliations",
    REFERENCES: "references?(?: cited| and notes| list)?|literature cited|bibliography|works cited",
    "Appendix": r"appendix(?: \w{1,2})?|supp(?:lementary|lemental|orting) \w+|figure legends",
}
_HEADING = regex.compile(
    r"(?:(?:\d{1,2}|[IVX]{1,4})[.)]? *\|? *)?(?=\p{Lu})(?i:"
    + "|".join(f"({names})" for names in _HEADINGS.values())
    + "):?"
)
_CAPTION = regex.compile(r"(?:Supplementary )?(Table|Fig(?:ure|\.)) S?\d{1,2}\b", regex.IGNORECASE)
_INSTITUTION = regex.compile(
    r"\b\d*[a-z]?(?:Universi|Institut|Depart[ae]?ment|Dept\b|Laborat|Facult|School|College|Hospital"
    r"|Cent(?:er|re|ro)|Division|Ministry|Academy|Unit\b)"
)
_PROSE = regex.compile(
    r"(?<![\w.@’'-])(?!(?:and|for|the|del|des|der|dos|das|und|für|per|sur|van|von)\b)\p{Ll}{3,}+(?![\w.]*@)"
)
_DOI = regex.compile(r"(?i)\bdoi(?:\.org/|:? ?)(10\.\d+/\S*[^\s.,;)])")


def read_pdf(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    import pypdfium2

    try:
        with seekable(file) as data, pypdfium2.PdfDocument(data) as document:
            pages, scanned = _read_pages(document)
    except pypdfium2.PdfiumError as error:
        raise ValueError(f"not a PDF that can be read. {error}") from error
    if len(scanned) == len(pages) or not any(map(str.strip, pages)):
        raise ValueError("the PDF has no text. If it is a scan, run OCR on it first.")
    if scanned:
        cause = f"{len(scanned)} pages, such as page {scanned[0]}, are images with no text to read"
        yield Problem(name, cause, is_notice=True)
    blocks = [
        Block(section, "\n".join(line for _, line in lines).strip())
        for section, lines in groupby(label_lines(pages), key=lambda pair: pair[0])
    ]
    ids = parse_ids(("doi", doi) for doi in _DOI.findall(pages[0].partition("\nReferences")[0]))
    yield build_article(name, ids, blocks, columns, name)


def _read_pages(document: Any) -> tuple[list[str], list[int]]:
    """Each page's text, and the numbers of those that are only images."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if len(document) > MAX_PAGES:
        raise ValueError(f"more than the limit of {MAX_PAGES:,} pages")
    pages, scanned, size = [], [], 0
    for number, page in enumerate(document, start=1):
        text = page.get_textpage().get_text_range()
        if (size := size + len(text)) > MAX_CHARACTERS:
            raise ValueError(TOO_LONG)
        if len(text.strip()) < _MIN_PAGE and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
            scanned.append(number)
        # PDFium has marks of its own for a hyphen at a line's end.
        pages.append(regex.sub("[\x02\ufffe]", "-\n", text.replace("\r\n", "\n")))
        page.close()
    return pages, scanned


def label_lines(pages: list[str]) -> Iterator[tuple[str, str]]:
    """Each line with its section. Tables and figures may follow the references."""
    section = ""
    for number, page in enumerate(pages):
        in_address = False
        for position, line in enumerate(page.split("\n")):
            if heading := _HEADING.fullmatch(line.strip()):
                title = list(_HEADINGS)[heading.lastindex - 1]
                # A lone "Reference" is more often a table's column.
                section = section if line.strip().lower() == "reference" else title
            elif section in (REFERENCES, AFFILIATIONS) and (caption := _CAPTION.match(line)):
                section = "Table" if caption[1].lower() == "table" else "Figure"
            if number == 0 and position > 0:
                in_address = _is_address(line, in_address)
            yield AFFILIATIONS if in_address and not heading else section, line
        if section == AFFILIATIONS:
            section = ""


def _is_address(line: str, follows_one: bool) -> bool:
    """A line of names and commas, with no prose, that has an institution or follows one."""
    if len(line) > 1000 or _PROSE.search(line):
        return False
    if _INSTITUTION.search(line):
        return "," in line or follows_one
    return follows_one and ("," in line or 0 < len(line.split()) <= 3)
