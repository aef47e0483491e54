import pytest

from spacy_geo.readers.article import Block, build_article
from spacy_geo.readers.mentions import describe_mentions, rank_places
from spacy_geo.readers.record import Columns, Record
from spacy_geo.readers.suppliers import mark_suppliers


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("RNA was extracted with a kit (Qiagen, [Hilden], [Germany]).", "11"),
        ("Sera from [Kano] were read on a photometer (Lumetra,\n[Graz], [Austria]).", "011"),
        ("We ran Stata 14 software ([College Station], [TX], [USA]).", "111"),
        ("Wells were coated ([Corning], [Oakville], [Canada]).", "111"),
        ("Agar was purchased from Gelwerk, [Ulm], [Germany], and used in [Mali].", "110"),
        ("Dyes came from Tinctura Ltd. ([Leeds], [UK]) and dogs from [Tete].", "110"),
        ("Bats were netted at two sites ([Hilden], [Germany]).", "00"),
        ("Ticks were collected from cattle (Ol Pejeta, [Kenya]).", "0"),
        ("We tested sera at Mulago Hospital ([Kampala], [Uganda]) using a kit.", "00"),
        ("Hens were purchased from markets ([Hanoi], [Vietnam]).", "00"),
        ("Using PCR, we found it in [Davis] ([California], [USA]).", "000"),
        ("Counts rose with the assay ([Peru], n = 4; [Chile], n = 9).", "00"),
    ],
)
def test_suppliers_are_told_from_sites(annotate, marked, expected):
    gold = annotate(marked)
    marks = mark_suppliers(gold.text, [(m.start, m.end) for m in gold.mentions])
    assert "".join(str(int(mark)) for mark in marks) == expected


def test_an_article_is_about_its_sites_and_not_its_suppliers(nlp):
    kits = "RNA was extracted with a kit (Qiagen, Hilden, Germany). " * 6
    table = "Table 1. Dogs.\n\nSite | Note\nArusha | Sick. Died\nMwanza | Well"
    blocks = [
        Block("Title", "Rabies in Tanzania"),
        Block("Introduction", "It is old. It is known in India."),
        Block("Methods > Sites", f"Dogs were sampled in Arusha. {kits}"),
        Block("Results > Table 1", table, (("Site", "Note"),)),
        Block("Acknowledgements", "We thank friends in Norway."),
    ]
    record = build_article("a", {}, blocks, Columns(), "a")
    doc = nlp(record.text)
    spans, mentions = doc.spans["toponyms"], describe_mentions(record, doc)
    found = [
        (span.text, m.section, record.text[m.sentence_start : m.sentence_end])
        for span, m in zip(spans, mentions, strict=True)
    ]
    assert ("India", "Introduction", "It is known in India.") in found
    assert ("Arusha", "Results > Table 1", "Arusha | Sick. Died") in found
    main = rank_places(spans, mentions)
    assert (main[0].place.name, main[1].count, main[-1].place.name) == ("Tanzania", 2, "India")
    assert {entry.place.country for entry in main} == {"TZ", "IN"}
    assert sum(entry.score for entry in main) == pytest.approx(1)


def test_an_endless_sentence_is_cut_between_words(nlp):
    text = "and more " * 200 + "cases were seen in Tanzania " + "and more " * 200
    (mention,) = describe_mentions(Record("a", text), nlp(text))
    sentence = text[mention.sentence_start : mention.sentence_end]
    assert mention.section is None and 500 < len(sentence) < 620
    assert {sentence.split()[0], sentence.split()[-1]} <= {"and", "more"}
