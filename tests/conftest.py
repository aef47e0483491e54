import json
import shlex
import string
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import spacy_geo
from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.gazetteer.default import open_default

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    return spacy_geo.load()


@pytest.fixture(scope="session")
def gazetteer():
    return open_default()


@pytest.fixture(scope="session")
def annotate():
    """Gold from a text with its toponyms in [brackets]."""

    def parse(marked):
        text, mentions = "", []
        for i, part in enumerate(marked.replace("]", "[").split("[")):
            if i % 2:
                mentions.append(Mention(len(text), len(text) + len(part)))
            text += part
        return AnnotatedText(text, tuple(mentions))

    return parse


@pytest.fixture(scope="session")
def python():
    """Run a fresh interpreter, which must succeed, and return its stdout."""

    def run(*args, **kwargs):
        command = [sys.executable, *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=900, **kwargs)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def cli(monkeypatch, capsysbinary):
    """Run spacy-geo in this process, and return its exit status, stdout and stderr."""
    from spacy_geo.cli.app import main

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["spacy-geo", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = (stream.decode() for stream in capsysbinary.readouterr())
        code = stop.value.code
        return (1, out, err + code) if isinstance(code, str) else (code or 0, out, err)

    return run


@pytest.fixture
def run_line(cli):
    """Run a command line of spacy or spacy-geo in this process. It must succeed."""
    from spacy.cli._util import app
    from typer.testing import CliRunner

    def run(line):
        program, *args = shlex.split(line.removeprefix("python -m "))
        if program == "spacy":
            assert CliRunner().invoke(app, args, catch_exceptions=False).exit_code == 0, line
            return ""
        code, out, err = cli(*args)
        assert code == 0, f"{line}\n{err}"
        return out

    return run


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of an untrained BERT whose word pieces are letters."""
    transformers = pytest.importorskip("transformers", reason="needs the train extra")
    import torch

    folder = tmp_path_factory.mktemp("bert")
    symbols = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *symbols, *string.punctuation]
    pieces += [f"##{symbol}" for symbol in symbols]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    (folder / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 256}))
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=256,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
