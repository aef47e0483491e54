"""Bring each group's records together, on disk, since they may lie anywhere in the input."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter

from ..readers.record import Problem, Record

_IN_ORDER = """
SELECT coalesce(first, records.rowid) AS position, record FROM records
LEFT JOIN (SELECT name, min(rowid) AS first FROM records GROUP BY name) USING (name)
ORDER BY position, records.rowid
"""


def gather_groups(
    items: Iterable[tuple[Record | Problem, int]],
) -> Iterator[tuple[tuple[Record, ...] | Problem, int]]:
    """Yield groups in order of first appearance, sharing out the items' bytes among them.

    A record with no group stays alone. Sections are left behind: groups are of posts.
    """
    count = total_bytes = 0
    # An empty name makes a temporary file, which goes with the process.
    with closing(sqlite3.connect("")) as database:
        try:
            database.execute("CREATE TABLE records (name, record)")
            for item, size_bytes in items:
                total_bytes += size_bytes
                if isinstance(item, Problem):
                    yield item, 0
                    continue
                count += 1
                name = None if item.group is None else ascii(item.group)
                fields = json.dumps({**vars(item), "sections": None})
                database.execute("INSERT INTO records VALUES (?, ?)", (name, fields))
            for _, rows in groupby(database.execute(_IN_ORDER), itemgetter(0)):
                group = tuple(Record(**{**json.loads(row[1]), "sections": ()}) for row in rows)
                yield group, total_bytes * len(group) // count
        except sqlite3.OperationalError as error:
            raise OSError(f"Cannot sort the groups in the temporary folder: {error}") from error
