"""Sequence records as rows of text, one file format a module."""

from collections.abc import Iterable

Row = dict[str, str]


def sequence_row(
    accession: str,
    definition: str,
    qualifiers: Iterable[tuple[str, str]],
    references: Iterable[tuple[str, str]],
) -> Row:
    """The row of an INSDC record, from its source qualifiers and its (PubMed id, title) pairs."""
    values: dict[str, list[str]] = {"accession": [accession], "definition": [definition]}
    values |= {"organism": [], "strain": [], "isolate": [], "geo_loc_name": [], "lat_lon": []}
    for name, value in qualifiers:
        values.setdefault("geo_loc_name" if name == "country" else name, []).append(value)
    cited = [(pmid, title) for pmid, title in references if title != "Direct Submission"]
    values |= {"pubmed": [pmid for pmid, _ in cited], "title": [title for _, title in cited]}
    return {name: "; ".join(filter(None, dict.fromkeys(own))) for name, own in values.items()}
