import shutil

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_geo
from spacy_geo.annotations import AnnotatedText
from spacy_geo.tokenizer import doc_text
from spacy_geo.training.export import export_toponym

MARKED = ["Ticks from [New York] and [Peru].", "No cases were seen.", "[Laos], [Togo]: two sites"]


def found(doc):
    return [span.text for span in doc.spans["toponyms"]]


def examples_for(nlp, annotate):
    return [Example(nlp.make_doc(gold.text), gold.to_doc(nlp)) for gold in map(annotate, MARKED)]


def train(nlp, examples, steps):
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.005)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)


def trainable(tiny_bert, **settings):
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_geo.Timbert.v1", "name": tiny_bert, "transformer_config": {}}
    nlp.add_pipe("toponym", config={"model": {**model, **settings}})
    return nlp


def test_spans_widen_to_another_tokenizers_tokens():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("toponym")
    doc = pipe(Doc(nlp.vocab, words=["Cases", "rose", "in", "(Kenya,Uganda)", "and", "Peru."]))
    assert (found(doc), len(doc)) == (["(Kenya,Uganda)", "Peru."], 6)


@pytest.mark.parametrize("ruler_first", [True, False])
def test_other_entities_keep_their_room(ruler_first):
    nlp = spacy.blank("en")
    nlp.add_pipe("toponym")
    ruler = nlp.add_pipe("entity_ruler", first=ruler_first or None)
    ruler.add_patterns([{"label": "X", "pattern": "Cholera"}, {"label": "GPE", "pattern": "Peru"}])
    doc = nlp("Cholera spread from Peru to Chile.")
    assert found(doc) == ["Peru", "Chile"]
    assert [ent.label_ for ent in doc.ents] == ["X", "GPE" if ruler_first else "LOC", "LOC"]


def test_a_later_ner_may_label_the_other_tokens(nlp):
    doc = nlp("Cholera spread to Chile.")
    assert [token.ent_iob_ for token in doc] == ["", "", "", "B", ""]


def test_a_second_run_takes_back_the_firsts_entities(nlp):
    strict = spacy_geo.load(config={"components.toponym.threshold": 1.0}).get_pipe("toponym")
    assert strict(nlp("Cholera spread to Chile.")).ents == ()


def test_the_first_stage_passes_only_the_words_around_places(nlp):
    pipe = nlp.get_pipe("toponym")
    pipe.require_weights()
    _, encoder, screen = pipe.model.shims[0].start(0)
    filler = "The plates were washed twice. " * 20
    text = encoder.encode(f"{filler}Sera came from Zorvikan, Nepal. {filler}")
    stretches, words = screen.select(text)
    assert stretches.tolist() == [text.sentences[20].tolist()]
    assert {"Zorvikan", "Nepal"} <= {text.words.forms[i] for i in words}
    assert screen.select(encoder.encode(2 * filler))[0].shape == (0, 2)


def test_a_long_documents_text_is_rebuilt_exactly(nlp):
    text = "  Ticks (n=3)\tfrom São Paulo,\r\n\n 東京 😀  and " * 50
    assert doc_text(nlp.make_doc(text)) == doc_text(spacy.blank("en")(text)) == text


def test_frozen_layers_keep_their_weights(tiny_bert, annotate):
    from transformers import AutoModel

    from spacy_geo.ml.backbone import hugging_face_objects

    nlp = trainable(tiny_bert, frozen_layers=1, input_flags=False)
    train(nlp, examples_for(nlp, annotate), 3)
    after = hugging_face_objects(nlp.get_pipe("toponym").model.get_ref("backbone")).transformer
    layers = zip(
        AutoModel.from_pretrained(tiny_bert).encoder.layer, after.encoder.layer, strict=True
    )
    same = [old.output.dense.weight.equal(new.output.dense.weight) for old, new in layers]
    assert same == [True, False]


@pytest.mark.parametrize(("settings", "learns"), [({}, True), ({"head_range": 0.0}, False)])
def test_the_backbone_learns_from_the_first_step(tiny_bert, annotate, settings, learns):
    nlp = trainable(tiny_bert, **settings)
    nlp.initialize()
    nlp.update(examples_for(nlp, annotate), sgd=False)
    assert nlp.get_pipe("toponym").model.get_grad("flags").any() == learns


def test_a_backbone_that_tags_places_needs_no_training_to_find_some(tiny_bert, tmp_path):
    from transformers import AutoModelForTokenClassification

    labels = {"B-PER": 0, "I-LOC": 1, "O": 2, "B-LOC": 3}
    tagger = AutoModelForTokenClassification.from_pretrained(
        tiny_bert, label2id=labels, id2label={row: label for label, row in labels.items()}
    )
    tagger.classifier.bias.data[labels["B-LOC"]] = 10
    shutil.copytree(tiny_bert, tmp_path / "tagger")
    tagger.save_pretrained(tmp_path / "tagger")
    nlp = trainable(str(tmp_path / "tagger"))
    nlp.initialize()
    assert found(nlp("Peru Laos")) == ["Peru", "Laos"]


def test_the_export_refuses_training(nlp):
    with pytest.raises(ValueError, match=r"Timbert\.v1"):
        nlp.get_pipe("toponym").update([])


@pytest.mark.parametrize(
    "settings",
    [
        {"window": 24, "cross_sentence": True},
        {"input_flags": False, "train_pieces": True, "orthography": False},
        {"punctuation": False, "stop_words": False, "one_hot_gain": 10.0},
    ],
)
def test_it_overfits_saves_and_exports(tiny_bert, annotate, tmp_path, settings):
    nlp = trainable(tiny_bert, **settings)
    examples = examples_for(nlp, annotate)
    train(nlp, examples, 60)
    texts = [example.text for example in examples] + ["", " "]
    expected = [["New York", "Peru"], [], ["Laos", "Togo"], [], []]
    nlp.to_disk(tmp_path / "trained")
    from_bytes = trainable(tiny_bert, **settings).from_bytes(nlp.to_bytes())
    exported = spacy.load(tmp_path / "trained")
    export_toponym(exported)
    exported.to_disk(tmp_path / "exported")
    exported = spacy.load(tmp_path / "exported")
    for pipeline in (nlp, spacy.load(tmp_path / "trained"), from_bytes, exported):
        assert [found(doc) for doc in pipeline.pipe(texts)] == expected
    docs = [nlp.make_doc(" ".join(texts))]
    logits = [p.get_pipe("toponym").model.predict(docs)[0].logits for p in (nlp, exported)]
    np.testing.assert_allclose(*logits, atol=0.25)


@pytest.mark.parametrize(
    ("setting", "words"), [("punctuation", "From the US and Peru"), ("stop_words", "US ( Peru )")]
)
def test_the_papers_variants_hide_words_from_the_backbone(tiny_bert, setting, words):
    nlp = trainable(tiny_bert, **{setting: False})
    nlp.initialize()
    text = "From the US (and Peru)"
    (tags,) = nlp.get_pipe("toponym").model.predict([nlp.make_doc(text)])
    assert [text[i:j] for i, j in zip(tags.starts, tags.ends, strict=True)] == words.split()


def test_parts_of_speech_reach_the_head_and_need_a_tagger(tiny_bert):
    nlp = trainable(tiny_bert, part_of_speech=True, one_hot_gain=10.0)

    def tagged(tag):
        return Doc(nlp.vocab, words=["in", "bath"], spaces=[True, False], tags=["IN", tag])

    examples = [
        Example.from_dict(tagged(tag), {"entities": ["O", entity]})
        for tag, entity in [("NNP", "U-LOC"), ("NN", "O")]
    ]
    train(nlp, examples, 60)
    assert [found(nlp(tagged(tag))) for tag in ("NNP", "NN")] == [["bath"], []]
    with pytest.raises(ValueError, match="needs a tagger"):
        nlp("in bath")


def test_unannotated_text_adds_nothing_to_the_loss(tiny_bert):
    nlp = trainable(tiny_bert)
    nlp.initialize()
    zoned = AnnotatedText("Oslo, Norway", (), ((0, 12),)).to_doc(nlp)
    references = [zoned, nlp.make_doc("No gold in Peru"), nlp.make_doc("")]
    assert nlp.update([Example(nlp.make_doc(r.text), r) for r in references]) == {"toponym": 0}


def test_entities_serve_as_gold(tiny_bert):
    nlp = trainable(tiny_bert)
    gold = {"entities": [(0, 3, "PERSON"), (12, 16, "GPE")]}
    train(nlp, [Example.from_dict(nlp.make_doc("Ann flew to Peru"), gold)], 40)
    assert found(nlp("Ann flew to Peru")) == ["Peru"]


@pytest.fixture
def shared_transformer(tiny_bert):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": tiny_bert}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    nlp.add_pipe(
        "tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}}
    )
    nlp.get_pipe("tagger").add_label("X")
    model = {"@architectures": "spacy_geo.TokenTagger.v1", "tok2vec": listener}
    nlp.add_pipe("toponym", config={"model": model})
    return nlp


def test_a_listener_can_be_sourced_replaced_frozen_and_reloaded(
    shared_transformer, annotate, tmp_path
):
    examples = examples_for(shared_transformer, annotate)
    train(shared_transformer, examples, 80)
    assert [found(doc) for doc in shared_transformer.pipe([examples[0].text, ""])] == [
        ["New York", "Peru"],
        [],
    ]
    shared_transformer.replace_listeners("transformer", "toponym", ["model.tok2vec"])
    nlp = spacy.blank("en")
    nlp.add_pipe("toponym", source=shared_transformer)
    nlp.update(examples_for(nlp, annotate), exclude=["toponym"])
    nlp.to_disk(tmp_path)
    assert found(spacy.load(tmp_path)(examples[0].text)) == ["New York", "Peru"]


def test_the_transformer_learns_from_a_batch_with_gold_for_the_other_listener(shared_transformer):
    nlp = shared_transformer
    examples = [Example.from_dict(nlp.make_doc("a b"), {"tags": ["X", "Y"]})]
    nlp.initialize(lambda: examples)
    weights = nlp.get_pipe("transformer").model.transformer.embeddings.LayerNorm.bias
    optimizer = Adam(0.01, L2=0.0)
    for _ in range(3):
        nlp.update(examples, sgd=optimizer)
    assert weights.abs().sum() > 0
