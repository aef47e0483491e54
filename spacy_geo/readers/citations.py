"""What reference managers and PubMed export: MEDLINE (.nbib) and RIS."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from ..tables.delimited import MAX_LINES, NOT_UTF8, TOO_MANY_LINES, is_undecoded
from .article import ABSTRACT, AFFILIATIONS, TITLE, Block, build_article, parse_ids
from .record import MAX_CHARACTERS, TOO_LONG, Columns, Problem, Record

# A tag as editors leave it, and as the parsers need it.
_TYPED_TAG = re.compile(
    r"([A-Z][A-Z\d]{3}(?=[-–])|[A-Z][A-Z\d]{1,2}(?=\s))\s{0,2}[-–](?:\s|$|(?<=PMID-))"
)
_CONTINUATION = re.compile(r"\n(?![A-Z][A-Z\d ]{3}- )")
_PUBMED_LINK = re.compile(r"(?:pubmed(?:\.ncbi\.nlm\.nih\.gov)?/|\bPMID:? *)(\d+)")
_PMCID = re.compile(r"\bPMC\d+")

Parsed = tuple[dict[str, str], list[Block]]


def read_medline(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    return _read(file, name, columns, "MEDLINE", ("PMID- ", "PMC - "), _parse_medline)


def read_ris(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    return _read(file, name, columns, "RIS", ("TY  - ",), _parse_ris)


def _read(
    file: IO[bytes],
    name: str,
    columns: Columns,
    kind: str,
    first_tags: tuple[str, ...],
    parse: Callable[[list[str]], Parsed],
) -> Iterator[Record | Problem]:
    start = 0
    for start, lines in _split(file, first_tags):
        where = f"{name}, line {start}"
        try:
            if any(map(is_undecoded, lines)):
                raise ValueError(NOT_UTF8)
            ids, blocks = parse(lines)
            own_id = ids.get("pmid") or ids.get("pmcid") or ids.get("doi") or f"{name}:{start}"
            yield build_article(own_id, ids, blocks, columns, where)
        except ValueError as error:
            yield Problem(where, str(error))
    if not start:
        raise ValueError(f"no {kind} record in UTF-8: no line starts with {first_tags[0]!r}")


def _split(file: IO[bytes], first_tags: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and filled lines, so that a bad one costs no other."""
    text = io.TextIOWrapper(file, "utf-8", "surrogateescape")
    lines: list[str] = []
    start = size = 0
    opening = ""  # MEDLINE from PMC opens with the PMCID, which elsewhere comes later
    for number, line in enumerate(iter(lambda: text.readline(MAX_CHARACTERS + 1), ""), start=1):
        size += len(line)
        line = line.lstrip("\ufeff").rstrip()
        if tag := _TYPED_TAG.match(line):
            line = f"{tag[1]:4}- {line[tag.end() :]}"
        if line.startswith(first_tags) and (opening := opening or line[:4]) == line[:4]:
            if lines:
                yield start, lines
            lines, start, size = [], number, size if not start else len(line)
        if number - start > MAX_LINES:
            raise ValueError(TOO_MANY_LINES)
        if size > MAX_CHARACTERS:
            raise ValueError(f"the record at line {start or 1} is {TOO_LONG}")
        if start and line:
            lines.append(line)
    if lines:
        yield start, lines


def _parse_medline(lines: list[str]) -> Parsed:
    from Bio import Medline

    # Biopython takes a line without its indent for a tag, and is slow to join many lines.
    joined = _CONTINUATION.sub(" ", "\n".join(lines))
    fields = Medline.read(joined.split("\n"))
    links = [*fields.get("AID", ()), *re.findall(r"\S+ \[doi\]", fields.get("LID", ""))]
    ids = parse_ids(
        [
            ("pmid", fields.get("PMID")),
            ("pmcid", fields.get("PMC")),
            *(("doi", link) for link in links if link.endswith("[doi]")),
        ]
    )
    title = fields.get("TI") or fields.get("BTI") or fields.get("TT")
    abstracts = [fields.get("AB"), fields.get("OAB")]
    return ids, _blocks(title, abstracts, fields.get("AD", ()))


def _parse_ris(lines: list[str]) -> Parsed:
    import rispy

    if not any(line.startswith("ER  -") for line in lines):
        raise ValueError("the record has no last line 'ER  -'. Is the file cut short?")
    tags = ["TI", "T1", "AB", "N2", "AD", "DO", "AN", "C2", "UR", "L2", "N1", "DB", "DP", "PM"]
    parser = rispy.RisParser(
        mapping={tag: tag for tag in ("TY", "ER", *tags)},
        list_tags=tags,
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    fields = parser.parse_lines(iter(lines))[0]
    notes = " ".join(
        value for tag in ("C2", "UR", "L2", "N1", "AN") for value in fields.get(tag, ())
    )
    database = " ".join([*fields.get("DB", ()), *fields.get("DP", ())]).lower()
    numbers = fields.get("AN", ()) if re.search("pubmed|medline|nlm", database) else ()
    ids = parse_ids(
        [
            *(("pmid", n) for n in (*fields.get("PM", ()), *numbers, *_PUBMED_LINK.findall(notes))),
            *(("pmcid", found) for found in _PMCID.findall(notes)),
            *(("doi", found) for found in fields.get("DO", ())),
        ]
    )
    title, abstract = fields.get("TI") or fields.get("T1"), fields.get("AB") or fields.get("N2")
    return ids, _blocks(title, [abstract], fields.get("AD", ()))


def _blocks(title: Any, abstracts: Iterable[Any], affiliations: Iterable[str]) -> list[Block]:
    """A value is a string, a list of its lines or None."""
    parts = [
        (TITLE, title),
        *((ABSTRACT, abstract) for abstract in abstracts),
        *((AFFILIATIONS, affiliation) for affiliation in dict.fromkeys(affiliations)),
    ]
    return [
        Block(section, " ".join((value if isinstance(value, str) else " ".join(value)).split()))
        for section, value in parts
        if value
    ]
