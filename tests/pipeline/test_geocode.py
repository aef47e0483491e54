import pytest
import spacy
from thinc.api import Adam, fix_random_seed

import spacy_geo
from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.training.geocode_examples import with_gold_spans


@pytest.fixture
def resolve(annotate):
    def run(marked, **settings):
        config = {f"components.geocode.{key}": value for key, value in settings.items()}
        nlp = spacy_geo.load(exclude=["toponym", "geolocate"], config=config)
        doc = nlp(annotate(marked).to_doc(nlp))
        return list(doc.spans["toponyms"])

    return run


def countries(spans):
    return [span._.place and span._.place.country for span in spans]


def test_a_bare_name_keeps_the_sense_that_the_document_gave_it(resolve):
    spans = resolve("We sampled in [Paris], [Texas]. Ticks were common around [Paris].")
    assert countries(spans) == ["US", "US", "US"]


def test_neighbours_can_give_one_name_two_senses(resolve):
    spans = resolve("She left [Cambridge], [England], for [Cambridge], [Massachusetts].")
    assert countries(spans) == ["GB", "GB", "US", "US"]


def test_other_places_in_the_document_count(resolve):
    assert countries(resolve("Sites were [Athens] and [Macon] and also [Atlanta]."))[0] == "US"
    assert countries(resolve("Sites were [Athens] and [Patras] and also [Larissa]."))[0] == "GR"


def test_the_words_ask_for_a_kind(resolve):
    spans = resolve("From [Osaka] Prefecture to the city of [Kyoto].")
    assert [span._.place.kind for span in spans] == ["admin1", "city"]


def test_a_generic_word_after_initials_is_no_part_of_the_name(resolve):
    assert countries(resolve("The [U.S.] Department of Labor")) == ["US"]


def test_a_central_district_takes_its_name_from_the_province_beside_it(resolve):
    district, _ = resolve("Dog 7 [Mueang] [Lampang] 2004")
    assert (district._.place.kind, district._.place.admin1) == ("admin2", "Lampang")


def test_a_list_of_countries_is_no_address(resolve):
    assert countries(resolve("Cases rose in [China], [Mexico], [Peru].")) == ["CN", "MX", "PE"]


def test_an_unknown_village_does_not_become_its_namesake(resolve):
    village, _ = resolve("Goats were bled in [Ashfield], [Zambia].")
    assert (village._.place, village._.place_score, village.kb_id_) == (None, None, "")
    assert village._.candidates


def test_countries_can_be_required_or_preferred(resolve):
    assert countries(resolve("[London] and [Nairobi]", countries=["ca"])) == ["CA", None]
    assert countries(resolve("[Perth] and [Nairobi]", prefer_countries=["GB"])) == ["GB", "KE"]
    with pytest.raises(ValueError, match="ISO alpha-2"):
        resolve("[London]", countries=["UK"])


def test_the_threshold_leaves_doubtful_names_their_candidates(resolve):
    (span,) = resolve("[Springfield]", threshold=0.95)
    scores = [score for _, score in span._.candidates]
    assert span._.place is None and scores == sorted(scores, reverse=True) and 0 < sum(scores) <= 1


def test_another_pipes_entities_are_resolved():
    nlp = spacy.blank("en")
    patterns = [
        {"label": "GPE", "pattern": "the Netherlands"},
        {"label": "ORG", "pattern": "Nokia"},
    ]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("geocode", config={"ent_labels": ["GPE", "LOC"]})
    doc = nlp("Nokia sells in the Netherlands.")
    assert [ent.kb_id_ for ent in doc.ents] == ["", "2750405"]


def test_overlapping_spans_of_any_group_stay_in_order():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("geocode", config={"spans_key": "sc"})
    doc = nlp.make_doc("Papua New Guinea and Peru")
    doc.spans["sc"] = [doc[4:5], doc[0:3], doc[3:3], doc[0:3]]
    assert countries(pipe(doc).spans["sc"]) == ["PE", "PG", None, "PG"]


def test_ten_thousand_names_are_all_answered(resolve, gazetteer):
    names = [town.name for town in gazetteer.entries("city", 20_000) if "[" not in town.name]
    spans = resolve(" and ".join(f"[{name}]" for name in names[:10_000]))
    assert sum(bool(span._.candidates) for span in spans) == 10_000


def test_it_overfits_and_saves(tmp_path):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("geocode", config={"model": {"width": 16}})
    gold = AnnotatedText("London", (Mention(0, 6, 6058560),))  # the one in Ontario
    examples = [with_gold_spans(nlp, gold), with_gold_spans(nlp, AnnotatedText("", ()))]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.02)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).evaluate(examples)["geocode_exact_acc"] == 1
