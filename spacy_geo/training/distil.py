"""Distilling by active learning: a student picks the sentences that it doubts, and a teacher labels
those alone. A large teacher would spend most of its time on text that teaches nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from spacy.language import Language

from ..annotations import AnnotatedText, Mention
from .sentences import split_sentences
from .toponym_calibration import score_spans
from .toponym_scorer import is_unannotated

# A span that the student is sure of may still be wrong, so it is worth a little.
_LEAST_DOUBT = 0.02
# Spans that the teacher scores between these are left unannotated.
_UNSURE = 0.25, 0.65


@dataclass(frozen=True)
class _Sentence:
    document: int
    text: str
    doubts: list[tuple[str, float]]  # by name


def shortlist(student: Language, texts: Iterable[str], words: int) -> list[str]:
    """The most doubted sentences, up to `words` in all, joined into one text for each document.

    A name counts for less the more often it occurs, so that the teacher sees many names.
    """
    sentences = [
        sentence for number, text in enumerate(texts) for sentence in _doubt(student, number, text)
    ]
    counts = Counter(name for sentence in sentences for name, _ in sentence.doubts)
    sentences.sort(key=lambda s: -sum(doubt / counts[name] ** 0.5 for name, doubt in s.doubts))
    by_document: dict[int, list[str]] = {}
    for sentence in sentences:
        if (words := words - len(sentence.text.split())) < 0:
            break
        by_document.setdefault(sentence.document, []).append(sentence.text)
    return ["\n\n".join(parts) for _, parts in sorted(by_document.items())]


def _doubt(student: Language, number: int, text: str) -> Iterator[_Sentence]:
    spans = score_spans(student, student.get_pipe("toponym"), text)
    scores = (score for _, _, score in spans)
    mentions = tuple(Mention(start, end) for start, end, _ in spans)
    for part in split_sentences(AnnotatedText(text, mentions)):
        if part.mentions:
            doubts = [
                (part.text[start:end], _LEAST_DOUBT + score * (1 - score))
                for (start, end), score in zip(part.offsets, scores, strict=False)
            ]
            yield _Sentence(number, part.text, doubts)


def label(teacher: Language, gold: AnnotatedText) -> AnnotatedText:
    """Fill in the unannotated zones. Other labels stay as they are."""
    spans = [
        (start, end, score)
        for start, end, score in score_spans(teacher, teacher.get_pipe("toponym"), gold.text)
        if is_unannotated((start, end), gold)
        and not any(start < right and left < end for left, right in gold.offsets)
    ]
    low, high = _UNSURE
    added = [Mention(start, end) for start, end, score in spans if score >= high]
    return replace(
        gold,
        mentions=tuple(sorted([*gold.mentions, *added], key=lambda mention: mention.start)),
        unannotated=tuple((start, end) for start, end, score in spans if low <= score < high),
    )
