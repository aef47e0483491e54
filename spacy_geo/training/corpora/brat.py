"""brat standoff files, with the conventions of SemEval-2019 task 12."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...annotations import AnnotatedText, Mention
from ...words import replace_surrogates

_SPAN = re.compile(r"^(T\d+)\t(\S+) (\d+) (?:[\d ;]* )?(\d+)\t", re.MULTILINE)
_NOTE = re.compile(r"^#\d+\tAnnotatorNotes (T\d+)\t(.*(?:\n(?![T#]\d+\t).*)*)", re.MULTILINE)
_GEONAMEID = re.compile(r"<\s*geoID\s*>\s*(\d+)", re.IGNORECASE)
_POINT = re.compile(
    r"<\s*latlng\s*>\s*(-?[\d.]*\d)\s*([NS]?)[\s,]+(-?[\d.]*\d)\s*([EW]?)", re.IGNORECASE
)
_PLACE_TYPES = {"location", "loc", "gpe", "toponym"}
_ZONE_MARKER = "Protein"  # the task's annotators used this type for the edges of skipped zones


def read_brat(path: Path) -> Iterator[AnnotatedText]:
    """Read a `.ann` file, or a folder of them, each beside its `.txt`."""
    for ann in sorted(path.glob("*.ann")) if path.is_dir() else [path]:
        text = _read(ann.with_suffix(".txt"))
        standoff = _read(ann).lstrip("\ufeff")
        notes = dict(_NOTE.findall(standoff))
        mentions, markers = [], []
        for key, kind, first, last in _SPAN.findall(standoff):
            start, end = int(first), int(last)
            if not start < end <= len(text):
                raise ValueError(f"{ann}: {key} at {start}-{end} is not inside the text")
            if kind == _ZONE_MARKER:
                markers.append((end, start))
            elif kind.lower() in _PLACE_TYPES:
                mentions.append(_parse_mention(*_trim(text, start, end), notes.get(key, "")))
        if len(markers) % 2:
            raise ValueError(f"{ann}: a zone's BEGIN or END marker has no partner")
        markers.sort()  # by end offset, since one start offset in the corpus has a typo
        pairs = zip(markers[::2], markers[1::2], strict=True)
        zones = tuple(_trim(text, start, end) for (_, start), (end, _) in pairs)
        yield AnnotatedText(text, tuple(sorted(mentions, key=lambda m: m.start)), zones, ann.stem)


def _read(path: Path) -> str:
    # Offsets count carriage returns, a byte order mark and encoded surrogates.
    return replace_surrogates(path.read_bytes().decode("utf-8", "surrogatepass"))


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Leave out spaces at the edges, where no token starts or ends."""
    inside = text[start:end]
    return end - len(inside.lstrip(" ")), start + len(inside.rstrip(" "))


def _parse_mention(start: int, end: int, note: str) -> Mention:
    geonameid, point = _GEONAMEID.search(note), None
    if found := _POINT.search(note):
        lat, south, lon, west = found.groups()
        point = (
            -abs(float(lat)) if south.upper() == "S" else float(lat),
            -abs(float(lon)) if west.upper() == "W" else float(lon),
        )
    return Mention(start, end, int(geonameid[1]) if geonameid else None, point)
