"""The lexicon's matches in a batch of passages, and the features that say how far to trust each."""

from typing import Any, NamedTuple

import numpy as np

from .lexicon import NOT_A_NAME, Lexicon, is_local
from .post_words import Phrases, PostWords, ranges

FEATURE_COUNT = 49
_MATCHES = 4  # the kinds that a gazetteer stores


class Clues(NamedTuple):
    features: Any  # (clues, FEATURE_COUNT)
    word: Any  # the first of the phrase
    areas: Any  # (clues, 3): the city, province and country that it speaks for, or -1


def find_clues(lexicon: Lexicon, words: PostWords) -> Clues:
    phrases = words.phrases()
    found, which = lexicon.find(phrases.keys)
    rows = {name: column[found] for name, column in lexicon.rows.items()}
    phrases = phrases.take(which)
    _leave_own_out(lexicon, words, phrases, rows)
    is_name = rows["match"] != NOT_A_NAME
    kept = is_name | is_local(rows["here"], rows["total"], rows["expected"]) & ~phrases.is_part
    rows = {name: column[kept] for name, column in rows.items()}
    phrases, which = phrases.take(kept), which[kept]
    areas = lexicon.areas["areas_of"][rows["area"]]
    columns = [
        *_row_features(rows, which, areas),
        lexicon.areas["log_prior"][rows["area"]] / 4 + 2,
        *_phrase_features(words, phrases),
        *_agreement_features(words, phrases, rows, areas),
    ]
    return Clues(np.array(columns, "f").T, phrases.first, areas)


def _leave_own_out(
    lexicon: Lexicon, words: PostWords, phrases: Phrases, rows: dict[str, Any]
) -> None:
    """A training post must not see its own part in the counts, or they would seem always right."""
    city = np.array([p.counted_in for p in words.passages], int)[words.owners[phrases.first]]
    is_counted = city >= 0
    is_here = (lexicon.areas["areas_of"][city] == rows["area"][:, None]).any(axis=1)
    total = (rows["total"] - is_counted).clip(0)
    rows["expected"] = rows["expected"].astype("f") * total / rows["total"].clip(1)
    rows["here"], rows["total"] = (rows["here"] - (is_counted & is_here)).clip(0), total


def _greatest(groups: Any, values: Any, size: int) -> Any:
    greatest = np.zeros(size)
    np.maximum.at(greatest, groups, values.astype(float))
    return greatest


def _row_features(rows: dict[str, Any], phrase: Any, areas: Any) -> list[Any]:
    here, total, expected = rows["here"], rows["total"], rows["expected"]
    prominence = rows["prominence"] / 10
    count = phrase.max(initial=0) + 1
    share = here / (total + 1)
    return [
        *(areas == rows["area"][:, None]).T,
        *(rows["match"] == match for match in range(NOT_A_NAME, _MATCHES)),
        prominence / 3,
        (prominence - _greatest(phrase, prominence, count)[phrase]) / 2,
        np.log(np.bincount(phrase)[phrase]) / 2,
        np.log1p(rows["km"].astype("f")) / 3,
        np.log1p(here) / 2,
        np.log1p(total) / 3,
        np.log((here + 0.2) / (expected + 0.2)) / 2,
        np.log((here + 0.3) / (total + 1)) / 2,
        2 * share,
        2 * _greatest(phrase, share * (areas[:, 0] >= 0), count)[phrase],
        total == 0,
    ]


def _since(words: PostWords, marks: Any) -> Any:
    """For each word, the sum of the marks so far in its passage."""
    sums = np.cumsum(marks)
    return sums - (sums - marks)[words.starts[words.owners]]


def _phrase_features(words: PostWords, phrases: Phrases) -> list[Any]:
    first, last = phrases.first, phrases.last
    owners, count, initials = words.owners[first], len(words.passages), words.initials
    capital = np.array([form[0].isupper() for form in words.forms], bool)
    upper = np.array([form.isupper() for form in words.forms], bool)
    is_at = np.array([word == "at" for word in words.folded], bool)
    # Check-ins read "I'm at VENUE (TOWN, STATE)", "(@ VENUE)" or "@ VENUE".
    venue = is_at & (words.neighbours(initials, -1) == ord("m"))
    venue |= (initials == ord("@")) & np.array([len(form) == 1 for form in words.forms], bool)
    brackets = _since(words, (initials == ord("(")).astype(int) - (initials == ord(")")))
    before, after = words.neighbours(initials, -1)[first], words.neighbours(initials, 1)[last]
    gaps = np.cumsum(words.letters == 0)
    letters = np.bincount(words.owners, words.letters, count)[owners]
    return [
        words.in_profile[first],
        phrases.is_part,
        np.log(phrases.letters) - 1.5,
        phrases.letters <= 2,
        2 * phrases.letters / letters,
        (last - first).clip(max=4) / 2,
        gaps[last] > gaps[first],
        initials[first] > 0x2FF,  # not Latin
        capital[first],
        capital[last],
        upper[first],
        (np.bincount(words.owners, capital, count) / words.lengths.clip(1))[owners] * 2,
        np.bincount(words.owners, capital, count)[owners] == 0,
        words.neighbours(capital, -1)[first],
        words.neighbours(capital, 1)[last],
        _since(words, venue.astype(int))[first] > 0,
        brackets[first] > 0,
        before == ord("#"),
        before == ord(","),
        before == ord("("),
        after == ord(","),
        words.neighbours(words.letters, 1)[last] == 0,
    ]


def _agreement_features(
    words: PostWords, phrases: Phrases, rows: dict[str, Any], areas: Any
) -> list[Any]:
    """Does a longer name cover the phrase, and do the names around it speak of the same area?"""
    first, last = phrases.first, phrases.last
    is_name = (rows["match"] != NOT_A_NAME) & ~phrases.is_part
    covered, owners = ranges(first[is_name], (last - first + 1)[is_name])
    longest = _greatest(covered, phrases.letters[is_name][owners], len(words.forms))
    features = [np.maximum(longest[first], longest[last]) > phrases.letters]
    width = areas.max(initial=0) + 2  # so that -1 is no other word's area
    starting = (first * width + rows["area"])[is_name]
    next_word = last + 1 + (words.neighbours(words.letters, 1)[last] == 0)
    goes_on = np.append(words.owners, [-1, -1])[next_word] == words.owners[last]
    features += [goes_on & np.isin(next_word * width + level, starting) for level in areas.T]
    # "OR" is a state if a town of that state comes before it.
    inside = (next_word[:, None] * width + areas)[is_name & goes_on]
    features.append(np.isin(first * width + rows["area"], inside))
    for level in areas.T[:2]:
        _, group = np.unique(words.owners[first] * width + level, return_inverse=True)
        latest_start = _greatest(group, first * is_name, len(group))[group]
        earliest_end = (
            len(words.forms)
            - _greatest(group, (len(words.forms) - last) * is_name, len(group))[group]
        )
        features.append((level >= 0) & ((latest_start > last) | (earliest_end < first)))
    return features
