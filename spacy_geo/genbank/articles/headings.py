"""What a table's headings say of its columns."""

import re

from ...gazetteer.names import fold_words

_KINDS = {
    "admin1": "state province prefecture governorate oblast department canton voivodeship",
    "admin2": "county district municipality parish regency amphoe woreda",
    "city": "city town village commune hamlet settlement",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_PLURAL = re.compile(r"(?<=..)ies\Z|(?<=[^s])s\Z")
_PLACE = {
    *_KIND_OF,
    *("location", "locality", "site", "place", "region", "area", "country", "origin", "geographic"),
    *("geographical", "geo", "residence", "subdistrict", "township", "island", "division", "zone"),
}
_ID = {"accession", "acc", "genbank", "strain", "isolate", "sample", "specimen", "virus", "viruse"}
_ID |= {"id", "code", "name", "designation", "voucher", "sequence", "patient", "case"}
_OF_OTHERS = {"closest", "nearest", "related", "similar", "blast", "hit", "match", "highest"}
_NO_SITE = {
    *("host", "species", "specie", "reference", "ref", "author", "laboratory", "lab", "institute"),
    *("institution", "submitter", "submitted", "collector", "travel", "cleavage", "anatomical"),
    *("body", "tissue", "lineage", "clade", "genotype", "genomic", "genome", "gene", "sequencing"),
    *("birth", "destination", "breed", "cultivar", "health", "bite"),
}


def _words(heading: str) -> set[str]:
    return {_PLURAL.sub(lambda end: "y" * (end[0] == "ies"), word) for word in fold_words(heading)}


def heads_places(heading: str) -> bool:
    return bool(_words(heading) & _PLACE)


def heads_ids(heading: str) -> bool:
    return bool(_words(heading) & _ID)


def heads_others(heading: str) -> bool:
    """A column about other sequences than the row's own, such as their closest match."""
    return bool(_words(heading) & _OF_OTHERS)


def heads_no_site(heading: str) -> bool:
    return bool(_words(heading) & (_NO_SITE | _OF_OTHERS))


def heads_axis(heading: str) -> str | None:
    """For a column of coordinates: "lat", "lon" or "both"."""
    words = _words(heading)
    lat, lon = words & {"lat", "latitude"}, words & {"lon", "long", "lng", "longitude"}
    if bool(lat) != bool(lon):
        return "lat" if lat else "lon"
    return "both" if lat or words & {"coordinate", "gp"} else None  # "GPS" has lost its plural s


def kind_asked(heading: str) -> str | None:
    kinds = {_KIND_OF[word] for word in _words(heading) if word in _KIND_OF}
    return kinds.pop() if len(kinds) == 1 else None
