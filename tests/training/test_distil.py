import pytest

import spacy_geo
from spacy_geo.annotations import AnnotatedText
from spacy_geo.training.convert import read_corpus, write_docbin

pytestmark = pytest.mark.slow


def test_a_student_learns_from_its_teacher_what_no_label_says(
    root, tmp_path, tiny_bert, annotate, cli
):
    from spacy.cli.train import train

    # Only "Laos" is labelled here. The rest lies in a zone that nobody labelled.
    gold = annotate("[Laos] has none; Ticks from Peru.")
    write_docbin([AnnotatedText(gold.text, gold.mentions, ((15, 31),))], tmp_path / "b.spacy")
    rates = {f"corpora.train.{kind}_rate": 0 for kind in ("swap", "decoy", "case", "generated")}

    def settings(corpus, *others):
        paths = {f"paths.{name}": str(tmp_path / corpus) for name in ("train", "dev", *others)}
        return {
            **rates,
            **paths,
            "paths.backbone": tiny_bert,
            "training.max_steps": 150,
            "training.eval_frequency": 150,
            "training.optimizer.learn_rate.initial_rate": 0.005,
            "training.optimizer.learn_rate.warmup_steps": 5,
        }

    write_docbin([annotate("[Laos] has none; Ticks from [Peru].")], tmp_path / "a.spacy")
    overrides = settings("a.spacy", "general")
    train(root / "configs/toponym_teacher.cfg", tmp_path, overrides=overrides)
    teacher = tmp_path / "model-last"

    assert (
        cli("label", tmp_path / "b.spacy", "--model", teacher, "-o", tmp_path / "c.spacy")[0] == 0
    )
    assert read_corpus(tmp_path / "c.spacy")[0].offsets == [(0, 4), (26, 30)]

    options = settings("b.spacy", "general", "labelled")
    args = [part for key, value in options.items() for part in (f"--{key}", value)]
    config = root / "configs/toponym_student.cfg"
    code, _, err = cli("distil", config, "--teacher", teacher, "-o", tmp_path / "student", *args)
    assert code == 0 and "step 150: dev F1 100.0" in err
    doc = spacy_geo.load(tmp_path / "student")(gold.text)
    assert [span.text for span in doc.spans["toponyms"]] == ["Laos", "Peru"]
