"""Users' CSV and TSV files, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from .geodesy import parse_point

_HEADER_WITHIN = 20  # lines; a title or notes may stand above it
POINT_COLUMNS = {
    "name": ("name", "site", "sitename", "place", "placename", "city", "locality"),
    "lat": ("lat", "latitude", "decimallatitude"),
    "lon": ("lon", "longitude", "lng", "long", "decimallongitude"),
}


def read_table(
    path: Path, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each filled row's line number and cells. Columns are given with their spellings.

    A row whose cells do not fit the header has the reason under the key "error".
    """
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            delimiter, skipped, header = _find_header(
                path, list(islice(file, _HEADER_WITHIN)), required
            )
            columns = _find_columns(path, header, {**required, **optional})
            file.seek(0)
            rows = csv.reader(
                islice(file, skipped, None), delimiter=delimiter, skipinitialspace=True
            )
            for row in rows:
                cells = [" ".join(cell.split()) for cell in row]
                if any(cells) and _plain(cells) != header:
                    found = {key: "".join(cells[i : i + 1]) for key, i in columns.items()}
                    if any(cells[len(header) :]):
                        found["error"] = f"it has more cells than the header's {len(header)}"
                    yield skipped + rows.line_num, found
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except csv.Error as error:
        raise ValueError(f"{path}: {error}") from error


def _plain(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell).casefold() for cell in cells]


def _find_header(
    path: Path, lines: list[str], required: Mapping[str, Sequence[str]]
) -> tuple[str, int, list[str]]:
    for number, line in enumerate(lines, start=1):
        for delimiter in ",\t;|":
            header = _plain(next(csv.reader([line], delimiter=delimiter), []))
            if all(set(spellings) & set(header) for spellings in required.values()):
                return delimiter, number, header
    raise ValueError(
        f"{path}: none of its first {_HEADER_WITHIN} lines is a header with the columns "
        f"{', '.join(required)}"
    )


def _find_columns(
    path: Path, header: list[str], wanted: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    columns = {}
    for key, spellings in wanted.items():
        if spelling := next((spelling for spelling in spellings if spelling in header), None):
            if header.count(spelling) > 1:
                raise ValueError(f"{path} has more than one column called {spelling!r}")
            columns[key] = header.index(spelling)
    return columns


def read_named_point(row: Mapping[str, str]) -> tuple[str, float, float]:
    """The name and point of a row with POINT_COLUMNS. In degrees a comma can only be decimal."""
    if "error" in row or not row["name"]:
        raise ValueError(row.get("error", "it has no name"))
    lat, lon = (row[key].replace(",", ".").replace("−", "-").rstrip("°") for key in ("lat", "lon"))
    return row["name"], *parse_point(lat, lon)


def read_count(cell: str) -> int:
    """A whole number, with or without separators between its thousands. Empty means 0."""
    if re.fullmatch(r"\d{1,3}(?:[ ,.']\d{3})+|\d*", cell):
        return int(re.sub(r"\D", "", cell) or 0)
    if whole := re.fullmatch(r"(\d+)[.,]0+", cell):
        return int(whole[1])
    raise ValueError(f"{cell!r} must be a whole number")
