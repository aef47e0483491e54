"""The commands of project.yml beyond the demo's, run in this process on the samples."""

import pytest
import spacy
from weasel.util import load_project_config

import spacy_geo

pytestmark = pytest.mark.slow


@pytest.fixture
def tagger(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec")
    nlp.add_pipe("tagger").add_label("NN")
    nlp.initialize()
    nlp.to_disk(tmp_path / "tagger")
    return str(tmp_path / "tagger")


@pytest.fixture
def run_commands(root, tmp_path, tiny_bert, tagger, run_line, monkeypatch):
    monkeypatch.chdir(root)
    steps = "--training.max_steps 3 --training.eval_frequency 3"
    settings = {"work": str(tmp_path), "data": "assets/demo", "build": "none", "overrides": steps}
    settings |= {"backbone": tiny_bert, "teacher_backbone": tiny_bert, "tagger": tagger}
    project = load_project_config(root, overrides={f"vars.{k}": v for k, v in settings.items()})
    scripts = {command["name"]: command["script"] for command in project["commands"]}

    def run(*names):
        for line in (line for name in names for line in scripts[name]):
            run_line(line)

    return run


def test_the_teacher_is_scored_and_packaged(run_commands, tmp_path):
    run_commands("convert", "train-teacher", "package-teacher")
    (package,) = tmp_path.glob("en_geo_teacher-*/en_geo_teacher/en_geo_teacher-*")
    assert spacy_geo.load(package).pipe_names == ["toponym", "geocode"]
    assert "toponym_strict_micro_f" in (tmp_path / "teacher/scores.json").read_text()


def test_every_row_of_table_2_trains_and_pruned_weights_stay_zero(run_commands, tmp_path):
    from spacy_geo.ml.backbone import hugging_face_objects

    run_commands("convert", "table2-features", "table2-conll")
    rows = tmp_path / "table2/minilm"
    assert len(list(rows.glob("*/model-last"))) == 9
    for row, share in [("conll-orthography", 0), ("pruned-10", 0.1), ("pruned-20", 0.2)]:
        model = spacy_geo.load(rows / row / "model-last").get_pipe("toponym").model
        layer = hugging_face_objects(model.get_ref("backbone")).transformer.encoder.layer[0]
        zeros = (layer.intermediate.dense.weight == 0).float().mean().item()
        assert zeros == pytest.approx(share, abs=0.002)
