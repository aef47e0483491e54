"""What a record says of its sample, whatever its format calls the columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .points import read_point
from .vocabulary import is_missing

MAX_LOCATION = 1000  # characters
# Patterns for column names, in lower case and without punctuation. The first filled column counts.
_PATTERNS = {
    "location": (
        "geolocname", "geolocation", ".*geographiclocation", ".*biosample(?:attributes)?geolocname",
        "countryoriginal", "country", "geolocnamecountry", "geographiclocationcountryandorsea",
    ),
    "detail": (
        "division", "state|province|stateprovince", "usa|.*usastate", "county|district",
        "location", "city|locality", "geographiclocationregionandlocality",
    ),
    "point": (".*latlon", "latlong|latitudelongitude|coordinates", "location"),
    "lat": ("lat|(?:decimal|geographiclocation)?latitude",),
    "lon": ("lon|long|lng|(?:decimal|geographiclocation)?longitude",),
    "accessions": (
        "accession", "(?:insdc|genbank|nucleotide)?accession(?:version|number|no|id)?[lms]?",
        "genbank(?:id|number)?", "run|runaccession|sraaccessions?", ".*biosample(?:accession)?",
        "sampleaccession|pairedaccession",
    ),
    "names": (
        "strain|strainname|.*namesstrain|.*biosample(?:attributes)?strain",
        "isolate|isolatename|isolatelineage|.*namesisolate|.*biosample(?:attributes)?isolate",
        "samplename|samplealias|specimenvoucher",
    ),
    "articles": ("pubmed|pubmedids?|pmids?", "pmcids?|pmc", "doi", "paperurl", "publications"),
    "organisms": ("host|hostname|hostorganismname", "organism|.*organismname|scientificname|virus"),
}  # fmt: skip
_PLACING = ("location", "point", "accessions", "names")
_ARTICLE_ID = re.compile(r"(10\.\d{4,9}/[^\s;,|\"]+)|(PMC\d+)|(?<![\w.])(\d{4,9})(?!\d)", re.I)


@dataclass(frozen=True, slots=True)
class Sample:
    location: str = ""
    point: str = ""
    accessions: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the strain and the isolate
    articles: tuple[str, ...] = ()  # PubMed ids, PMC ids and DOIs
    organisms: str = ""  # the host and the pathogen, whose names may hold a place's


def plain(column: str) -> str:
    return re.sub(r"[\W_]", "", column).casefold()


def _match_columns(columns: Sequence[str], field: str) -> list[int]:
    names = [plain(column) for column in columns]
    found = (i for p in _PATTERNS[field] for i, name in enumerate(names) if re.fullmatch(p, name))
    return list(dict.fromkeys(found))


def is_header(columns: Sequence[str], location: str | None = None) -> bool:
    """Whether a place could come from these columns. `location` is one that the user named."""
    if location is not None:
        return plain(location) in map(plain, columns)
    return any(_match_columns(columns, field) for field in _PLACING)


def article_ids(text: str) -> list[str]:
    found = _ARTICLE_ID.findall(text)
    return [doi.lower() or pmcid.upper() or pmid for doi, pmcid, pmid in found]


class SampleReader:
    """`location` and `accession` name columns to use in place of those that we would find."""

    def __init__(
        self, columns: Sequence[str], location: str | None = None, accession: str | None = None
    ) -> None:
        self._at = {field: _match_columns(columns, field) for field in _PATTERNS}
        self._absent = []
        for field, chosen in (("location", location), ("accessions", accession)):
            if chosen is not None:
                self._at[field] = [
                    i for i, name in enumerate(columns) if plain(name) == plain(chosen)
                ]
                self._absent += [] if self._at[field] else [chosen]
        if location is not None:
            self._at["detail"] = []
        self._columns = columns

    def check(self) -> None:
        present = f"The records have {', '.join(self._columns[:20])}."
        if self._absent:
            raise ValueError(f"There is no column {self._absent[0]!r}. {present}")
        if not any(self._at[field] for field in _PLACING):
            raise ValueError(
                f"No column holds locations. {present} Name it with --location-column."
            )

    def __call__(self, cells: Sequence[str]) -> Sample:
        def filled(field: str) -> list[str]:
            values = (cells[i].strip() for i in self._at[field])
            return [value for value in values if value and not is_missing(value)]

        # ENA's `location` is a point, and Nextstrain's is a town.
        details = [value for value in filled("detail") if not read_point(value)]
        points = [value for value in filled("point") if value not in details]
        if not points and (lat := filled("lat")) and (lon := filled("lon")):
            points = [f"{lat[0]}; {lon[0]}"]
        location = filled("location")[:1]
        if sum(map(len, location + details)) > MAX_LOCATION:
            raise ValueError(f"its location is over the limit of {MAX_LOCATION:,} characters")
        return Sample(
            _join_location(location, details),
            points[0] if points else "",
            _distinct(
                word for value in filled("accessions") for word in re.split(r"[\s,;]+", value)
            ),
            _distinct(filled("names")),
            _distinct(article_ids(" ".join(filled("articles")))),
            " ".join(filled("organisms")),
        )


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


def _join_location(location: list[str], details: list[str]) -> str:
    """As INSDC writes it. Nextstrain repeats the country where it knows no division."""
    text = "".join(location)
    for detail in details:
        if not {plain(part) for part in re.split("[:,]", text)} >= set(
            map(plain, detail.split(","))
        ):
            text += f"{', ' if ':' in text or not location else ': '}{detail}" if text else detail
    return text
