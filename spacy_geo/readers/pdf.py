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
_MAX_CITED_TITLE = 400  # characters
_HEADINGS = {
    ABSTRACT: "abstract|summary",
    "Introduction": "introduction|background",
    "Methods": r"(?:(?:materials?|patients|subjects) (?:and|&) )?methods?(?: and materials)?"
    r"|methodology|experimental(?: procedures| section)?|the study",
    "Results": "results(?: and discussion)?",
    "Discussion": "discussion",
    "Conclusions": "conclusions?",
    ACKNOWLEDGEMENTS: "acknowledge?ments?|funding",
    REFERENCES: "references(?: cited| and notes)?|reference list|literature cited|bibliography",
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
_PREPOSITION = regex.compile(r"\b(?:in|at|on|to|from|with|among)\b")
_AUTHOR = regex.compile(r"\b\p{Lu}\. |\p{Ll},? ?[\d*†]|\p{Ll}, \p{Lu}|^[\W\d]+$")
_AUTHOR_DETAILS = regex.compile(r"(?:Author [Dd]etails|(?:Author )?[Aa]ffiliations)(?::|\s*$)")
_CITATION = regex.compile(  # a year, a volume and page, a link or an author with initials
    r"\(\d{4}\w?\)|\b(?:19|20)\d\d[;:]|\d: ?\w?\d|doi|https?:"
    r"|\p{Ll},? \p{Lu}{1,2}[.,]|\p{Lu}\. ?\p{Lu}\."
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
    """Each line with its section.

    A page's columns may come out of order, so long prose among the references is kept as text.
    """
    for section, pairs in groupby(_label_by_headings(pages), key=lambda pair: pair[0]):
        if section != REFERENCES:
            yield from pairs
            continue
        for is_cited, run in groupby((line for _, line in pairs), key=_is_citation):
            lines = list(run)
            is_prose = not is_cited and sum(map(len, lines)) > _MAX_CITED_TITLE
            yield from (("" if is_prose else REFERENCES, line) for line in lines)


def _label_by_headings(pages: list[str]) -> Iterator[tuple[str, str]]:
    """Tables and figures may follow the references. Affiliations are on the first page, unless
    they have a heading."""
    section = ""
    for number, page in enumerate(pages):
        may_have_addresses, in_address, previous = number == 0, False, ""
        for line in page.split("\n"):
            if heading := _HEADING.fullmatch(line.strip()):
                section = list(_HEADINGS)[heading.lastindex - 1]
            elif section == REFERENCES and (caption := _CAPTION.match(line)):
                section = "Table" if caption[1].lower() == "table" else "Figure"
            if _AUTHOR_DETAILS.match(line):
                may_have_addresses = in_address = True
            elif may_have_addresses:
                in_address = not heading and _is_address(line, previous, in_address)
            yield AFFILIATIONS if in_address else section, line
            previous = line


def _is_citation(line: str) -> bool:
    return _CITATION.search(line) is not None


def _is_address(line: str, previous: str, follows_one: bool) -> bool:
    """A line of names and commas, with no prose. A title can look like that, so the first must
    have an institution, and either start with it or follow the authors."""
    if not previous or len(line) > 2000 or _PROSE.search(line):
        return False
    institution = _INSTITUTION.search(line)
    if follows_one:
        return bool(institution) or "," in line or 0 < len(line.split()) <= 3
    if not institution or "," not in line or _PREPOSITION.search(line):
        return False
    return institution.start() < 4 or bool(
        _AUTHOR.search(previous[-200:]) and not _PREPOSITION.search(previous)
    )
