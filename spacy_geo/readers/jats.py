"""JATS, the XML of PubMed Central's full-text articles."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from ..tables.workbook import MAX_CELLS, TOO_MANY_CELLS
from .article import (
    ABSTRACT,
    ACKNOWLEDGEMENTS,
    AFFILIATIONS,
    REFERENCES,
    TITLE,
    Block,
    build_article,
    parse_ids,
    table_text,
    within,
)
from .record import Columns, Problem, Record

_PARTS = {
    "abstract": ABSTRACT,
    "trans-abstract": ABSTRACT,
    "ack": ACKNOWLEDGEMENTS,
    "ref-list": REFERENCES,
    "aff": AFFILIATIONS,
    "author-notes": AFFILIATIONS,
    "bio": AFFILIATIONS,
}
_SECTIONS = {"sec", "app", "notes", "glossary", "fn-group", "boxed-text", *_PARTS}
_FLOATS = {"fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "array"}
_BLOCKS = {"p", "title", "list", "def-list", "disp-quote", "ref", *_SECTIONS, *_FLOATS}
_NO_TEXT = {"tex-math", "math", "object-id", "institution-id", "alt-text", "permissions"}
_IN_WORD = {"italic", "bold", "sc", "underline", "sub", "monospace", "styled-content", "roman"}
_IN_WORD |= {"named-content", "sans-serif", "i", "b", "u", "entity"}
_GAP = "\0"  # where an element ends or starts: a space, if words would otherwise run together
_GLUE = re.compile(r"(?<=[^\s\0(\[/–-])\0+(?=\w)")


def parse_jats(article: Element, where: str, columns: Columns) -> Record | Problem:
    ids = parse_ids(
        (found.get("pub-id-type", ""), found.text)
        for found in article.iterfind("front/article-meta/article-id")
    )
    own_id = ids.get("pmcid") or ids.get("pmid") or ids.get("doi") or where
    spans = (_span(c, "colspan") * _span(c, "rowspan") for c in article.iter("td", "th"))
    if sum(spans) > MAX_CELLS:
        return Problem(where, TOO_MANY_CELLS)
    return build_article(own_id, ids, _article_blocks(article), columns, where)


def inline_text(element: Element | None, apart: set[str] | None = None) -> str:
    """An element's text on one line, without those inside it whose tags are `apart`."""
    if element is None:
        return ""
    pieces: list[str] = []
    _gather(element, apart or set(), pieces)
    return " ".join(_GLUE.sub(" ", "".join(pieces)).replace(_GAP, "").split())


def _gather(element: Element, apart: set[str], pieces: list[str]) -> None:
    pieces.append(element.text or "")
    for child in element:
        if child.tag in apart or child.tag in _NO_TEXT or _is_raised_citation(child):
            pieces.append(_GAP)
        elif child.tag in _IN_WORD:
            _gather(child, apart, pieces)
        else:
            pieces.append(" " if child.tag in ("break", "p", "title") else _GAP)
            _gather(child, apart, pieces)
            pieces.append(_GAP)
        pieces.append(child.tail or "")


def _is_raised_citation(element: Element) -> bool:
    """Left in, such a number would hide the end of its sentence."""
    if element.tag == "sup":
        return any(child.get("ref-type") == "bibr" for child in element)
    return (
        element.get("ref-type") == "bibr" and not element.text and len(element.findall("sup")) > 0
    )


def _article_blocks(article: Element) -> Iterator[Block]:
    """Reviews and replies, which are `sub-article`s, are no part of the article."""
    for meta in article.iterfind("front/article-meta"):
        for title in meta.xpath("title-group/article-title | title-group/subtitle"):
            yield Block(TITLE, inline_text(title))
        for part in meta.xpath(".//aff | author-notes | abstract | trans-abstract"):
            yield from _blocks(part, "")
    for part in article.xpath("body | floats-group | floats-wrap | back"):
        yield from _blocks(part, "")


def _blocks(element: Element, section: str) -> Iterator[Block]:
    if element.tag in _PARTS:
        section = _PARTS[element.tag]
    elif element.tag in _SECTIONS:
        section = within(section, inline_text(element.find("title")))
    if element.tag in _FLOATS:
        yield from _float_blocks(element, section)
        return
    is_titled = element.tag in _SECTIONS and element.tag != "aff"
    yield Block(section, inline_text(element, _BLOCKS | {"label"} if is_titled else _BLOCKS))
    for child in _outermost(element, _BLOCKS):
        yield from _blocks(child, section)


def _outermost(element: Element, tags: set[str]) -> Iterator[Element]:
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NO_TEXT:
            yield from _outermost(child, tags)


def _float_blocks(element: Element, section: str) -> Iterator[Block]:
    """A figure's caption, or a table with its caption and notes."""
    label = inline_text(element.find("label"))
    section = within(section, label.rstrip(".:") or ("Table" if "table" in element.tag else ""))
    tables = list(_outermost(element, {"table", "tbody", *_FLOATS}))
    rows = [
        [cell for cell in row if cell.tag in ("td", "th")]
        for table in tables
        if table.tag not in _FLOATS
        for row in _outermost(table, {"tr"})
    ]
    cells = [[inline_text(cell) for cell in row] for row in rows]
    parts = (
        inline_text(element, {"table", "tbody", "table-wrap-foot", *_FLOATS}),
        table_text(cells),
        " ".join(map(inline_text, element.iterfind("table-wrap-foot"))),
    )
    yield Block(section, "\n\n".join(filter(None, parts)), _spread(rows, cells))
    for inner in tables:
        if inner.tag in _FLOATS:
            yield from _float_blocks(inner, section)


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value[:9]), 1) if value.isdecimal() else 1


def _spread(rows: list[list[Element]], texts: list[list[str]]) -> tuple[tuple[str, ...], ...]:
    """The grid, with a spanning cell's text in each place that it covers."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, (row, row_texts) in enumerate(zip(rows, texts, strict=True)):
        left = 0
        for cell, text in zip(row, row_texts, strict=True):
            while left in grid[top]:
                left += 1
            covered = dict.fromkeys(range(left, left + _span(cell, "colspan")), text)
            for line in grid[top : top + _span(cell, "rowspan")]:
                line.update(covered)
    return tuple(tuple(line.get(i, "") for i in range(max(line) + 1)) for line in grid if line)
