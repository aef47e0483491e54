"""GenBank flat files."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import BinaryIO

from ...readers.record import Problem
from . import Row, sequence_row

_FEATURE = re.compile(rb" {5}(\S+)")
_SEQUENCE = (b"ORIGIN", b"CONTIG", b"BASE COUNT", b"WGS", b"TLS", b"TSA")


def read_flat(file: BinaryIO, name: str) -> Iterator[Row | Problem]:
    """A broken record comes back as its name alone."""
    for number, lines, is_whole in _split_records(file):
        try:
            if not is_whole:
                raise ValueError("it is cut short: no // ends it")
            yield _parse(b"".join(lines).decode("utf-8"))
        except (ValueError, AssertionError, IndexError) as error:  # Biopython raises all three
            locus = b"".join(lines[0].split()[1:2]).decode(errors="replace")
            yield Problem(f"{name}, line {number}", f"record {locus}: {error}")
            yield sequence_row(locus, "", (), ())


def _split_records(file: BinaryIO) -> Iterator[tuple[int, list[bytes], bool]]:
    """Each record's first line number, and its lines without the sequence and the genes."""
    lines: list[bytes] = []
    start, in_features, is_kept = 0, False, True
    for number, line in enumerate(file, start=1):
        line = line.removeprefix(b"\xef\xbb\xbf").rstrip() + b"\n"
        if line.startswith((b"LOCUS ", b"//")):
            if lines:
                yield start, lines, line.startswith(b"//")
            lines = [line] if line.startswith(b"LOCUS") else []
            start, in_features, is_kept = number, False, True
        elif lines:
            if line.startswith(b"FEATURES"):
                in_features = True
            elif line.startswith(_SEQUENCE):
                in_features = is_kept = False
            elif in_features and (feature := _FEATURE.match(line)):
                is_kept = feature[1] == b"source"
            if is_kept and line.strip():
                lines.append(line)
    if lines:
        yield start, lines, False


def _parse(text: str) -> Row:
    from Bio import BiopythonParserWarning, SeqIO

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", BiopythonParserWarning)  # of the sequence that we left out
        record = SeqIO.read(io.StringIO(f"{text}ORIGIN\n//\n"), "genbank")
    source = record.features[0].qualifiers if record.features else {}
    return sequence_row(
        record.annotations.get("accessions", [record.name])[0],
        record.description,
        [(name, value or "yes") for name, values in source.items() for value in values],
        [(cited.pubmed_id, cited.title) for cited in record.annotations.get("references", ())],
    )
