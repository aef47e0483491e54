"""Coordinates as submitters write them, and whether they agree with the place named."""

import re
from typing import NamedTuple

from ..gazetteer.atlas import Atlas
from ..gazetteer.records import Entry
from .areas import area_key, km_to
from .territories import Territory, make_entry

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_ANGLE = (
    rf"([-+−]?)({_NUMBER})(?:\s*[°º˚]|\s*deg(?:rees)?)?"
    rf"(?:\s*({_NUMBER})\s*['′’](?:\s*({_NUMBER})\s*(?:[\"″”]|['′’]{{2}}))?)?"
)
_GAP = r"(?:\s*[;/]\s*|,?\s+|,)"
_FORMS = [
    re.compile(rf"\(?{form}\)?", re.IGNORECASE)
    for form in (
        rf"{_ANGLE}\s*(?P<a>[NSEW]){_GAP}?{_ANGLE}\s*(?P<b>[NSEW])",
        rf"(?P<a>[NSEW])\s*{_ANGLE}{_GAP}?(?P<b>[NSEW])\s*{_ANGLE}",
        rf"(?!\d+,\d+\Z){_ANGLE}(?P<a>){_GAP}{_ANGLE}(?P<b>)",
    )
]
_KM_PER_DEGREE = 111.0
_BORDER_KM = 60.0  # the nearest town may be that much nearer across a border
_IN_TOWN_KM = 25.0
_IN_PROVINCE_KM = 100.0


class Point(NamedTuple):
    lat: float
    lon: float
    uncertainty_km: float  # from the digits given


def read_point(text: str) -> Point | None:
    """Decimal degrees, or degrees with minutes and seconds, with signs or compass letters."""
    match = next(filter(None, (form.fullmatch(text.strip()[:100]) for form in _FORMS)), None)
    if match is None:
        return None
    letters = match.re.groupindex.values()
    fields = [value for i, value in enumerate(match.groups(), start=1) if i not in letters]
    first, second = match["a"].upper() or "N", match["b"].upper() or "E"
    angles = [_read_angle(fields[:4], first), _read_angle(fields[4:], second)]
    if (first in "NS") == (second in "NS"):
        return None
    (lat, lat_step), (lon, lon_step) = angles if first in "NS" else angles[::-1]
    if abs(lat) > 90 or abs(lon) > 180:
        return None
    # The finer of the two, since spreadsheets drop final zeros.
    return Point(lat, lon, round(max(0.1, _KM_PER_DEGREE * min(lat_step, lon_step) / 2), 1))


def _read_angle(fields: list[str], letter: str) -> tuple[float, float]:
    """The angle, and the step of its last digit, in degrees."""
    sign, *numbers = fields
    angle = step = 0.0
    for place, number in enumerate(number.replace(",", ".") for number in numbers if number):
        angle += float(number) / 60**place
        step = 10.0 ** -len(number.partition(".")[2]) / 60**place
    return round(-angle if sign in ("-", "−") or letter in "SW" else angle, 6), step


def lies_in(point: Point, area: Entry, atlas: Atlas) -> bool:
    """We have no borders, so a point is in a division if one of its towns is about the nearest."""
    km = km_to(area, point.lat, point.lon) - point.uncertainty_km
    key = area_key(area) if area.kind != "admin2" else None
    own = atlas.nearest_town(point.lat, point.lon, [key]) if key else None
    other = atlas.nearest_town(point.lat, point.lon) if own else None
    if own is None or other is None:
        return km <= _BORDER_KM + 2 * area.uncertainty_km
    offshore_km = max(300.0, area.uncertainty_km / 2)
    return own[1] - point.uncertainty_km <= min(_BORDER_KM + 2 * other[1], offshore_km)


def lies_in_territory(point: Point, territory: Territory, atlas: Atlas) -> bool:
    whole = territory.whole
    if whole is None:
        return (point.lat, point.lon) != (0, 0)  # which stands for "not recorded"
    codes = [*territory.countries, *territory.dependencies()]
    lands = filter(None, map(atlas.division, codes if whole.kind in ("country", "region") else ()))
    return any(lies_in(point, area, atlas) for area in [*lands] or [whole])


def place_at(point: Point, named: Entry | None, territory: Territory, atlas: Atlas) -> Entry:
    """The point, under the name of the finest place that is sure to be there."""
    if named is None or named.kind not in ("city", "feature"):
        key = named and area_key(named)
        areas = [key] if key else territory.countries if territory.whole else None
        if found := atlas.nearest_town(point.lat, point.lon, areas):
            town, km = found[0], found[1] + point.uncertainty_km
            if km <= _IN_TOWN_KM + town.uncertainty_km:
                named = town
            elif km <= _IN_PROVINCE_KM and not (key and "." in key):
                named = atlas.division(town.admin1_key) or atlas.division(town.country)
    named = named or make_entry(f"{point.lat}, {point.lon}", "feature", None, *point)
    return named._replace(**point._asdict())
