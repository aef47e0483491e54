"""An answer for a record, with what it rests on."""

from dataclasses import dataclass
from typing import Literal

from ..gazetteer.records import Entry

Source = Literal[
    "correction",
    "lat_lon",
    "geo_loc_name",
    "strain",
    "article_table",
    "article_sentence",
    "article_site",
]


@dataclass(frozen=True, slots=True)
class Finding:
    entry: Entry
    score: float
    source: Source
    evidence: str
