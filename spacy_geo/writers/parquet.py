"""Parquet, with the columns of the other tables."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, BinaryIO

from .result import Result
from .rows import Row, as_text, tabulate

_GROUP_ROWS = 20_000
# By the end of the name, so that a column has its type even in a part where it is empty.
_TYPES = {
    "int64": ("start", "end", "geonameid", "rank"),
    "float64": ("score", "lat", "lon", "km"),
    "bool": ("supplier",),
}
_VALUE_TYPES = {bool: "bool", int: "int64", float: "float64"}


def write_parquet(results: Iterable[Result], file: BinaryIO) -> None:
    """Ids and kept columns are strings, since their type may change from row to row."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    results = iter(results)
    head = list(islice(results, 1))
    columns, rows = tabulate(chain(head, results))
    ours = tabulate(Result(None, first.fields) for first in head)[0]
    group = list(islice(rows, _GROUP_ROWS))
    types = {name: _type(name, group) if name in ours else "string" for name in columns}
    schema = pa.schema([(as_text(name), kind) for name, kind in types.items()])
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group:
            arrays = [_values(name, kind, group) for name, kind in types.items()]
            writer.write_table(pa.table(arrays, schema=schema))
            group = list(islice(rows, _GROUP_ROWS))


def _type(name: str, rows: list[Row]) -> str:
    for kind, endings in _TYPES.items():
        if name.rpartition("_")[2] in endings:
            return kind
    example = next((row[name] for row in rows if row[name] is not None), None)
    return _VALUE_TYPES.get(type(example), "string")


def _values(name: str, kind: str, rows: list[Row]) -> list[Any]:
    values = [row.get(name) for row in rows]
    return list(map(as_text, values)) if kind == "string" else values
