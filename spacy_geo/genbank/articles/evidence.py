"""From a folder of articles to each record's findings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import chain
from textwrap import shorten

from ... import load
from ...gazetteer.atlas import Atlas
from ...gazetteer.names import fold_words
from ..areas import holds
from ..findings import Finding
from ..locations import Location
from ..mentions import Finder
from ..points import lies_in, lies_in_territory, place_at
from ..samples import Sample
from ..territories import Territory
from ..vocabulary import COMMON
from .article import Article, Document, Tagger
from .clues import Clue, Scene
from .identifiers import Accessions, Hit, Names
from .library import Bundle
from .sentences import Span

_SURE_ANYWHERE = 0.6  # the score that a name needs with no country to bound it
_LONGEST_QUOTE = 600  # characters


def make_tagger(model: str | None) -> Tagger:
    """The pipeline is loaded when a text first needs it."""
    pipeline = cache(lambda: load(model, exclude=["geocode", "geolocate"]))

    @lru_cache(maxsize=64)
    def tag(text: str) -> list[Span]:
        if not text.strip():
            return []
        key = pipeline().get_pipe_config("toponym")["spans_key"]
        with pipeline().memory_zone():
            doc = pipeline()(text)
            # In a list of places, the model takes the accessions between them for places too.
            names = (span for span in doc.spans[key] if not re.search(r"\d\d", span.text))
            return [(span.start_char, span.end_char) for span in names]

    return tag


@dataclass
class Evidence:
    """By record: the findings, and the place of an article that names another country."""

    findings: dict[int, list[Finding]] = field(default_factory=lambda: defaultdict(list))
    abroad: dict[int, Finding] = field(default_factory=dict)
    at_hand: set[int] = field(default_factory=set)  # the records whose article we have

    def conflict(self, i: int) -> str:
        other = self.abroad.get(i)
        if other is None or other.source != "article_table" or self.findings.get(i):
            return ""
        return f"the article has {other.entry.name} ({other.evidence})"


@dataclass
class ArticleReader:
    """`locations` has the records that an article could still make more precise."""

    samples: Sequence[Sample]
    locations: Mapping[int, Location]
    atlas: Atlas
    tag: Tagger
    evidence: Evidence

    @cached_property
    def accessions(self) -> Accessions:
        return Accessions(self.samples)

    def read(self, bundle: Bundle) -> None:
        self.evidence.at_hand |= bundle.citing
        own = {i: self.samples[i] for i in sorted(bundle.named | bundle.citing)}
        if not own.keys() & self.locations.keys():
            return
        article, names = Article(bundle.records, self.tag), Names(own)
        organisms = fold_words(" ".join({sample.organisms for sample in own.values()}))
        common = COMMON.union(organisms)  # so that a column of hosts yields no villages

        @cache
        def scene(territory: Territory) -> Scene:
            return Scene(Finder(self.atlas, territory, common, foreign=True), article.toponyms)

        def scene_of(i: int) -> Scene:
            return scene(self.locations[i].territory)

        def find(text: str) -> Iterator[Hit]:
            for hit in chain(self.accessions.find(text), names.find(text)):
                yield hit._replace(samples=tuple(i for i in hit.samples if i in self.locations))

        in_rows = set()
        for i, document, clue in article.clues(find, scene_of):
            self._add(i, document, clue, scene_of(i))
            in_rows |= {i} if clue.source == "article_table" else set()
        self._add_site(article, bundle.citing, in_rows, scene_of)

    def _add_site(
        self,
        article: Article,
        citing: set[int],
        in_rows: set[int],
        scene_of: Callable[[int], Scene],
    ) -> None:
        """For records that no row or sentence places, unless rows put others outside the site."""
        findings = self.evidence.findings
        placed = {findings[i][-1].entry for i in in_rows if findings.get(i)}
        for i in sorted(citing & self.locations.keys()):
            if not findings.get(i) and i not in self.evidence.abroad and article.site:
                site = scene_of(i).read(article.site[1], None)
                near = [entry for entry in placed if site and entry.country == site.entry.country]
                if site and all(e.id == site.entry.id or holds(site.entry, e) for e in near):
                    self._add(i, *article.site, scene_of(i))

    def _add(self, i: int, document: Document, clue: Clue, scene: Scene) -> None:
        location = self.locations[i]
        territory, stated = location.territory, location.place
        found = scene.read(clue, stated and stated.entry.admin1_key)
        evidence = f"{document.name}: {shorten(clue.quote, _LONGEST_QUOTE, placeholder='…')}"
        entry, score = found or (None, 1.0)
        if territory.whole is None and score < _SURE_ANYWHERE:
            entry = None
        if entry and not territory.admits(entry):
            if clue.source != "article_site":
                self.evidence.abroad[i] = Finding(entry, score, clue.source, evidence)
            return
        point = clue.point
        is_apt = point and lies_in_territory(point, territory, self.atlas)
        if point and is_apt and (entry is None or lies_in(point, entry, self.atlas)):
            entry, score = place_at(point, entry or territory.whole, territory, self.atlas), 1.0
        if entry:
            finding = Finding(entry, clue.trust * score, clue.source, evidence)
            self.evidence.findings[i].append(finding)
            self.evidence.at_hand.add(i)
