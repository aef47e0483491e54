"""A folder of articles and supplements: which files belong together, and which records cite them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...readers.inputs import read_inputs
from ...readers.record import Columns, Problem, Record
from ..samples import Sample, article_ids
from .identifiers import Accessions


@dataclass(eq=False)
class Bundle:
    """An article's files, its ids, and the records that it names by accession or that cite it."""

    records: list[Record] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)
    named: set[int] = field(default_factory=set)
    citing: set[int] = field(default_factory=set)


def read_library(
    folder: Path,
    samples: Sequence[Sample],
    accessions: Accessions,
    report: Callable[[Problem], None],
    ignore: Callable[[Path], bool],
) -> Iterator[Bundle]:
    """The articles that bear on any record. Others are not kept in memory."""
    citing = defaultdict(set)
    for i, sample in enumerate(samples):
        for article in sample.articles:
            citing[article].add(i)
    bundles: dict[str, Bundle] = {}
    for record in read_inputs([str(folder)], Columns(whole_tables=True), None, ignore):
        if isinstance(record, Problem):
            report(record)
            continue
        stated = set(article_ids(" ".join(record.ids.values())))
        in_name = _ids_in_name(record.source, folder)
        # A bare number in a name may be a year, so it counts only where a record cites it.
        ids = stated | {i for i in in_name if i in citing or not i.isdigit() or len(i) > 6}
        ids = (
            stated
            if "pmid" in record.ids and in_name.isdisjoint(stated) and len(stated) > 1
            else ids
        )
        named = {i for hit in accessions.find(record.text) for i in hit.samples}
        is_wanted = named or ids & citing.keys() or (ids and not stated)
        bundle = Bundle([record] if is_wanted else [], ids or {record.source}, named)
        for other in {bundles[i] for i in bundle.ids if i in bundles}:
            bundle = Bundle(
                other.records + bundle.records, other.ids | bundle.ids, other.named | bundle.named
            )
        bundles |= dict.fromkeys(bundle.ids, bundle)
    for bundle in dict.fromkeys(bundles.values()):
        bundle.citing = {i for article in bundle.ids for i in citing.get(article, ())}
        if bundle.named or bundle.citing:
            yield bundle


def _ids_in_name(name: str, folder: Path) -> set[str]:
    """The ids in a file's name, or else in that of the nearest folder that has any."""
    parts = Path(name.removeprefix(str(folder.parent))).parts
    for part in reversed(parts):
        if found := re.findall(
            r"PMC\d+|(?<![\d.])\d{5,9}(?!\d)", re.sub(r"PMC[_ -]", "PMC", part.upper())
        ):
            return set(found)
    return set()
