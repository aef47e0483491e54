"""Changes to training text that keep its labels right."""

import random
import re
from dataclasses import replace

from ..annotations import AnnotatedText, Mention
from .name_pools import ANY_PLACE, kinds_by_name, name_pools

# Long words only: months, "The" and "River" are the context that a model has to go by.
_CAPITALISED = re.compile(
    r"\b(?!University|Institut|Hospital|Provinc|District|County|Prefecture|Region|Village|Figure"
    r"|\w+(?:ber|ary|day|an|ese|ern)\b)[A-Z][a-z]{5,}\b"
)
_SEMEVAL_CORE = re.compile(
    r"""[#@]?(?:the\s+|(?:north|south|east|west|central)\w*\s+)*(.+?)
    (?:\s+(?i:county|province|district|prefecture|parish|township|governorate)|\s+state)?""",
    re.VERBOSE | re.DOTALL,
)


def trim_edges(gold: AnnotatedText) -> AnnotatedText:
    """Draw another corpus's spans as SemEval does: without "the", "northern" or "County"."""
    cores = (_SEMEVAL_CORE.fullmatch(gold.text, *span) for span in gold.offsets)
    return replace(gold, mentions=tuple(Mention(*core.span(1)) for core in cores if core))


def vary_case(gold: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Write the text in lower case, as posts do, or its names in capitals, as tables do."""
    text = gold.text.lower() if rng.random() < 0.8 else gold.text
    if text == gold.text or rng.random() < 0.2:
        for start, end in rng.sample(gold.offsets, (len(gold.mentions) + 1) // 2):
            text = text[:start] + text[start:end].upper() + text[end:]
    # A few letters, such as ß, change their length with their case.
    return replace(gold, text=text) if len(text) == len(gold.text) else gold


def wrap_lines(gold: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Break the lines as a PDF's columns do."""
    width = rng.randint(35, 100)
    return replace(gold, text=re.sub(rf"(.{{{width}}}\S*) ", "\\1\n", gold.text))


def swap_names(gold: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Put names from all over the world for the text's own, so that context has to decide."""
    swapped: dict[str, str] = {}
    edits = []
    for start, end in gold.offsets:
        if (name := gold.text[start:end]) not in swapped:
            kind = kinds_by_name().get(name)
            if kind != "code" and (kind is None or rng.random() < 0.6):
                kind = rng.choice(ANY_PLACE)
            swapped[name] = rng.choice(name_pools()[kind]) if rng.random() < 0.8 else name
        edits.append((start, end, swapped[name]))
    return _edit(gold, edits)


def add_decoys(gold: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Put made-up names for capitalised words that are no places, such as people and suppliers.
    With swapped toponyms alone, a model learns that every unknown name is a place."""
    taken = [*gold.offsets, *gold.unannotated]
    edits = [
        (*match.span(), rng.choice(name_pools()["village"]).split()[0])
        for match in _CAPITALISED.finditer(gold.text, 1)
        if rng.random() < 0.5
        and all(match.end() + 1 < start or end + 1 < match.start() for start, end in taken)
        and match[0] not in kinds_by_name()  # a name used as an adjective, or one that was missed
    ]
    return _edit(gold, edits)


def _edit(gold: AnnotatedText, edits: list[tuple[int, int, str]]) -> AnnotatedText:
    """Replace ranges, given in order, and move the labels with them."""
    parts: list[str] = []
    position = 0
    for start, end, new in edits:
        if start < position:  # nested names
            return gold
        parts += gold.text[position:start], new
        position = end

    def move(offset: int) -> int:
        return offset + sum(len(new) - (end - start) for start, end, new in edits if end <= offset)

    return AnnotatedText(
        "".join(parts) + gold.text[position:],
        tuple(Mention(move(start), move(end)) for start, end in gold.offsets),
        tuple((move(start), move(end)) for start, end in gold.unannotated),
    )
