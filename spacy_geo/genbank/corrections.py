"""A user's own answers, for one accession or for every record with a location string."""

import re
from collections.abc import Callable
from pathlib import Path

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import name_key
from ..gazetteer.records import Entry
from ..readers.record import Problem
from ..tables import read_count, read_table
from .findings import Finding
from .locations import read_location
from .points import Point, lies_in, place_at, read_point
from .samples import Sample
from .territories import WORLD, make_entry

_COLUMNS = {
    "accession": ("accession",),
    "string": ("geolocname", "geolocation", "location", "country"),
    "place": ("place", "placename"),
    "geonameid": ("geonameid", "placegeonameid"),
    "lat": ("lat", "latitude", "placelat"),
    "lon": ("lon", "longitude", "long", "placelon"),
}
_NO_PLACE = "none"


def _accession_key(accession: str) -> tuple[str, str]:
    return "accession", re.sub(r"\.\d+\Z", "", accession.upper())


class Corrections:
    """A correction that is None says that the record has no place."""

    def __init__(self, path: Path | None, atlas: Atlas, report: Callable[[Problem], None]) -> None:
        self._answers: dict[tuple[str, str], Finding | None] = {}
        self.unused: dict[tuple[str, str], str] = {}  # where each stands
        required = {"accession or geo_loc_name": _COLUMNS["accession"] + _COLUMNS["string"]}
        for line, row in read_table(path, required, _COLUMNS) if path else ():
            where = f"{path}, line {line}"
            try:
                key, entry = _read_key(row), _read_place(row, atlas)
                if key in self.unused:
                    raise ValueError(f"it corrects the same records as {self.unused[key]}")
            except ValueError as error:
                report(Problem(where, f"left out: {error}"))
                continue
            evidence = f"{Path(where).name}: {row.get('accession') or row['string']}"
            self._answers[key] = entry and Finding(entry, 1.0, "correction", evidence)
            self.unused[key] = where

    def find(self, sample: Sample) -> list[Finding | None]:
        """The corrections that apply, those by accession first."""
        if not self._answers:
            return []
        keys = [*map(_accession_key, sample.accessions), ("string", name_key(sample.location))]
        for key in keys:
            self.unused.pop(key, None)
        return [self._answers[key] for key in keys if key in self._answers]


def _read_key(row: dict[str, str]) -> tuple[str, str]:
    if "error" in row:
        raise ValueError(row["error"])
    if row.get("accession"):
        return _accession_key(row["accession"])
    if key := name_key(row.get("string", "")):
        return "string", key
    raise ValueError("it has neither an accession nor a geo_loc_name")


def _read_place(row: dict[str, str], atlas: Atlas) -> Entry | None:
    name, string, lat, lon = (row.get(column, "") for column in ("place", "string", "lat", "lon"))
    if name.lower() == _NO_PLACE:
        return None
    if row.get("accession") and not (name or lat or lon):
        name = string
    entry = _look_up(name, string, atlas) if name else None
    geonameid = read_count(row.get("geonameid", ""))
    if geonameid and (entry := atlas.get(geonameid)) is None:
        raise ValueError(f"the gazetteer has no GeoNames id {geonameid}. Give lat and lon.")
    if lat or lon:
        if (point := read_point(f"{lat}; {lon}")) is None:
            raise ValueError(f"lat {lat!r} and lon {lon!r} are no point in degrees")
        return _name_point(point, name.rpartition(":")[2].strip(), entry, atlas)
    if entry is None and name:
        raise ValueError(f"{name!r} is not in the gazetteer. Give lat and lon.")
    if entry is None:
        raise ValueError("it gives no place, geonameid, or lat and lon")
    return entry


def _look_up(name: str, string: str, atlas: Atlas) -> Entry | None:
    """A bare name is first sought in the country of the string that it corrects."""
    country = read_location(string, atlas).territory.whole
    for text in [f"{country.name}: {name}", name] if country and ":" not in name else [name]:
        location = read_location(text, atlas)
        if location.place and location.resolved:
            return location.label(location.place.entry)
    return None


def _name_point(point: Point, name: str, entry: Entry | None, atlas: Atlas) -> Entry:
    """A name that the gazetteer lacks there stays the user's, in the nearest town's divisions."""
    if entry and lies_in(point, entry, atlas):
        return place_at(point, entry, WORLD, atlas)
    near = place_at(point, None, WORLD, atlas)
    own_id = make_entry(name, "feature", near.country, *point).id
    return near._replace(id=own_id, name=name, kind="feature") if name else near
