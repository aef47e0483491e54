"""A folder of articles and supplements: which files go together, and which records cite them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...readers.inputs import read_inputs
from ...readers.record import Columns, Problem, Record
from ..samples import Sample, article_ids
from .identifiers import Accessions

_ID_IN_NAME = re.compile(r"PMC\d+|(?<![\d.])\d{5,9}(?!\d)")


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
    files, known = [], set(citing)
    for record in read_inputs([str(folder)], Columns(whole_tables=True), None, ignore):
        if isinstance(record, Problem):
            report(record)
            continue
        stated = set(article_ids(" ".join(record.ids.values())))
        known |= stated
        # A file of many articles may be named after one of them.
        in_name = _ids_in_name(record.source, folder)
        ids = stated | {
            i for i in in_name if ("pmid" if i.isdigit() else "pmcid") not in record.ids
        }
        named = {i for hit in accessions.find(record.text) for i in hit.samples}
        is_wanted = named or ids & citing.keys() or (ids and not stated)
        files.append(Bundle([record] if is_wanted else [], ids, named))
    for file in files:  # a bare number that is nobody's PubMed id may be a date
        file.ids = {i for i in file.ids if i in known or not i.isdigit()}
    for bundle in _join(files):
        bundle.citing = {i for article in bundle.ids for i in citing.get(article, ())}
        if bundle.named or bundle.citing:
            yield bundle


def _join(files: Sequence[Bundle]) -> list[Bundle]:
    """One bundle for all files that share ids."""
    by_id: dict[str, Bundle] = {}
    for file in files:
        for other in dict.fromkeys(by_id[i] for i in sorted(file.ids) if i in by_id):
            file.records[:0] = other.records
            file.ids |= other.ids
            file.named |= other.named
        by_id |= dict.fromkeys(file.ids, file)
    return [file for file in files if not file.ids or by_id[min(file.ids)] is file]


def _ids_in_name(name: str, folder: Path) -> set[str]:
    """The ids in a file's name, or else in that of the nearest folder that has any."""
    for part in reversed(Path(name.removeprefix(str(folder.parent))).parts):
        if found := _ID_IN_NAME.findall(re.sub("PMC[_ -]", "PMC", part.upper())):
            return set(found)
    return set()
