"""GeoJSON (RFC 7946): a point for each row of the table, and no geometry where it has no place."""

from collections.abc import Iterable
from typing import BinaryIO

from .jsonl import to_json
from .result import Result
from .rows import tabulate


def write_geojson(results: Iterable[Result], file: BinaryIO) -> None:
    file.write(b'{"type": "FeatureCollection", "features": [')
    for number, row in enumerate(tabulate(results)[1]):
        point = [row["place_lon"], row["place_lat"]]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        feature = {"type": "Feature", "geometry": geometry, "properties": row}
        file.write((b",\n" if number else b"\n") + to_json(feature))
    file.write(b"\n]}\n")
