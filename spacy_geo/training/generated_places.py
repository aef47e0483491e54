"""Texts made up from the gazetteer, to teach `geocode` what the corpora are short of: countries
other than the United States, addresses, and villages that no gazetteer has."""

import random
from collections import defaultdict
from itertools import accumulate

from ..annotations import AnnotatedText, Mention
from ..gazetteer.records import Entry
from ..gazetteer.store import Gazetteer
from .name_pools import bare_name

# Text, or a name with the place that it means.
Part = str | tuple[str, Entry]
_UNKNOWN_RATE = 0.2


def _short(name: str) -> str:
    """Write New York City as "New York". "Mexico" alone would mean the country."""
    return name.removesuffix(" City") if name.count(" ") > 1 else name


class _Urn:
    """Draws places by a power of their population: texts name large ones more often."""

    def __init__(self, entries: list[Entry], power: float, rng: random.Random) -> None:
        self._entries = entries
        self._weights = list(accumulate((entry.population + 500) ** power for entry in entries))
        self._rng = rng

    def draw(self) -> Entry:
        return self._rng.choices(self._entries, cum_weights=self._weights)[0]


class TextGenerator:
    def __init__(self, gazetteer: Gazetteer, rng: random.Random) -> None:
        self._rng = rng
        self._countries = {entry.country: entry for entry in gazetteer.entries("country")}
        self._provinces = {e.admin1_key: e for e in gazetteer.entries("admin1") if e.id > 0}
        towns = [
            town
            for town in gazetteer.entries("city")
            if town.admin1_key in self._provinces and town.country in self._countries
        ]
        districts = [e for e in gazetteer.entries("admin2") if e.admin1_key in self._provinces]
        inside: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
        for entry in towns + districts:
            inside[entry.admin1_key, entry.kind].append(entry)
            inside[entry.country, entry.kind].append(entry)
        self._inside = {key: _Urn(entries, 0.6, rng) for key, entries in inside.items()}
        self._towns = _Urn(towns, 0.7, rng)
        self._famous = _Urn([town for town in towns if town.population > 50_000], 1.0, rng)
        self._villages = _Urn([town for town in towns if town.population < 30_000], 0.0, rng)
        self._any_country = _Urn(list(self._countries.values()), 0.4, rng)
        self._any_province = _Urn(list(self._provinces.values()), 1.0, rng)
        largest = {_short(town.name): town for town in sorted(towns, key=lambda t: t.population)}
        self._overshadowed = [
            (town, city)
            for town in towns
            if (city := largest[_short(town.name)]).population > max(500_000, 20 * town.population)
        ]

    def generate(self) -> AnnotatedText:
        rng = self._rng
        parts: list[Part] = []
        if rng.random() < 0.06:
            # A text about Illinois can still mean the famous Washington.
            town, city = rng.choice(self._overshadowed)
            meant = city if rng.random() < 0.6 else town
            parts += [*self._study(town), "News came from ", self._name(meant), ". "]
        elif rng.random() < 0.75:
            parts += self._study(self._towns.draw())
        while not parts or rng.random() < 0.35:
            parts += rng.choice([self._list, self._supplier, self._aside])()
        text, mentions = "", []
        for part in parts:
            if isinstance(part, str):
                text += part
                continue
            name, entry = part
            start = len(text)
            text += self._misspell(name) if rng.random() < 0.015 else name
            geonameid = entry.id if entry.id > 0 else None
            mentions.append(Mention(start, len(text), geonameid, (entry.lat, entry.lon)))
        return AnnotatedText(text, tuple(mentions))

    def _misspell(self, name: str) -> str:
        i = self._rng.randrange(1, max(2, len(name)))
        return name[:i] + self._rng.choice("aeiou") + name[i + 1 :] if len(name) > 6 else name

    def _study(self, focus: Entry) -> list[Part]:
        """Sites in one province or country, which the text may name."""
        rng = self._rng
        area = rng.choice([focus.admin1_key, focus.admin1_key, focus.country])
        parts: list[Part] = []
        if rng.random() < 0.7:
            parts += ["We worked in ", self._name(self._countries[focus.country]), ". "]
        if area == focus.admin1_key and rng.random() < 0.6:
            suffix = rng.choice(["", "", " Province", " State"])
            parts += ["We visited ", self._name(self._provinces[area]), f"{suffix} twice. "]
        for _ in range(rng.choice([1, 1, 2, 3, 5, 8])):
            kind = "admin2" if rng.random() < 0.2 and (area, "admin2") in self._inside else "city"
            site = self._inside[area, kind].draw()
            name = self._name(site)
            if kind == "city" and rng.random() < _UNKNOWN_RATE:
                name = self._unknown_village(), site._replace(id=-1)
            suffix = rng.choice(
                ["", " District", " County"] if kind == "admin2" else [""] * 9 + [" city"]
            )
            address = self._address(name, suffix) if rng.random() < 0.4 else [name, suffix]
            parts += ["Samples came from ", *address, ". "]
            if rng.random() < 0.2:
                parts += ["Those from ", name, " were positive. "]
        return parts

    def _unknown_village(self) -> str:
        """The name of a village somewhere else, or one that is a letter away from it."""
        name = self._villages.draw().name
        return self._misspell(name) if self._rng.random() < 0.3 else name

    def _name(self, entry: Entry) -> tuple[str, Entry]:
        name = bare_name(entry.name) if entry.kind.startswith("admin") else entry.name
        if entry.kind == "city" and self._rng.random() < 0.5:
            name = _short(name)
        return name or entry.name, entry

    def _address(self, site: tuple[str, Entry], suffix: str = "") -> list[Part]:
        rng = self._rng
        entry = self._provinces[site[1].admin1_key]
        province, country = self._name(entry), self._name(self._countries[entry.country])
        if entry.country in ("US", "CA", "AU", "BR") and entry.admin1_code and rng.random() < 0.6:
            province = entry.admin1_code[3:], entry
        if entry.country in ("US", "GB") and rng.random() < 0.7:
            country = "USA" if entry.country == "US" else "UK", country[1]
        layouts: list[list[Part]] = [
            [site, suffix, ", ", province],
            [site, suffix, ", ", country],
            [site, suffix, ", ", province, ", ", country],
            [site, suffix, " in ", province],
            [site, suffix, " (", country, ")"],
            [country, ": ", site, suffix, ", ", province],
            [country, ": ", province, ", ", site, suffix],
            [country, ": ", site, suffix],
        ]
        return rng.choices(layouts, [4, 4, 3, 1, 1, 1, 1, 1])[0]

    def _list(self) -> list[Part]:
        urn = self._rng.choice([self._any_country, self._any_country, self._famous])
        urns = [urn] if self._rng.random() < 0.75 else [urn, self._any_province, self._any_country]
        parts: list[Part] = ["Cases were seen in "]
        for _ in range(self._rng.randint(1, 7)):
            parts += [self._name(self._rng.choice(urns).draw()), ", "]
        return [*parts, "and elsewhere. "]

    def _supplier(self) -> list[Part]:
        country = self._rng.choice(["US", "US", "US", "GB", "DE", "CA", "JP", "CN", "FR", "AU"])
        return [
            "Kits were bought (",
            *self._address(self._name(self._inside[country, "city"].draw())),
            "). ",
        ]

    def _aside(self) -> list[Part]:
        urn = self._rng.choice([self._any_country, self._famous, self._famous, self._towns])
        return ["A traveller came from ", self._name(urn.draw()), ". "]
