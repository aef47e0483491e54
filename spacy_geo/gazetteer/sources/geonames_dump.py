"""The files of the GeoNames dump, zipped or not. Each file's first row tells what it holds."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from math import log10
from pathlib import Path
from typing import Any

from ...geodesy import parse_point
from ...place import Kind
from ..records import Division, Match, Site, town_radius_km
from ..writer import GazetteerWriter

Report = Callable[[str], None]

_PLACE_COLUMNS = 19
_KINDS: dict[str, Kind] = {
    "CONT": "continent",
    **dict.fromkeys(["RGN", "RGNE", "RGNH", "ZN", "PCLH"], "region"),
    **dict.fromkeys(["PCL", "PCLI", "PCLD", "PCLF", "PCLS", "PCLIX", "TERR"], "country"),
    **dict.fromkeys(["ADM1", "ADM1H"], "admin1"),
    **dict.fromkeys(["ADM2", "ADM2H", "ADM3", "ADM4", "ADM5", "ADMD"], "admin2"),
}
_RADIUS_KM = {
    "continent": 3500.0, "region": 200.0, "country": 300.0, "admin1": 100.0, "admin2": 25.0,
    "OCN": 4000.0, "SEA": 500.0, "GULF": 200.0, "DSRT": 200.0, "MTS": 100.0, "STM": 50.0,
    "PEN": 50.0, "ISLS": 50.0, "STRT": 30.0, "ISL": 10.0, "LK": 5.0, "BAY": 5.0,
}  # fmt: skip
_NOT_NAMES = {"link", "wkdt", "post", "unlc"}  # pseudo-languages of alternateNames
_CODES = {"abbr", "iata", "icao", "faac", "tcid"}


def add_dump_file(writer: GazetteerWriter, path: Path, report: Report) -> None:
    """Add places (`allCountries`, `NL`, `cities500`), `alternateNames` or `admin1Codes` and
    `admin2Codes`. A bad row is reported and costs no other."""
    try:
        for name, lines in _open(path):
            rows = _rows(lines)
            if (first := next(rows, None)) is None:
                raise ValueError(f"{name} is empty")
            _add_rows(writer, name, first[1], chain([first], rows), report)
    except (zipfile.BadZipFile, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a GeoNames file: {error}") from error


def _open(path: Path) -> Iterator[tuple[str, Iterable[str]]]:
    if path.suffix.lower() != ".zip":
        with path.open(encoding="utf-8-sig", newline="\n") as file:
            yield str(path), file
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if not member.lower().endswith(("/", "readme.txt", "iso-languagecodes.txt")):
                with io.TextIOWrapper(archive.open(member), "utf-8-sig", newline="\n") as file:
                    yield f"{path}:{member}", file


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.startswith("#"):
            yield number, line.rstrip("\r\n").split("\t")


def _add_rows(
    writer: GazetteerWriter,
    name: str,
    first: list[str],
    rows: Iterator[tuple[int, list[str]]],
    report: Report,
) -> None:
    def parse(parser: Callable[[list[str]], Any]) -> Iterator[Any]:
        for number, row in rows:
            try:
                if len(row) != len(first):
                    raise ValueError(f"it has {len(row)} columns, not {len(first)}")
                if (parsed := parser(row)) is not None:
                    yield parsed
            except ValueError as error:
                report(f"{name}, line {number}: left out: {error}")

    if len(first) == _PLACE_COLUMNS and first[0].isdigit():
        writer.add_sites(parse(_parse_place))
    elif len(first) in (8, 10) and first[1].isdigit():
        writer.add_names(parse(_parse_alternate_name))
    elif len(first) == 4 and "." in first[0]:
        writer.add_divisions(parse(lambda row: Division(row[0], row[1])))
    else:
        raise ValueError(
            f"{name} is none of the GeoNames files that can be added: places (such as "
            "allCountries or NL), alternateNames, admin1CodesASCII or admin2Codes"
        )


def _parse_place(row: list[str]) -> Site:
    geonameid, name, ascii_name, alternates, lat_text, lon_text, group, code, country = row[:9]
    admin1, admin2, population = row[10], row[11], max(0, int(row[14] or 0))
    lat, lon = parse_point(lat_text, lon_text)
    kind = "city" if group == "P" else _KINDS.get(code, "feature")
    admin1_key = f"{country}.{admin1}" if country and admin1 not in ("", "00") else None
    aliases = alternates.split(",") if alternates else []
    radius_km = _RADIUS_KM.get(code) or _RADIUS_KM.get(kind) or town_radius_km(population)
    return Site(
        geonameid=int(geonameid),
        name=name,
        kind=kind,
        country=country or None,
        admin1_key=admin1_key,
        admin2_key=f"{admin1_key}.{admin2}" if admin1_key and admin2 and kind != "admin1" else None,
        lat=lat,
        lon=lon,
        uncertainty_km=radius_km,
        population=population,
        prominence=_prominence(population, len(aliases), group),
        is_capital=code == "PPLC",
        names_division=code in ("ADM1", "ADM2"),
        aliases=aliases if ascii_name == name else [*aliases, ascii_name],
    )


def _prominence(population: int, n_names: int, group: str) -> float:
    """Most rows have no population. A place with names in many languages is well known."""
    if population:
        return log10(1 + population)
    return (2.0 if group in ("P", "A") else 1.0) + min(4.0, 2 * log10(1 + n_names))


def _parse_alternate_name(row: list[str]) -> tuple[int, str, Match] | None:
    _, geonameid, language, name = row[:4]
    if language in _NOT_NAMES:
        return None
    return int(geonameid), name, Match.CODE if language in _CODES else Match.ALIAS
