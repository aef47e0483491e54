"""Gold toponyms on character offsets, and how a reference Doc holds them."""

from dataclasses import dataclass
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span

from .extensions import TOPONYMS, UNANNOTATED

PLACE_LABELS = ("LOC", "GPE")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    geonameid: int | None = None
    point: tuple[float, float] | None = None


@dataclass(frozen=True)
class AnnotatedText:
    """A text, its toponyms in order, and the (start, end) zones that nobody labelled."""

    text: str
    mentions: tuple[Mention, ...]
    unannotated: tuple[tuple[int, int], ...] = ()
    id: str = ""

    @property
    def offsets(self) -> list[tuple[int, int]]:
        return [(mention.start, mention.end) for mention in self.mentions]

    def to_doc(self, nlp: Language, spans_key: str = TOPONYMS) -> Doc:
        """Build a reference Doc. Tokens are split where needed, so gold offsets stay exact."""
        doc = nlp.make_doc(self.text)
        offsets = [*self.offsets, *self.unannotated]
        if any(doc.char_span(start, end) is None for start, end in offsets):
            doc = _split_tokens(doc, {edge for pair in offsets for edge in pair})
        spans = []
        for mention in self.mentions:
            span = doc.char_span(mention.start, mention.end, "LOC", str(mention.geonameid or ""))
            if span is None:
                raise ValueError(f"{self.id}: no text at {mention.start}-{mention.end}")
            if mention.point:
                span._.coordinates = mention.point
            spans.append(span)
        doc.spans[spans_key] = spans
        doc.spans[UNANNOTATED] = [s for z in self.unannotated if (s := doc.char_span(*z))]
        if self.id:
            doc.user_data["id"] = self.id
        return doc

    @classmethod
    def from_doc(cls, doc: Doc, spans_key: str = TOPONYMS) -> "AnnotatedText | None":
        """Read the span group or, failing that, LOC and GPE entities. None if it has neither."""
        zones = [(span.start_char, span.end_char) for span in doc.spans.get(UNANNOTATED, ())]
        if spans_key in doc.spans:
            spans = list(doc.spans[spans_key])
        elif doc.has_annotation("ENT_IOB"):
            spans = [ent for ent in doc.ents if ent.label_ in PLACE_LABELS]
            zones += [(t.idx, t.idx + len(t)) for t in doc if not t.ent_iob]
        else:
            return None
        mentions = sorted(map(_to_mention, spans), key=lambda m: (m.start, m.end))
        return cls(doc.text, tuple(mentions), tuple(zones), str(doc.user_data.get("id", "")))


def _to_mention(span: Span) -> Mention:
    point = span._.coordinates
    geonameid = int(span.kb_id_) if span.kb_id_.isdecimal() else None
    return Mention(span.start_char, span.end_char, geonameid, point and (point[0], point[1]))


def _split_tokens(doc: Doc, edges: set[int]) -> Doc:
    text = doc.text
    cuts = sorted({0, len(text), *edges, *(e for t in doc for e in (t.idx, t.idx + len(t)))})
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(cuts):
        if text[start:end] == " " and spaces and not spaces[-1]:
            spaces[-1] = True
        else:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(doc.vocab, words=words, spaces=spaces)
