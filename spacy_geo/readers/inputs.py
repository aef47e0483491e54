"""From the paths that a user names to Records, by way of each file's reader."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO

from .citations import read_medline, read_ris
from .files import READ_ERRORS, File, UnpacksTooFar, describe, list_files, unpack
from .jsonl import read_json, read_jsonl
from .pdf import read_pdf
from .record import SKIPPED, Columns, Problem, Record, UnknownFormat
from .table import read_delimited, read_xlsx
from .text import read_text
from .xml import read_xml

Items = Iterator[Record | Problem]
READERS: dict[str, Callable[[IO[bytes], str, Columns], Items]] = {
    "text": read_text,
    "pdf": read_pdf,
    **dict.fromkeys(("xml", "jats", "pubmed", "bioc"), read_xml),
    "medline": read_medline,
    "ris": read_ris,
    **dict.fromkeys(("csv", "tsv"), read_delimited),
    "xlsx": read_xlsx,
    "jsonl": read_jsonl,
    **dict.fromkeys(("json", "twitter"), read_json),
}
_SUFFIXES = {
    **{f".{name}": name for name in ("pdf", "xml", "ris", "csv", "tsv", "xlsx", "jsonl", "json")},
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".nbib", ".medline"), "medline"),
    **dict.fromkeys((".tweetout", ".idtweet"), "jsonl"),  # W-NUT 2016
    **{".nxml": "xml", ".bioc": "bioc", ".tab": "tsv", ".xlsm": "xlsx", ".ndjson": "jsonl"},
}
_CITATION = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:(?P<medline>PMID- |PMC - PMC) *\d|(?P<ris>TY  - ))"
)
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{]")


def read_inputs(
    inputs: Iterable[str],
    columns: Columns,
    input_format: str | None = None,
    ignore: Callable[[Path], bool] = lambda path: False,
) -> Items:
    """Stream the records in order. A bad file or record is a Problem, and the rest go on.

    `ignore` picks files in folders that are no input at all, such as the output.
    """
    check_format(input_format)
    for name in inputs:
        if name == "-":
            yield from read_file(sys.stdin.buffer, name, columns, input_format)
        else:
            yield from merge_skips(name, _read_path(name, columns, input_format, ignore))


def check_format(input_format: str | None) -> None:
    if input_format is not None and input_format not in READERS:
        raise ValueError(
            f"Unknown input format {input_format!r}. Choose from {', '.join(READERS)}."
        )


def read_file(
    stream: IO[bytes],
    name: str,
    columns: Columns,
    input_format: str | None = None,
    is_inside: bool = False,
) -> Items:
    """One open file, which may be packed. If it `is_inside` a folder, it may be SKIPPED."""
    try:
        for file in (None,) if is_inside and _is_hidden(name) else unpack(stream, name):
            if isinstance(file, File):
                yield from _read_unpacked(file, columns, input_format, is_inside or file.is_member)
            else:
                yield file or Problem(name, SKIPPED, is_notice=True)
    except UnpacksTooFar as error:
        yield Problem(name, str(error))


def merge_skips(name: str, items: Iterable[Record | Problem]) -> Items:
    """Put one notice at the end in place of each skipped file's own."""
    count, example = 0, ""
    for item in items:
        if isinstance(item, Problem) and item.cause == SKIPPED:
            count, example = count + 1, example or PurePath(item.where).name
        else:
            yield item
    if count:
        cause = f"skipped {count} hidden or unknown files, such as {example}"
        yield Problem(name, cause, is_notice=True)


def _read_path(
    name: str, columns: Columns, input_format: str | None, ignore: Callable[[Path], bool]
) -> Items:
    path = None
    for path in list_files(name, ignore):
        try:
            with path.open("rb") as stream:
                yield from read_file(stream, str(path), columns, input_format, path != Path(name))
        except OSError as error:
            yield Problem(str(path), describe(error))
    if path is None:
        yield Problem(name, "the folder is empty", is_notice=True)


def _is_hidden(name: str) -> bool:
    return PurePath(name).name.startswith((".", "~$"))  # the second is Excel's lock file


def _read_unpacked(file: File, columns: Columns, input_format: str | None, may_skip: bool) -> Items:
    try:
        if file.is_member and _is_hidden(file.name):
            raise UnknownFormat
        reader = READERS[_choose_format(file, input_format)]
        for item in reader(file.stream, file.name, columns):
            yield replace(item, source=file.name) if isinstance(item, Record) else item
    except READ_ERRORS as error:
        if may_skip and isinstance(error, UnknownFormat):
            yield Problem(file.name, SKIPPED, is_notice=True)
        else:
            yield Problem(file.name, describe(error))


def _choose_format(file: File, input_format: str | None) -> str:
    """PubMed saves MEDLINE as .txt, and BioC is either XML or JSON under any extension."""
    if file.name == "-" and not input_format:
        return "text"
    if not (chosen := input_format or _SUFFIXES.get(file.suffix)):
        known = ", ".join(sorted(_SUFFIXES))
        raise UnknownFormat(f"not one of {known}. Say what it is with --input-format.")
    if chosen == "text" and not input_format and (found := _CITATION.match(file.stream.peek())):
        return str(found.lastgroup)
    if chosen in ("xml", "bioc") and _JSON.match(file.stream.peek()):
        return "json"
    return chosen
