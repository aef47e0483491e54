"""Made-up training text: tables, lists, addresses, and names that only look like places."""

import random
import re
import string
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ..annotations import AnnotatedText, Mention
from .name_pools import ANY_PLACE, name_pools

_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)\}")
_OPEN, _CLOSE = "\x02", "\x03"  # around a toponym, until the text is finished
_HOSTS = """human|Human|duck|chicken|swine|Dog|Cattle|bat|Mallard|turkey|Turkey|Horse|Mosquito|\
Culex pipiens|Aedes aegypti|Ixodes ricinus|Rattus rattus|Homo sapiens|Canada goose|American crow|\
Cx. tarsalis|Ae. albopictus|Blue jay|Red fox|Serum|Brain|Feces"""
_FIRMS = "Qiagen Invitrogen Roche Promega Sigma Takara Bio-Rad Gibco Illumina Millipore Corning"
_NAMED_VIRUSES = """West Nile|Rift Valley fever|St. Louis encephalitis|Ross River|Marburg|Zika|\
Crimean-Congo hemorrhagic fever|Murray Valley encephalitis|Seoul|Andes|Newcastle disease|\
Japanese encephalitis|Lassa|Hendra|La Crosse|Semliki Forest|Norwalk|Sudan|Zaire|Puumala|Toscana"""
_SLOTS = {
    "usa": "<USA|USA|US|U.S.A.|United States>",
    "virus": f"<{_NAMED_VIRUSES}|{{town}}|{{village}}|{{town}}> <virus|virus|virus ({{abbr}}V)>",
    "host": f"<{_HOSTS}>",
    "firm": f"<{_FIRMS.replace(' ', '|')}|{{surname}}|{{surname}} Biotech|{{surname}} Scientific>",
    "strain": "<A/{host}/{place}/{n}/{year}|A/{place}/{n}/{year}|A/{place}/{n}/{n} (H{d}N{d})"
    "|{abbr}/{host}/{country}/{id}/{year}|{abbr}/{city}/{id}/{n}|{id}|{id}>",
    "id": "<{abbr}{n}|{abbr}-{n}{n}|{n}{abbr}|{abbr}{n}-{n}|{initial}{n}|{n}/{n}|{abbr}_{n}>",
    "accession": "{initial}{initial}{d}{d}{d}{d}{d}{d}",
    "abbr": "{initial}{initial}<{initial}|>",
    "pct": "{n}.{d}",
}
_DRAWN: dict[str, Callable[[random.Random], object]] = {
    "d": lambda rng: rng.randint(0, 9),
    "n": lambda rng: rng.randint(1, rng.choice((9, 99))),
    "year": lambda rng: rng.randint(1950, 2024),
    "initial": lambda rng: rng.choice(string.ascii_uppercase),
}
# A column is its heading and the template of its cells. One of the inner choices holds for all.
_PLACE_COLUMNS = [
    ("<Country|Origin|Country of origin|Location>", ["{COUNTRY}", "{COUNTRY}", "{COUNTRY} ({n})"]),
    ("<Province|State|Region|Origin>", ["{PROVINCE}", "{STATE}", "{CODE}", "{PROVINCE} Province"]),
    ("<Site|Locality|Village|Town|District|County>", ["{TOWN}", "{VILLAGE}", "{DISTRICT}"]),
    ("<Location|Place of isolation|Sampling site|City>", ["{PLACE}", "{CITY}", "{PLACE}"]),
    (
        "<Location|Geographic origin|Source|Locality>",
        [
            "{PLACE}, {COUNTRY}", "{COUNTRY}, {PROVINCE}", "{PROVINCE} ({DISTRICT})",
            "{TOWN}, {CODE}", "{COUNTRY}: {PLACE}", "{COUNTRY} ({PLACE})", "{VILLAGE}, {PROVINCE}",
            "{DISTRICT} Co., {CODE}", "{PLACE}/{COUNTRY}", "{STATE}, {USA}",
        ],
    ),
]  # fmt: skip
_OTHER_COLUMNS = [
    ("<Strain|Isolate|Virus|Name>", ["{strain}", "{id}", "{id}", "{virus}"]),
    ("<Accession no.|GenBank|Accession number>", ["{accession}"]),
    ("<Year|Date|Collection date>", ["{year}", "<Jan|Mar|May|Jul|Oct> {year}", "{n}/{d}/{year}"]),
    ("<Host|Source|Species>", ["{host}"]),
    ("<No. tested|Cases|Positive (%)|Identity>", ["{n}", "{n} ({pct})", "{pct}", "{n}/{n}"]),
    ("<Genotype|Lineage|Subtype|Result>", ["<I|II|III|IV>", "H{d}N{d}", "<+|–|ND|NA>", "<M|F>"]),
    ("<Reference|Ref.>", ["<{surname} et al., {year}|{surname} ({year})|This study>", "[{n}]"]),
]


def generate_text(rng: random.Random) -> AnnotatedText:
    template = _table(rng) if rng.random() < 0.25 else rng.choice(_templates())
    text, mentions = "", []
    for i, part in enumerate(_fill(template, rng).replace(_CLOSE, _OPEN).split(_OPEN)):
        if i % 2:
            mentions.append(Mention(len(text), len(text) + len(part)))
        text += part
    return AnnotatedText(text, tuple(mentions))


@cache
def _templates() -> list[str]:
    lines = Path(__file__).with_name("templates.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _table(rng: random.Random) -> str:
    columns = rng.sample(_OTHER_COLUMNS, rng.randint(1, 4))
    columns += rng.sample(_PLACE_COLUMNS, rng.choice((0, 1, 1, 1, 1, 2)))
    rng.shuffle(columns)
    between = rng.choice([" ", " ", " ", " ", "  ", "\t", "\t", "\n", "\n\n", ", ", " | ", " | "])
    row = between.join(rng.choice(cells) for _, cells in columns)
    header = [between.join(heading for heading, _ in columns)] if rng.random() < 0.4 else []
    return "\n".join(header + [row] * rng.randint(2, 7))


def _fill(template: str, rng: random.Random) -> str:
    chosen = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), template)
    return _SLOT.sub(lambda match: _fill_slot(match[1], rng), chosen)


def _fill_slot(slot: str, rng: random.Random) -> str:
    if slot == "LIST":
        item = "{" + rng.choice([*ANY_PLACE, "country", "place"]).upper() + "}"
        last = rng.choice([" and ", ", and ", ", "]) + item
        return _fill(", ".join([item] * rng.randint(1, 7)) + last, rng)
    if slot.isupper():
        return _OPEN + _fill_slot(slot.lower(), rng) + _CLOSE
    if slot in _SLOTS:
        return _fill(_SLOTS[slot], rng)
    if slot in _DRAWN:
        return str(_DRAWN[slot](rng))
    return rng.choice(name_pools()[rng.choice(ANY_PLACE) if slot == "place" else slot])
