import random

import pytest
import spacy

from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.training.augment import add_decoys, swap_names, trim_edges, vary_case, wrap_lines
from spacy_geo.training.convert import read_corpus, take_share, write_docbin
from spacy_geo.training.generated_text import generate_text
from spacy_geo.training.sentences import SentenceReader, crop, split_sentences


def names(gold):
    return [gold.text[mention.start : mention.end] for mention in gold.mentions]


def test_brat_offsets_count_line_ends_and_zones_pair_by_their_ends(tmp_path):
    text = "\ufeffA. Author, Oslo\r\nIn Carol\r\nStream \ud83d and Peru"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8", "surrogatepass"))
    (tmp_path / "a.ann").write_text(
        "T1\tProtein 1 3\tA.\nT2\tProtein 0 16\tOslo\n"
        "T3\tLocation 21 26;28 34\tCarol\nStream\n"
        "#9\tAnnotatorNotes T3\t<geoID> 42 </geoID> <latlng>41.9 , -88.1\n"
        "T4\tLocation 41 45\tPeru\n#4\tAnnotatorNotes T4\t<geoID>NA</geoID>\n"
    )
    (gold,) = read_corpus(tmp_path)
    assert (names(gold), gold.unannotated) == (["Carol\r\nStream", "Peru"], ((1, 16),))
    assert [(m.geonameid, m.point) for m in gold.mentions] == [(42, (41.9, -88.1)), (None, None)]
    write_docbin([gold], tmp_path / "out" / "a.spacy")
    assert read_corpus(tmp_path / "out") == [gold]


def test_conll_reads_both_tag_schemes_and_names_a_bad_line(tmp_path):
    path = tmp_path / "eng.train"
    path.write_text(
        "-DOCSTART- O\n\nAnn I-PER\n\tO\nNew I-LOC\nYork I-LOC\nOhio B-LOC\n. O\n \nHi O\n"
    )
    first, second = read_corpus(path)
    assert (first.text, names(first), names(second)) == (
        "Ann New York Ohio.",
        ["New York", "Ohio"],
        [],
    )
    path.write_text("Ann I-PER\nflew\n")
    with pytest.raises(ValueError, match=r"eng\.train, line 2"):
        read_corpus(path)


@pytest.mark.parametrize("name", ["lgl/lgl.xml", "geowebnews/GWN.xml", "ecohealth-anc/docs"])
def test_resolved_corpora_give_names_with_their_ids(root, gazetteer, name):
    for gold in read_corpus(root / "assets/demo" / name):
        assert names(gold) == [gazetteer.get(m.geonameid).name for m in gold.mentions] != []


def test_gold_offsets_survive_a_coarse_tokenizer(annotate):
    gold = annotate("in the [US](Herring et al.)")
    assert AnnotatedText.from_doc(gold.to_doc(spacy.blank("en"))) == gold


def test_shares_split_a_corpus_whatever_its_order():
    texts = [AnnotatedText("", (), id=str(i)) for i in range(32)]
    train, dev = take_share(texts, 0, 0.53), take_share(texts[::-1], 0.53, 1)
    assert (len(train), len(dev), len({*train, *dev})) == (17, 15, 32)


def test_sentences_never_cut_a_name_and_skip_unannotated_zones():
    text = "Header line. We saw Wash. Park today. It rained."
    gold = AnnotatedText(text, (Mention(20, 30),), ((0, 12),))
    found = [(sentence.text, names(sentence)) for sentence in split_sentences(gold)]
    assert found == [("We saw Wash. Park today.", ["Wash. Park"]), ("It rained.", [])]


def test_each_epoch_draws_other_negatives(annotate, tmp_path):
    gold = annotate("Cases in [Chile]. " + " ".join(f"Gene X{i} was read." for i in range(40)))
    write_docbin([gold], tmp_path / "a.spacy")
    read, nlp = SentenceReader(str(tmp_path / "a.spacy")), spacy.blank("en")
    first, second = ({example.text for example in read(nlp)} for _ in range(2))
    assert first != second and "Cases in Chile." in first & second


def test_cropping_keeps_the_names_and_some_words_on_either_side(annotate):
    filler, rng = "and so on " * 10, random.Random(0)
    for _ in range(20):
        cropped = crop(annotate(f"{filler}[Lima] or [New York] {filler}"), rng)
        assert names(cropped) == ["Lima", "New York"]
        assert all(4 <= len(side.split()) <= 10 for side in cropped.text.split("Lima or New York"))
        assert "Qiagen" in crop(annotate(f"{filler}Qiagen {filler}"), rng).text


def test_augmented_sentences_keep_their_labels_right(annotate):
    gold, rng = annotate("From [Lima] to [CA] and [Lima]."), random.Random(0)
    for _ in range(30):
        swapped = swap_names(gold, rng)
        town, code, again = names(swapped)
        assert swapped.text == f"From {town} to {code} and {town}." and town == again
        assert [name.lower() for name in names(vary_case(gold, rng))] == ["lima", "ca", "lima"]


def test_decoys_replace_other_names_and_leave_the_toponyms(annotate):
    gold, rng = annotate("Kits (Labworks, [Hilden]) went to [Khulna] District."), random.Random(0)
    varied = [add_decoys(gold, rng) for _ in range(10)]
    assert all(names(text) == names(gold) and "District" in text.text for text in varied)
    assert any("Labworks" not in text.text for text in varied)


def test_swapping_names_moves_the_unannotated_zones_too():
    gold = AnnotatedText("In Lima. Header", (Mention(3, 7),), ((9, 15),))
    for seed in range(10):
        swapped = swap_names(gold, random.Random(seed))
        assert [swapped.text[start:end] for start, end in swapped.unannotated] == ["Header"]


def test_wrapping_changes_only_spaces(annotate):
    gold = annotate("Sera came from [New York] and from nowhere else. " * 5)
    wrapped = wrap_lines(gold, random.Random(0))
    assert "\n" in wrapped.text and wrapped.text.replace("\n", " ") == gold.text


def test_other_corpora_get_semevals_edges(annotate):
    gold = annotate("[Butte County], [the northern Andes], [#Beira], [North Dakota], [Kansas City]")
    assert names(trim_edges(gold)) == ["Butte", "Andes", "Beira", "North Dakota", "Kansas City"]


def test_generated_text_is_filled_in_and_labels_whole_names():
    rng = random.Random(0)
    texts = [generate_text(rng) for _ in range(2000)]
    assert not any(set("<>{}\x02\x03") & set(gold.text) for gold in texts)
    assert all(name and name == name.strip() for gold in texts for name in names(gold))
    assert 0.5 < sum(bool(gold.mentions) for gold in texts) / len(texts) < 0.9


def test_idrisi_is_read_by_pattern(root):
    (gold,) = read_corpus(root / "assets/demo/idrisi-re/*/*/train.jsonl", "idrisi")
    assert names(gold) == ["Beira"]
