"""From a batch of Records, through a pipeline, to Results."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..readers.mentions import describe_mentions, rank_places
from ..readers.record import Record
from ..writers.result import Result, plain_place, plain_score

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


def annotate(nlp: "Language", records: Sequence[Record]) -> "Iterator[tuple[Record, Doc]]":
    """Each record with its Doc, which has been through the pipeline."""

    def make_doc(record: Record) -> "Doc":
        doc = nlp.make_doc(record.text)
        if record.profile:
            doc._.profile_location = record.profile
        return doc

    return zip(records, nlp.pipe(map(make_doc, records)), strict=True)


def find_places(nlp: "Language", records: Sequence[Record]) -> list[Result]:
    spans_key = nlp.get_pipe_config("toponym")["spans_key"]
    return [places_result(record, doc, spans_key) for record, doc in annotate(nlp, records)]


def places_result(record: Record, doc: "Doc", spans_key: str) -> Result:
    spans = doc.spans.get(spans_key, ())
    mentions = describe_mentions(record, doc, spans_key)
    toponyms = [
        {
            "text": span.text,
            "start": span.start_char,
            "end": span.end_char,
            "score": plain_score(span._.toponym_score),
            "place": plain_place(span._.place),
            "place_score": plain_score(span._.place_score),
            "supplier": mention.is_supplier,
            "section": mention.section,
            "sentence": record.text[mention.sentence_start : mention.sentence_end],
        }
        for span, mention in zip(spans, mentions, strict=True)
    ]
    main_places = [
        {"place": plain_place(main.place), "score": plain_score(main.score), "count": main.count}
        for main in rank_places(spans, mentions)
    ]
    fields = {"toponyms": toponyms, "main_places": main_places}
    return Result(record.id, fields, record.kept, record.ids, record.text)
