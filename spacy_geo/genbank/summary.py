"""What a run achieved, and where a user's own work would gain the most."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..readers.record import Problem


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

    def lists(self) -> dict[str, list[tuple[str, int]]]:
        """Each with those of most records first."""
        lists = {
            "unresolved": self.unresolved,
            "missing_article": self.missing_articles,
            "conflict": self.conflicts,
        }
        return {name: counts.most_common() for name, counts in lists.items()}

    def lines(self, limit: int | None = None) -> Iterator[str]:
        placed = self.sources.total()
        yield (
            f"{self.records:,} records: {placed:,} have a place, and {self.more_precise:,} became "
            "more precise."
        )
        for title, counts in (("By evidence", self.sources), ("By kind", self.kinds)):
            if counts:
                yield f"{title}: " + ", ".join(f"{k} {n:,}" for k, n in counts.most_common())
        titles = (
            "Strings that could not be resolved",
            "Missing articles, for records with no town or district",
            "Conflicts",
        )
        for title, items in zip(titles, self.lists().values(), strict=True):
            if items:
                yield f"{title} ({len(items):,}), with their numbers of records:"
                yield from (
                    f"{count:>8,}  {' '.join(item.split())}" for item, count in items[:limit]
                )
            if limit is not None and len(items) > limit:
                yield f"{'':>8}  and {len(items) - limit:,} more, which --summary FILE lists"

    def __str__(self) -> str:
        return "\n".join(self.lines())
