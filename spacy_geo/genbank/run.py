"""Records in, places out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ..gazetteer.atlas import Atlas
from ..gazetteer.default import open_default
from ..readers.inputs import merge_skips
from ..readers.record import Problem
from ..writers.result import Result, plain_place, plain_score
from ..writers.rows import to_rows
from .areas import holds
from .articles.evidence import ArticleReader, Evidence, make_tagger
from .articles.identifiers import Accessions
from .articles.library import read_library
from .corrections import Corrections
from .findings import Finding
from .formats import Row
from .formats.datasets import flatten
from .formats.inputs import read_records
from .locator import Locator, Stated
from .nextstrain import Geography
from .samples import Sample, SampleReader, is_header
from .summary import Summary

AnyPath = str | PathLike[str]
CONFLICT = "CONFLICT"
_open_atlas = cache(Atlas)


@dataclass(frozen=True, slots=True)
class Answer:
    row: Row
    label: str
    finding: Finding | None
    flag: str


class LocatedRecords:
    """Iterate over it for one dict a record: the input's columns, and then the `place_` ones."""

    def __init__(self, answers: Sequence[Answer], summary: Summary, atlas: Atlas) -> None:
        self._answers, self._atlas = answers, atlas
        self.summary = summary

    def __len__(self) -> int:
        return len(self._answers)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.rows()

    def rows(self, nextstrain: bool = False) -> Iterator[dict[str, Any]]:
        """With `nextstrain`, they end in `division` and `location`, as `lat_longs` names them."""
        return (row for result in self.results(nextstrain) for row in to_rows(result))

    def results(self, nextstrain: bool = False) -> Iterator[Result]:
        """What the writers take."""
        blank = {column: "" for answer in self._answers for column in answer.row}
        for answer in self._answers:
            found = answer.finding
            notes = [answer.flag and f"{CONFLICT}: {answer.flag}", found and found.evidence]
            evidence = " | ".join(filter(None, notes))
            fields = {
                "place": plain_place(found and found.entry.place),
                "place_score": plain_score(found and found.score),
                "place_source": found and found.source,
                "place_evidence": evidence or None,
            }
            if nextstrain:
                fields |= self._geography.columns(found and found.entry)
            yield Result(None, fields, blank | answer.row, text=evidence, label=answer.label)

    def lat_longs(self) -> str:
        """The text of Nextstrain's `lat_longs.tsv`."""
        return "".join(self._geography.lat_longs())

    @cached_property
    def _geography(self) -> Geography:
        return Geography((a.finding.entry for a in self._answers if a.finding), self._atlas)


def locate_records(
    records: AnyPath | Iterable[AnyPath | Mapping[str, Any]],
    articles: AnyPath | None = None,
    *,
    corrections: AnyPath | None = None,
    threshold: float = 0.0,
    location_column: str | None = None,
    id_column: str | None = None,
    gazetteer: AnyPath | None = None,
    model: AnyPath | None = None,
    ignore: Callable[[Path], bool] = lambda path: False,
) -> LocatedRecords:
    """Give each sequence record the most precise place that it and its article support.

    `records` is a file or folder, several of them, or rows as dicts. `articles` is a folder. A bad
    file or record costs no other, and is listed in the result's `summary.problems`. `ignore` picks
    files in folders that are no input, such as the output.
    """
    summary = Summary()
    report = summary.problems.append
    atlas = _open_atlas(Path(gazetteer).absolute() if gazetteer else open_default().path)
    corrected = Corrections(Path(corrections) if corrections else None, atlas, report)
    if articles is not None and not Path(articles).exists():
        raise FileNotFoundError(f"There is no folder of articles at {articles}.")
    chosen = (location_column, id_column)
    rows, samples = _read_samples(records, chosen, report, ignore)
    locator = Locator(atlas, threshold)
    stated = [locator.state(sample.location, sample.point) for sample in samples]

    evidence, at_hand = Evidence(), set()
    if articles is not None:
        accessions = Accessions(samples)
        open_ones = {i: own.location for i, own in enumerate(stated) if not own.is_final()}
        tagger = make_tagger(model and fspath(model))
        reader = ArticleReader(samples, open_ones, accessions, atlas, tagger, evidence)
        for bundle in read_library(Path(articles), samples, accessions, report, ignore):
            reader.read(bundle)
            at_hand |= bundle.citing

    answers = []
    for i, (row, sample, own) in enumerate(zip(rows, samples, stated, strict=True)):
        label = next(iter(sample.accessions + sample.names), f"record {i + 1}")
        if overrides := corrected.find(sample):
            answer = Answer(row, label, overrides[0], "")
        else:
            found = locator.choose(sample, own, evidence.findings.get(i, ()))
            found = found and replace(found, entry=own.location.label(found.entry))
            answer = Answer(row, label, found, own.flag or _abroad(i, evidence, found))
            _note_gaps(summary, sample, own, answer, i in at_hand or bool(evidence.findings.get(i)))
        _count(summary, own, answer.finding)
        if (found := answer.finding) and found.entry.kind == "admin1":
            listed = atlas.get(found.entry.id)
            if listed and (listed.lat, listed.lon) == (found.entry.lat, found.entry.lon):
                answer = replace(answer, finding=replace(found, entry=atlas.on_people(found.entry)))
        answers.append(answer)
    for where in corrected.unused.values():
        report(Problem(where, "no record has this accession or location", is_notice=True))
    return LocatedRecords(answers, summary, atlas)


def _read_samples(
    records: AnyPath | Iterable[AnyPath | Mapping[str, Any]],
    chosen: tuple[str | None, str | None],
    report: Callable[[Problem], None],
    ignore: Callable[[Path], bool],
) -> tuple[list[Row], list[Sample]]:
    rows, samples = [], []
    reader_for = cache(lambda columns: SampleReader(columns, *chosen))
    for source in [records] if isinstance(records, str | PathLike) else records:
        found: Iterable[Any]
        if isinstance(source, Mapping):
            found = [dict(flatten(dict(source)))]
        else:
            in_file: Any = read_records(
                fspath(source), partial(is_header, location=chosen[0]), ignore
            )
            found = merge_skips(fspath(source), in_file)
        for row in found:
            if isinstance(row, Problem):
                report(row)
                continue
            rows.append(row)
            try:
                samples.append(reader_for(tuple(row))(list(row.values())))
            except ValueError as error:
                where = "the rows" if isinstance(source, Mapping) else fspath(source)
                report(Problem(f"{where}, record {len(rows)}", str(error)))
                samples.append(Sample())
    columns = list({column: None for row in rows for column in row})
    if rows:
        SampleReader(columns, *chosen).check()
    return rows, samples


def _abroad(i: int, evidence: Evidence, found: Finding | None) -> str:
    other = evidence.abroad.get(i)
    if other is None or (found and found.source in ("article_table", "article_sentence")):
        return ""
    return (
        f"the article has {other.entry.name} ({other.evidence})"
        if other.source == "article_table"
        else ""
    )


def _note_gaps(
    summary: Summary, sample: Sample, own: Stated, answer: Answer, has_article: bool
) -> None:
    if not own.location.resolved:
        summary.unresolved[sample.location] += 1
    if answer.flag:
        summary.conflicts[answer.flag] += 1
    is_precise = own.is_final() or (
        answer.finding and answer.finding.entry.kind in ("admin2", "city")
    )
    if sample.articles and not has_article and not is_precise:
        # A PMC id or DOI beside a PubMed id is the same article.
        summary.missing_articles.update(
            [a for a in sample.articles if a.isdigit()] or sample.articles[:1]
        )


def _count(summary: Summary, own: Stated, found: Finding | None) -> None:
    summary.records += 1
    if found:
        summary.sources[found.source] += 1
        summary.kinds[found.entry.kind] += 1
        named = own.location.place
        is_finer = named is None or (
            found.entry.uncertainty_km < named.entry.uncertainty_km
            or holds(named.entry, found.entry)
        )
        summary.more_precise += found.source != "geo_loc_name" and is_finer
