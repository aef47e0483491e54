"""Words of an article that may place a record, and their reading in the light of that article."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from ...gazetteer.records import Entry, Match
from ...words import normalise_word
from ..areas import cover, holds
from ..findings import Source
from ..mentions import Finder, Part, split_phrases
from ..points import Point
from ..resolver import Hints, Resolution, resolve

Parts = tuple[Part, ...]
_MOST_PEERS = 100


@dataclass(frozen=True, eq=False)
class Setting:
    """What the rows of one table share: its caption, and the place cells of them all."""

    caption: str = ""
    peers: Sequence[Parts] = ()
    running: bool = False  # the cells ran together, so most words are no places


_PROSE = Setting()


@dataclass(frozen=True)
class Clue:
    """One site in `parts`; or several in `sites`, any of which may be the record's."""

    source: Source
    quote: str
    trust: float  # that the words are about this record
    parts: Parts = ()
    setting: Setting = _PROSE
    province: str | None = None  # the key of the one that the row stands under
    point: Point | None = None
    sites: tuple[str, ...] = ()


class Scene:
    """One article, as read for the records of one territory. `toponyms` gives its place names."""

    def __init__(self, finder: Finder, toponyms: Callable[[], Iterable[str]]) -> None:
        self.finder = finder
        self._toponyms = toponyms
        self.glance = cache(self._glance)
        self.province_in = cache(self._province_in)
        self._beliefs = cache(self._weigh_provinces)
        self._named_provinces = cache(self._count_provinces)
        self._resolve = cache(self._resolve_parts)

    def _glance(self, text: str, province: str | None = None) -> Resolution | None:
        """The place that running text seems to name, here or abroad."""
        hints = Hints({province: 1.0} if province else {})
        return resolve([Part(text)], self.finder, hints, running=True)

    def _province_in(self, text: str) -> str | None:
        named = (e for e in self._sure_entries((Part(text),), True) if e.kind == "admin1")
        return next((entry.admin1_key for entry in named if entry.match != Match.CODE), None)

    def is_place(self, cell: str) -> bool:
        return any(
            entry.match != Match.CODE and (entry.kind != "city" or entry.prominence > 3)
            for entry in self._sure_entries((Part(cell),), True)
        )

    def read(self, clue: Clue, province: str | None) -> Resolution | None:
        """`province` is the one that the record states. The answer may lie abroad."""
        province = province or clue.province
        if not clue.sites:
            return self._resolve(clue.parts, clue.setting, province)
        known = [found for site in clue.sites for found in self._read_site(site, province)]
        at_home = [site for site in known if self.finder.territory.admits(site.entry)]
        if not at_home:
            return next(iter(known), None)
        entry = cover([site.entry for site in at_home], self.finder.atlas)
        return entry and Resolution(entry, max(site.score for site in at_home))

    def _read_site(self, site: str, province: str | None) -> list[Resolution]:
        """A span such as "Nan, Loei" may be a list of two sites, as well as the address of one."""
        site = normalise_word(site) if "-\n" in site or "\xad" in site else site
        names = [" ".join(name.split()) for name in (site, *site.split(","))]
        whole, *each = (self._resolve((Part(name),), _PROSE, province) for name in names)
        if whole is None or len(each) == 1 or not self.finder.territory.admits(whole.entry):
            return [whole] if whole else []
        others = [
            found
            for name, found in zip(names[1:], each, strict=True)
            if found
            and not any(
                entry.id == whole.entry.id or holds(entry, whole.entry)
                for entry in self._sure_entries((Part(name),), False)
            )
        ]
        return [whole, *others]

    def _resolve_parts(
        self, parts: Parts, setting: Setting, province: str | None
    ) -> Resolution | None:
        beliefs = {province: 1.0} if province else self._beliefs(setting)
        return resolve(parts, self.finder, Hints(beliefs), setting.running)

    def _sure_entries(self, parts: Parts, running: bool) -> list[Entry]:
        phrases = split_phrases(parts, running)
        mentions = [mention for phrase in phrases for mention in self.finder.exact(phrase)]
        return [entry for m in mentions for entry, fit in m.candidates if fit > 0.7]

    def _count_provinces(self) -> Counter[str | None]:
        return Counter(filter(None, map(self.province_in, self._toponyms())))

    def _weigh_provinces(self, setting: Setting) -> dict[str, float]:
        """A bare county is in the state that the text names, and that the other rows fit too."""
        counts = self._named_provinces().copy()
        if in_caption := self.province_in(setting.caption):
            counts[in_caption] += 2 * max(counts.values(), default=1)
        named = {key: count / max(counts.values()) for key, count in counts.items() if key}
        peers = list(dict.fromkeys(setting.peers))[:_MOST_PEERS]
        fits = [{e.admin1_key for e in self._sure_entries(p, setting.running)} for p in peers]
        fits = [keys for keys in fits if keys - {None}]
        if len(fits) < 3:
            return {key: 0.7 * share for key, share in named.items()}
        votes = Counter(key for keys in fits for key in keys if key)
        return {
            key: (count / len(fits)) ** 2 * (0.3 + 0.7 * named.get(key, 0.0))
            for key, count in votes.items()
        }
