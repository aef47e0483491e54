"""What a run achieved, and where a user's own work would gain the most."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..readers.record import Problem
from .areas import holds
from .findings import Finding
from .locations import Location
from .samples import Sample


@dataclass
class Summary:
    """The counters count records. `more_precise` is against the location string alone."""

    records: int = 0
    more_precise: int = 0
    sources: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    unresolved: Counter[str] = field(default_factory=Counter)
    missing_articles: Counter[str] = field(default_factory=Counter)
    conflicts: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    def count(self, stated: Location, found: Finding | None) -> None:
        self.records += 1
        if found is None:
            return
        self.sources[found.source] += 1
        self.kinds[found.entry.kind] += 1
        named = stated.place and stated.place.entry
        if found.source != "geo_loc_name":
            is_narrower = named is None or found.entry.uncertainty_km < named.uncertainty_km
            self.more_precise += is_narrower or bool(named and holds(named, found.entry))

    def note_gaps(
        self, sample: Sample, stated: Location, found: Finding | None, flag: str, has_article: bool
    ) -> None:
        if not stated.resolved:
            self.unresolved[sample.location] += 1
        if flag:
            self.conflicts[flag] += 1
        is_precise = found and (found.source == "lat_lon" or found.entry.kind in ("admin2", "city"))
        if not has_article and not is_precise:
            # A PMC id or DOI beside a PubMed id is the same article.
            pmids = [article for article in sample.articles if article.isdigit()]
            self.missing_articles.update(pmids or sample.articles[:1])

    def lines(self, limit: int | None = None) -> Iterator[str]:
        """Each list has those with most records first, and `limit` of them at most."""
        yield (
            f"{self.records:,} records: {self.sources.total():,} have a place, and "
            f"{self.more_precise:,} became more precise."
        )
        for title, counts in (("By evidence", self.sources), ("By kind", self.kinds)):
            if counts:
                yield f"{title}: " + ", ".join(f"{k} {n:,}" for k, n in counts.most_common())
        for title, counts in (
            ("Strings that could not be resolved", self.unresolved),
            ("Missing articles of records that have no town or district", self.missing_articles),
            ("Conflicts", self.conflicts),
        ):
            if counts:
                yield f"{title} ({len(counts):,}), with their numbers of records:"
            for item, count in counts.most_common(limit):
                yield f"{count:>8,}  {' '.join(item.split())}"
            if limit is not None and len(counts) > limit:
                yield f"{'':>8}  and {len(counts) - limit:,} more, which --summary FILE lists"

    def __str__(self) -> str:
        return "\n".join(self.lines())
