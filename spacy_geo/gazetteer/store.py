"""Reading a gazetteer: one SQLite file, which any number of processes share."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from .names import parse_query, typo_keys
from .records import Entry, Match

FORMAT_VERSION = 1
_SELECT = """
    SELECT p.*, a1.name, a1.iso_code, a2.name, {match} FROM {tables}
    LEFT JOIN divisions a1 ON a1.key = p.admin1_key
    LEFT JOIN divisions a2 ON a2.key = p.admin2_key
"""
# The keys travel as one JSON value, so that no limit on SQL variables applies.
_BY_KEYS = _SELECT.format(
    match="n.match",
    tables="json_each(?) k CROSS JOIN names n ON n.key = k.value "
    "CROSS JOIN places p ON p.id = n.id",
)
_PLACES = _SELECT.format(match="0", tables="places p")


class Gazetteer:
    """Looks names up. It can be pickled, forked and used from several threads."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        if not self.path.is_file():
            raise FileNotFoundError(
                f"There is no gazetteer at {self.path}. Make one with `spacy-geo gazetteer build`."
            )
        self._connections: dict[int, sqlite3.Connection] = {}
        self._lock = threading.Lock()
        self.lookup = lru_cache(maxsize=256)(self._lookup)
        try:
            self.meta: dict[str, Any] = json.loads(self._query("SELECT json FROM meta")[0][0])
        except sqlite3.DatabaseError as error:
            raise ValueError(f"{self.path} is not a spacy-geo gazetteer: {error}") from error
        if self.meta["format_version"] > FORMAT_VERSION:
            raise ValueError(
                f"{self.path} is in format {self.meta['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade spacy-geo."
            )

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Gazetteer, (self.path,)

    def _query(self, sql: str, *values: Any) -> list[Any]:
        pid = os.getpid()  # a connection must not be used on both sides of a fork
        with self._lock:
            if pid not in self._connections:
                uri = f"{self.path.as_uri()}?mode=ro&immutable=1"
                self._connections[pid] = sqlite3.connect(uri, uri=True, check_same_thread=False)
            return self._connections[pid].execute(sql, values).fetchall()

    def _find(self, keys: Iterable[str], match: Match | None = None) -> list[Entry]:
        rows = self._query(_BY_KEYS, json.dumps(list(keys)))
        if match is None:
            return [Entry._make(row) for row in rows]
        # A loose match on a code, such as "OR" for "Or Province", would be chance.
        return [Entry._make((*row[:-1], match)) for row in rows if row[-1] != Match.CODE]

    def _lookup(self, name: str) -> tuple[Entry, ...]:
        """Every place that `name` can mean, the most prominent first. Call it as `lookup`."""
        query = parse_query(name)
        found = self._find(query.exact)
        if query.core:
            found += self._find([query.core], Match.CORE)
        if query.part_of and not found:
            found = self._find([query.part_of], Match.PART)
        if query.exact and not found:
            found = self._find(typo_keys(query.core or query.exact[-1]), Match.TYPO)
        best = {entry.id: entry for entry in sorted(found, key=lambda entry: -entry.match)}
        return tuple(sorted(best.values(), key=lambda entry: (-entry.prominence, entry.id)))

    def get(self, geonameid: int) -> Entry | None:
        rows = self._query(f"{_PLACES} WHERE p.id = ?", geonameid)
        return Entry._make(rows[0]) if rows else None

    def entries(self, kind: str, min_population: int = 0) -> list[Entry]:
        """All places of a kind, by id. This reads the whole table."""
        sql = f"{_PLACES} WHERE p.kind = ? AND p.population >= ? ORDER BY p.id"
        return [Entry._make(row) for row in self._query(sql, kind, min_population)]

    def phrase(self, words: str) -> tuple[int | None, bool] | None:
        """For folded words joined by spaces: the rank of the best place so called, and whether
        a longer name starts so. Only the default gazetteer has phrases."""
        rows = self._query("SELECT rank, goes_on FROM phrases WHERE words = ?", words)
        return rows[0] if rows else None
