"""Writing a gazetteer, in bounded memory. The file appears whole or not at all."""

import json
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any

from .names import core_key, name_key
from .records import Division, Match, Site
from .store import FORMAT_VERSION

# Plain ints: sqlite3 binds an enum several times more slowly.
_NAME, _ALIAS, _CODE, _DEMONYM = map(int, (Match.NAME, Match.ALIAS, Match.CODE, Match.DEMONYM))
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -200000;
    CREATE TABLE meta (json TEXT);
    CREATE TABLE places (
        id INTEGER PRIMARY KEY, name TEXT, kind TEXT, country TEXT, admin1_key TEXT,
        admin2_key TEXT, lat REAL, lon REAL, uncertainty_km REAL, population INTEGER,
        prominence REAL, is_capital INTEGER, n_names INTEGER
    );
    CREATE TABLE divisions (key TEXT PRIMARY KEY, name TEXT, iso_code TEXT) WITHOUT ROWID;
    CREATE TABLE names (key TEXT, id INTEGER, match INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;
    CREATE TABLE phrases (words TEXT PRIMARY KEY, rank INTEGER, goes_on INTEGER) WITHOUT ROWID;
    CREATE TABLE staging.names (key TEXT, id INTEGER, match INTEGER);
    CREATE TABLE staging.divisions (key TEXT, name TEXT);
"""
# A later source has the better point for a place that both know; the first has its English name.
_ADD_PLACE = """
    INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET lat = excluded.lat, lon = excluded.lon,
        population = iif(excluded.population, excluded.population, population),
        prominence = max(prominence, excluded.prominence),
        is_capital = max(is_capital, excluded.is_capital)
"""
# Sorting once is far quicker than keeping the index in order while it grows.
_INDEX_NAMES = """
    INSERT INTO main.names SELECT key, id, min(match) FROM staging.names
    WHERE id IN (SELECT id FROM places) GROUP BY key, id
"""


class GazetteerWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._own_ids = count(-1, -1)

    def add_sites(self, sites: Iterable[Site]) -> None:
        remaining = iter(sites)
        while chunk := list(islice(remaining, 10_000)):
            places, names = [], []
            for site in chunk:
                key = site.geonameid or next(self._own_ids)
                places.append(_place_row(key, site))
                names += [(name, key, match) for name, match in _index_names(site).items() if name]
            self._db.executemany(_ADD_PLACE, places)
            own_keys = [(s.admin2_key or s.admin1_key, s.name) for s in chunk if s.names_division]
            self._db.executemany("INSERT INTO staging.divisions VALUES (?, ?)", own_keys)
            self._db.executemany("INSERT INTO staging.names VALUES (?, ?, ?)", names)

    def add_names(self, names: Iterable[tuple[int, str, Match]]) -> None:
        """Add (GeoNames id, name, match). Names of places that are never added are not kept."""
        rows = ((name_key(name), key, int(match)) for key, name, match in names)
        self._db.executemany("INSERT INTO staging.names VALUES (?, ?, ?)", rows)

    def add_divisions(self, divisions: Iterable[Division]) -> None:
        """The first name given for a key stays."""
        self._db.executemany("INSERT OR IGNORE INTO main.divisions VALUES (?, ?, ?)", divisions)

    def add_phrases(self, phrases: Iterable[tuple[str, int | None, bool]]) -> None:
        self._db.executemany("INSERT INTO phrases VALUES (?, ?, ?)", phrases)


@contextmanager
def write_gazetteer(path: Path, meta: dict[str, Any]) -> Iterator[GazetteerWriter]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        draft = Path(folder, "draft")
        with closing(sqlite3.connect(draft)) as db:
            db.execute("ATTACH ? AS staging", [str(Path(folder, "staging"))])
            db.executescript(_SCHEMA)
            yield GazetteerWriter(db)
            db.execute(_INDEX_NAMES)
            db.execute("INSERT OR IGNORE INTO main.divisions SELECT *, NULL FROM staging.divisions")
            (places,) = db.execute("SELECT count(*) FROM places").fetchone()
            meta = {**meta, "format_version": FORMAT_VERSION, "places": places}
            db.execute("INSERT INTO meta VALUES (?)", [json.dumps(meta)])
            db.commit()
            db.execute("DETACH staging")
            db.executescript("PRAGMA synchronous = FULL; PRAGMA user_version = 1")  # flush to disk
        draft.replace(path)


def _place_row(key: int, site: Site) -> tuple:
    return (
        key, site.name, site.kind, site.country, site.admin1_key, site.admin2_key,
        site.lat, site.lon, site.uncertainty_km, site.population, site.fame(),
        int(site.is_capital), len(site.aliases),
    )  # fmt: skip


def _index_names(site: Site) -> dict[str, int]:
    """Each key of a place with its best match."""
    keys = {name_key(demonym): _DEMONYM for demonym in site.demonyms}
    for alias in site.aliases:
        keys[name_key(alias)] = _CODE if len(alias) <= 4 and alias.isupper() else _ALIAS
    for code in site.codes:
        keys.setdefault(name_key(code), _CODE)
    if site.kind in ("admin1", "admin2"):  # "Cook" is a name of "Cook County"
        for alias in site.aliases:
            keys.setdefault(core_key(alias), _ALIAS)
        keys[core_key(site.name)] = _NAME
    keys[name_key(site.name)] = _NAME
    return keys
