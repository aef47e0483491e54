"""Building the lexicon from the default gazetteer and the training posts."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.spatial import KDTree

from ..cities import CitySet
from ..gazetteer.default import open_default
from ..gazetteer.post_names import list_post_names
from ..gazetteer.records import Match
from ..geodesy import EARTH_RADIUS_KM, chord_to_km
from .lexicon import NOT_A_NAME, Lexicon, is_local
from .post_words import KEY_BITS, PostWords, name_keys, scramble

_AREA_BITS = 63 - KEY_BITS  # a pair of key and area is one integer
_AREA_MASK = 2**_AREA_BITS - 1
_NEAR_KM = 150.0
_MAX_TOWN_KM = 400.0  # from the nearest city. A list of one country's cities skips the rest
_MAX_AREAS_PER_NAME = 12
# A name that this many authors used, hardly ever there, is an ordinary word.
_COMMON_WORD, _HARDLY_EVER = 40, 0.01


class LexiconBuilder:
    def __init__(self, cities: CitySet) -> None:
        self._cities = cities
        self._names = _read_names(cities)
        self._name_keys = np.unique(self._names["pair"] >> _AREA_BITS)
        self._uses = [(np.zeros(0, np.uint64), np.zeros(0, int), np.zeros(0, np.int32))]

    def add(self, words: PostWords, authors: Any, sources: Any) -> None:
        """Count the passages that have a `counted_in`. Each has an author's hash and a source."""
        phrases = words.phrases()
        city = np.array([passage.counted_in for passage in words.passages])
        is_name = _positions(self._name_keys, phrases.keys) >= 0
        phrases = phrases.take(
            (city[words.owners[phrases.first]] >= 0) & (is_name | ~phrases.is_part)
        )
        owners = words.owners[phrases.first]
        pairs = phrases.keys << _AREA_BITS | city[owners]
        self._uses.append(
            (
                scramble(pairs.astype(np.uint64)) + authors[owners],
                pairs,
                sources[owners].astype(np.int32),
            )
        )

    def build(self, source_priors: Any, prior: Any) -> Lexicon:
        """The priors are the cities' probabilities: in each source, and the natural ones."""
        votes, pairs, sources = map(np.concatenate, zip(*self._uses, strict=True))
        once = np.unique(votes, return_index=True)[1]  # an author counts once in a city
        pairs, sources = pairs[once], sources[once]
        order = np.argsort(pairs)
        members = _members(self._cities)
        rows = self._count(pairs[order], sources[order], source_priors @ members.T)
        is_name = rows["match"] != NOT_A_NAME
        is_word = (rows["total"] >= _COMMON_WORD) & (rows["here"] < _HARDLY_EVER * rows["total"])
        is_word &= rows["area"] < len(prior)  # "IN" and "OR" do settle which town is meant
        kept = is_name & ~is_word | is_local(rows["here"], rows["total"], rows["expected"])
        lexicon = Lexicon()
        lexicon.rows = {name: column[kept] for name, column in rows.items()}
        lexicon.areas = {
            "areas_of": self._cities.areas_of,
            "log_prior": np.log(members @ prior + 1e-9).astype("f"),
        }
        lexicon.set_reach(vstack([members, _neighbours(self._cities)], "csr", "f"))
        return lexicon

    def _count(self, uses: Any, sources: Any, area_priors: Any) -> dict[str, Any]:
        """Rows for the names and for the pairs that occur twice. `uses` are sorted pairs."""
        pairs = np.union1d(self._names["pair"], uses[1:][uses[1:] == uses[:-1]])
        keys, areas = pairs >> _AREA_BITS, pairs & _AREA_MASK
        known, key_of = np.unique(keys, return_inverse=True)
        used = _positions(known, uses >> _AREA_BITS)
        uses, sources, used = uses[used >= 0], sources[used >= 0], used[used >= 0]
        here, expected = np.zeros(len(pairs), np.int32), np.zeros(len(pairs))
        for level in self._cities.areas_of[uses & _AREA_MASK].T:
            found = _positions(pairs, uses & ~_AREA_MASK | level & _AREA_MASK)
            here += np.bincount(found[found >= 0], minlength=len(pairs))
        for source, shares in enumerate(area_priors):
            expected += (
                np.bincount(used[sources == source], minlength=len(known))[key_of] * shares[areas]
            )
        rows = {
            "key": keys,
            "area": areas.astype(np.int32),
            "here": here,
            "total": np.bincount(used, minlength=len(known))[key_of].astype(np.int32),
            "expected": expected.clip(max=6e4).astype(np.float16),
        }
        named = np.searchsorted(pairs, self._names["pair"])
        for name, missing in (("match", NOT_A_NAME), ("prominence", 0), ("km", 0)):
            rows[name] = np.full(len(pairs), missing, self._names[name].dtype)
            rows[name][named] = self._names[name]
        return rows


def _positions(known: Any, values: Any) -> Any:
    """Where each value is in a sorted array, or -1."""
    found = np.searchsorted(known, values)
    return np.where(np.append(known, -1)[found] == values, found, -1)


def _read_names(cities: CitySet) -> dict[str, Any]:
    """For each name, its most prominent place in each of a few areas."""
    names = list_post_names(open_default(), cities.country_codes)
    areas, km = (
        a[:, 0] for a in cities.neighbours([n.lat for n in names], [n.lon for n in names], 1)
    )
    areas[km > _MAX_TOWN_KM] = -1
    for i, name in enumerate(names):
        if name.area in cities.area_numbers:
            areas[i], km[i] = cities.area_numbers[name.area], 0
    match = np.array([name.match for name in names], np.int8)
    prominence = np.array([name.prominence for name in names])
    keys = name_keys([name.key for name in names])
    order = np.lexsort((1.5 * (match == Match.ALIAS) - prominence, keys))
    order = order[areas[order] >= 0]
    pairs = keys << _AREA_BITS | areas
    order = order[np.sort(np.unique(pairs[order], return_index=True)[1])]
    ranks = np.arange(len(order)) - np.searchsorted(keys[order], keys[order])
    order = order[ranks < _MAX_AREAS_PER_NAME]
    return {
        "pair": pairs[order],
        "match": match[order],
        "prominence": np.rint(prominence[order] * 10).astype(np.uint8),
        "km": km[order].clip(max=255).astype(np.uint8),
    }


def _members(cities: CitySet) -> csr_array:
    """(areas, cities) ones."""
    count = len(cities.cities)
    city, level = np.nonzero(cities.areas_of[:count] >= 0)
    entries = np.ones(len(city)), (cities.areas_of[city, level], city)
    return csr_array(entries, (len(cities.areas_of), count))


def _neighbours(cities: CitySet) -> csr_array:
    """(cities, cities) weights that fall from one to zero with distance."""
    tree = KDTree(cities.points)
    near = tree.sparse_distance_matrix(tree, _NEAR_KM / EARTH_RADIUS_KM, output_type="ndarray")
    weights = np.round(1 - chord_to_km(near["v"]) / _NEAR_KM, 2)
    return csr_array((weights, (near["i"], near["j"])), (tree.n, tree.n))
