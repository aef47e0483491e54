"""The commands of project.yml for the paper's Table 2, run in this process on the samples."""

import shlex

import pytest
import spacy
from spacy.cli._util import app
from typer.testing import CliRunner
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


def test_every_row_trains_and_pruned_weights_stay_zero(
    root, tmp_path, tiny_bert, tagger, cli, monkeypatch
):
    from spacy_geo.ml.backbone import hugging_face_objects

    monkeypatch.chdir(root)
    for part in ("semeval/train/1", "semeval/dev", "conll/train", "conll/dev"):
        cli("convert", "assets/demo/conll2003/eng.testa", "-o", tmp_path / f"corpus/{part}.spacy")
    steps = "--training.max_steps 3 --training.eval_frequency 3"
    settings = {"work": str(tmp_path), "backbone": tiny_bert, "tagger": tagger, "overrides": steps}
    project = load_project_config(root, overrides={f"vars.{k}": v for k, v in settings.items()})
    commands = [c for c in project["commands"] if c["name"] in ("table2-features", "table2-conll")]
    for line in (line for command in commands for line in command["script"]):
        _, _, program, *args = shlex.split(line)
        if program == "spacy":
            assert CliRunner().invoke(app, args, catch_exceptions=False).exit_code == 0
        else:
            assert cli(*args)[0] == 0
    rows = tmp_path / "table2/minilm"
    assert len(list(rows.glob("*/model-best"))) == 9
    for row, share in [("conll-orthography", 0), ("pruned-10", 0.1), ("pruned-20", 0.2)]:
        model = spacy_geo.load(rows / row / "model-last").get_pipe("toponym").model
        layer = hugging_face_objects(model.get_ref("backbone")).transformer.encoder.layer[0]
        zeros = (layer.intermediate.dense.weight == 0).float().mean().item()
        assert zeros == pytest.approx(share, abs=0.002)
