"""Records in, places out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ..gazetteer.atlas import Atlas
from ..gazetteer.default import open_default
from ..readers.inputs import merge_skips
from ..readers.record import Problem
from .articles.evidence import ArticleReader, Evidence, make_tagger
from .articles.library import read_library
from .corrections import Corrections
from .formats import Row
from .formats.datasets import flatten
from .formats.inputs import read_records
from .located import Answer, LocatedRecords
from .locator import Locator
from .samples import Sample, SampleReader, is_header
from .summary import Summary

AnyPath = str | PathLike[str]
Source = AnyPath | Mapping[str, Any]
Ignore = Callable[[Path], bool]
_open_atlas = cache(Atlas)


def locate_records(
    records: AnyPath | Iterable[Source],
    articles: AnyPath | None = None,
    *,
    corrections: AnyPath | None = None,
    threshold: float = 0.0,
    location_column: str | None = None,
    id_column: str | None = None,
    gazetteer: AnyPath | None = None,
    model: AnyPath | None = None,
    ignore: Ignore = lambda path: False,
) -> LocatedRecords:
    """Give each sequence record the most precise place that it and its article support.

    `records` is a file or folder, several of them, or rows as dicts. `articles` is a folder. A bad
    file or record costs no other, and is listed in the result's `summary.problems`. `ignore` picks
    files in folders that are no input, such as the output.
    """
    if articles is not None and not Path(articles).exists():
        raise FileNotFoundError(f"There is no folder of articles at {articles}.")
    summary = Summary()
    report = summary.problems.append
    atlas = _open_atlas(Path(gazetteer).absolute() if gazetteer else open_default().path)
    corrected = Corrections(Path(corrections) if corrections else None, atlas, report)
    sources = [records] if isinstance(records, str | PathLike) else list(records)
    rows, samples = _read_samples(sources, location_column, id_column, report, ignore)
    locator = Locator(atlas, threshold)
    stated = [locator.state(sample.location, sample.point) for sample in samples]

    evidence = Evidence()
    if articles is not None:
        open_ones = {i: own.location for i, own in enumerate(stated) if not own.is_final()}
        tagger = make_tagger(fspath(model) if model else None)
        reader = ArticleReader(samples, open_ones, atlas, tagger, evidence)
        # The records and corrections may lie among the articles, and are no evidence.
        inputs = {
            Path(p).resolve() for p in (*sources, corrections) if isinstance(p, str | PathLike)
        }
        library = read_library(
            Path(articles),
            samples,
            reader.accessions,
            report,
            lambda path: ignore(path) or path.resolve() in inputs,
        )
        for bundle in library:
            reader.read(bundle)

    answers = []
    for i, (row, sample, own) in enumerate(zip(rows, samples, stated, strict=True)):
        if overrides := corrected.find(sample):
            found, flag = overrides[0], ""
        else:
            found = locator.choose(sample, own, evidence.findings.get(i, ()))
            flag = own.flag or evidence.conflict(i)
            summary.note_gaps(sample, own.location, found, flag, i in evidence.at_hand)
        summary.count(own.location, found)
        label = next(iter(sample.accessions + sample.names), f"record {i + 1}")
        answers.append(Answer(row, label, found and locator.present(found, own.location), flag))
    for where in corrected.unused.values():
        report(Problem(where, "no record has this accession or location", is_notice=True))
    return LocatedRecords(answers, summary, atlas)


def _read_samples(
    sources: Iterable[Source],
    location_column: str | None,
    id_column: str | None,
    report: Callable[[Problem], None],
    ignore: Ignore,
) -> tuple[list[Row], list[Sample]]:
    rows, samples = [], []
    reader_for = cache(partial(SampleReader, location=location_column, accession=id_column))
    for name, row in _read_rows(sources, location_column, ignore):
        if isinstance(row, Problem):
            report(row)
            continue
        rows.append(row)
        try:
            samples.append(reader_for(tuple(row))(list(row.values())))
        except ValueError as error:
            report(Problem(f"{name}, record {len(rows)}", str(error)))
            samples.append(Sample())
    if rows:
        reader_for(tuple({column: None for row in rows for column in row})).check()
    return rows, samples


def _read_rows(
    sources: Iterable[Source], location_column: str | None, ignore: Ignore
) -> Iterator[tuple[str, Any]]:
    """Each row or Problem, with the name of its input."""
    for source in sources:
        if isinstance(source, Mapping):
            yield "the rows", dict(flatten(dict(source)))
        else:
            name = fspath(source)
            rows: Any = read_records(name, partial(is_header, location=location_column), ignore)
            yield from ((name, row) for row in merge_skips(name, rows))
