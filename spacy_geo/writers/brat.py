"""A folder of brat standoff files, which people can correct and `convert` can read."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .result import Result

ONLY_PLACES = "brat marks names in a text, so only `places` can write it."
_CONFIG = "[entities]\nLocation\n\n[relations]\n\n[events]\n\n[attributes]\n"
_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def write_brat(results: Iterable[Result], folder: Path) -> None:
    """A file's name is its number in the input, then what is safe of its id."""
    (folder / "annotation.conf").write_text(_CONFIG)
    for number, result in enumerate(results, start=1):
        if "toponyms" not in result.fields:
            raise ValueError(ONLY_PLACES)
        name = re.sub(r"[^A-Za-z0-9-]+", "_", Path(str(result.id)).name)[:80]
        (folder / f"{number:06}_{name}.txt").write_bytes(result.text.encode())
        (folder / f"{number:06}_{name}.ann").write_bytes("".join(_standoff(result)).encode())


def _standoff(result: Result) -> Iterator[str]:
    for number, mention in enumerate(result.fields["toponyms"], start=1):
        # A name that runs over a line end is one fragment a line.
        lines = list(_LINE.finditer(result.text, mention["start"], mention["end"]))
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        yield f"T{number}\tLocation {offsets}\t{' '.join(line[0] for line in lines)}\n"
        if mention["place"]:
            yield f"#{number}\tAnnotatorNotes T{number}\t{_note(mention['place'])}\n"


def _note(place: dict[str, Any]) -> str:
    names = ", ".join(filter(None, (place["name"], place["admin1"], place["country"])))
    geonameid = f"<geoID>{place['geonameid']}</geoID> " if place["geonameid"] else ""
    point = f"<latlng>{place['lat']:.5f}, {place['lon']:.5f}</latlng>"
    return f"{geonameid}{point} {' '.join(names.split())}"
