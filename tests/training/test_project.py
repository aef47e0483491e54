"""The real project.yml on the samples, and spaCy's own commands on what it makes."""

import json
import shutil

import pytest
import spacy
from spacy.cli._util import app
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_geo

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(root, tmp_path_factory, tiny_bert, python):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(root / "project.yml", folder)
    for name in ("assets", "configs"):
        shutil.copytree(root / name, folder / name)
    command = ["-m", "spacy", "project", "run", "demo", folder, "--vars.backbone", tiny_bert]
    python(*command, "--vars.demo_steps", 20)
    return folder / "runs/demo", lambda: python(*command, "--vars.demo_steps", 20)


def run_spacy(*args):
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_demo_trains_scores_and_packages_all_three_pipes(demo):
    work, _ = demo
    assert spacy_geo.load(work / "pipeline").pipe_names == list(spacy_geo.PIPES)
    assert spacy_geo.load(work / "pipeline").get_pipe("toponym").cfg["calibration"]
    assert json.loads((work / "scores/lgl-test.json").read_text())["resolution"]["acc"] > 0.5
    assert json.loads((work / "scores/posts.json").read_text())["geolocation"]["posts"] == 3
    meta = json.loads((work / "en_geo-0.1.0/meta.json").read_text())
    assert [name for name in meta["requirements"] if "geo" in name or "transformers" in name] != []
    assert not any("transformers" in name for name in meta["requirements"])


def test_a_second_run_skips_every_step(demo):
    assert demo[1]().count("nothing changed") == 11


def test_spacys_evaluate_apply_and_benchmark_work(demo, tmp_path):
    pipeline, dev = demo[0] / "pipeline", demo[0] / "corpus/semeval/dev.spacy"
    run_spacy("evaluate", pipeline, dev, "--spans-key", "toponyms", "-o", tmp_path / "s.json")
    assert "spans_toponyms_f" in json.loads((tmp_path / "s.json").read_text())
    (tmp_path / "in.jsonl").write_text('{"text": "hello"}\n')
    run_spacy("apply", pipeline, tmp_path / "in.jsonl", tmp_path / "out.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert doc._.candidates
    assert "words/s" in run_spacy("benchmark", "speed", pipeline, dev, "-b", 1, "--batches", 30)


@pytest.mark.parametrize(
    ("name", "corpus"), [("geocode", "lgl/lgl.xml"), ("geolocate", "posts/train")]
)
def test_spacys_debug_data_works(root, name, corpus):
    config = root / f"configs/{name}.cfg"
    data = root / "assets/demo" / corpus
    command = ["debug", "data", config, "--paths.train", data, "--paths.dev", data]
    # It exits with 1 here, since it rightly finds the samples too few to train on.
    output = CliRunner().invoke(app, list(map(str, command)), catch_exceptions=False).output
    assert "Pipeline can be initialized with data" in output and "Summary" in output


@pytest.mark.parametrize("setting", [1, 2, 3])
def test_the_papers_settings_train_from_saved_labels(root, tmp_path, setting):
    posts = root / "assets/demo/posts"
    (tmp_path / "cities.csv").write_text("name,lat,lon\nLondon,51.5,-0.1\nMadrid,40.4,-3.7\n")
    config = root / f"configs/geolocate_paper{setting}.cfg"
    paths = ["--paths.train", posts / "train", "--paths.dev", posts / "dev"]
    run_spacy("init", "labels", config, tmp_path, *paths, "--paths.cities", tmp_path / "cities.csv")
    saved = spacy.util.load_config(config)
    labels = {"@readers": "spacy.read_labels.v1", "path": str(tmp_path / "geolocate.json")}
    saved["initialize"]["components"]["geolocate"]["labels"] = labels
    saved.to_disk(tmp_path / "config.cfg")
    steps = ["--training.max_steps", 2, "--training.eval_frequency", 2]
    run_spacy("train", tmp_path / "config.cfg", "-o", tmp_path, *paths, *steps)
    assert set(spacy.load(tmp_path / "model-last")("hola").cats) == {
        "london-eng-gb",
        "madrid-29-es",
    }
