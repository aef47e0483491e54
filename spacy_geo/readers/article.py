"""An article's Record, put together from blocks of text, whatever format they came in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..words import replace_surrogates
from .record import MAX_CHARACTERS, TOO_LONG, Columns, Problem, Record, Section

TITLE, ABSTRACT, AFFILIATIONS, REFERENCES = "Title", "Abstract", "Affiliations", "References"
ACKNOWLEDGEMENTS = "Acknowledgements"
SUBSECTION = " > "
_MAX_HEADING = 200  # characters that go into a title
_IDS = {
    "pmid": re.compile(r"^(?:pmid:? *)?(\d+)$", re.IGNORECASE),
    "pmcid": re.compile(r"^(?:pmc)?(\d+)(?:\.\d+)?$", re.IGNORECASE),
    "doi": re.compile(r"\b(10\.\d+/\S+)"),
}


@dataclass(frozen=True)
class Block:
    """A paragraph, heading or table, under its section's title."""

    section: str
    text: str
    rows: tuple[tuple[str, ...], ...] = ()


def parse_ids(found: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """The first well-formed PMID, PMCID and DOI among pairs of kind and value."""
    ids: dict[str, str] = {}
    for kind, value in found:
        kind = {"pmc": "pmcid", "pubmed": "pmid"}.get(kind.lower(), kind.lower())
        if kind in _IDS and (match := _IDS[kind].search((value or "").strip())):
            ids.setdefault(kind, f"PMC{match[1]}" if kind == "pmcid" else match[1])
    return {kind: ids[kind] for kind in _IDS if kind in ids}


def within(section: str, heading: str) -> str:
    """The title of a subsection."""
    return SUBSECTION.join(filter(None, (section, heading[:_MAX_HEADING])))[: 2 * _MAX_HEADING]


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """A row a line. The bar keeps a name from running on into the next cell."""
    return "\n".join(" | ".join(filter(None, row)) for row in rows if any(row))


def build_article(
    own_id: str, ids: Mapping[str, str], blocks: Iterable[Block], columns: Columns, where: str
) -> Record | Problem:
    """Blocks are set off by a blank line. `--id-column` and `--keep` may name one of the ids."""
    texts: list[str] = []
    sections: list[Section] = []
    start = 0
    for block in blocks:
        is_aside = block.section.partition(SUBSECTION)[0] in (AFFILIATIONS, REFERENCES)
        if not block.text.strip() or (is_aside and not columns.references):
            continue
        if (end := start + len(block.text)) > MAX_CHARACTERS:
            return Problem(where, TOO_LONG)
        last = sections[-1] if sections else None
        if last and last.title == block.section and not (last.rows or block.rows):
            sections[-1] = Section(last.title, last.start, end)
        else:
            sections.append(Section(block.section, start, end, block.rows))
        texts.append(block.text)
        start = end + 2
    return Record(
        ids.get((columns.id or "").lower(), own_id),
        replace_surrogates("\n\n".join(texts)),
        {column: ids.get(column.lower()) for column in columns.keep},
        dict(ids),
        tuple(sections),
    )
