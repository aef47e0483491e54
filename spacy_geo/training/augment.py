"""Changes to training sentences that keep their labels right."""

import random
import re
from dataclasses import replace
from functools import cache

from ..annotations import AnnotatedText, Mention
from ..gazetteer.default import open_default
from ..gazetteer.names import GENERIC

# Long words only: months, "The" and "River" are the context that a model has to go by.
_CAPITALISED = re.compile(
    r"\b(?!University|Institut|Hospital|\w+(?:ber|ary|day)\b)[A-Z][a-z]{5,}\b"
)
_PLAIN_NAME = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+){0,3}")


def vary_case(sentence: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Write the sentence in lower case, as posts do, or its names in capitals, as tables do."""
    text = sentence.text.lower() if rng.random() < 0.8 else sentence.text
    if text == sentence.text or rng.random() < 0.2:
        for mention in rng.sample(sentence.mentions, (len(sentence.mentions) + 1) // 2):
            name = text[mention.start : mention.end]
            text = text[: mention.start] + name.upper() + text[mention.end :]
    # A few letters, such as ß, change their length with their case.
    return replace(sentence, text=text) if len(text) == len(sentence.text) else sentence


def swap_names(sentence: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Put names from all over the world for the sentence's own, so that context has to decide."""
    if sentence.unannotated:
        return sentence
    pools, codes = _name_pools()
    text, position = "", 0
    mentions = []
    swapped: dict[str, str] = {}
    for mention in sentence.mentions:
        if mention.start < position:
            return sentence
        name = sentence.text[mention.start : mention.end]
        if name not in swapped:
            pool = codes if len(name) == 2 and name.isupper() else rng.choice(pools)
            swapped[name] = rng.choice(pool) if rng.random() < 0.8 else name
        text += sentence.text[position : mention.start]
        mentions.append(Mention(len(text), len(text) + len(swapped[name])))
        text += swapped[name]
        position = mention.end
    return AnnotatedText(text + sentence.text[position:], tuple(mentions))


def add_decoys(sentence: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Put made-up names for capitalised words that are no places, such as people and suppliers.
    With swapped toponyms alone, a model learns that every unknown name is a place."""
    if sentence.unannotated:
        return sentence
    text, mentions = sentence.text, sentence.mentions
    for match in reversed(list(_CAPITALISED.finditer(text, 1))):
        start, end = match.span()
        if rng.random() < 0.5 and all(end + 1 < m.start or m.end + 1 < start for m in mentions):
            decoy = rng.choice(_name_pools()[0][-1]).split()[0]
            shift = len(decoy) - (end - start)
            text = text[:start] + decoy + text[end:]
            mentions = tuple(
                Mention(m.start + shift, m.end + shift) if m.start > start else m for m in mentions
            )
    return AnnotatedText(text, mentions)


@cache
def _name_pools() -> tuple[list[list[str]], list[str]]:
    """Names by kind, and state codes."""
    gazetteer = open_default()
    provinces, towns = gazetteer.entries("admin1"), gazetteer.entries("city")
    countries = gazetteer.entries("country")
    areas = [*countries, *gazetteer.entries("region"), *gazetteer.entries("feature")]
    pools = [
        [entry.name.removeprefix("The ") for entry in areas],
        [bare_name(entry.name) for entry in provinces],
        [bare_name(entry.name) for entry in gazetteer.entries("admin2")],
        [entry.name for entry in towns if entry.population >= 100_000],
        [entry.name for entry in towns],
        # Most real villages are not in the gazetteer, so some names must come without its flag.
        [a.name[:3] + b.name[2:] for a, b in zip(towns[::7], towns[3::7], strict=False)],
    ]
    codes = [e.admin1_code[3:] for e in provinces if e.admin1_code and e.country in ("US", "CA")]
    return [[name for name in pool if _PLAIN_NAME.fullmatch(name)] for pool in pools], codes


def bare_name(name: str) -> str:
    """SemEval's spans leave out "Province" and "County"."""
    words = name.split()
    if len(words) > 1 and words[-1].lower() in GENERIC:
        return " ".join(words[:-1])
    return "" if words[0].lower() in GENERIC else name
