import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from thinc.api import NumpyOps

from spacy_geo.training.convert import write_docbin

pytest.importorskip("spacy_transformers", reason="needs the train extra")


@pytest.mark.slow
def test_the_bundled_model_can_be_restored_fine_tuned_and_exported(nlp, cli, annotate, tmp_path):
    assert cli("restore", "-o", tmp_path / "start")[0] == 0
    docs = [nlp.make_doc("Bats were netted in Maringá, Brazil, and in the UK.")]
    nlp.get_pipe("toponym").require_weights()
    pipelines = nlp, spacy.load(tmp_path / "start")
    logits = [p.get_pipe("toponym").model.predict(docs)[0].logits for p in pipelines]
    # Only the export rounds its activations, so the two are close and not equal.
    np.testing.assert_allclose(*map(NumpyOps().softmax, logits), atol=0.05)

    gold = annotate("Swabs were taken in [paddock seven] at dawn.")
    assert not nlp(gold.text).ents
    write_docbin([gold], tmp_path / "own.spacy")
    overrides = {f"paths.{name}": str(tmp_path / "own.spacy") for name in ("train", "dev")}
    overrides |= {"training.max_steps": 30, "training.eval_frequency": 30}
    overrides["training.optimizer.learn_rate"] = 0.0002
    train(tmp_path / "start/finetune.cfg", tmp_path / "tuned", overrides=overrides)
    assert cli("export", tmp_path / "tuned/model-best", "-o", tmp_path / "exported")[0] == 0
    doc = spacy.load(tmp_path / "exported")(f"{gold.text} Rabies persists in Tanzania.")
    assert [ent.text for ent in doc.ents] == ["paddock seven", "Tanzania"]
