import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from spacy.util import registry

import spacy_geo

HIDE_TRAIN_EXTRA = """
import importlib.metadata, sys
sys.modules.update(torch=None, transformers=None, spacy_transformers=None, onnx=None)
every = importlib.metadata.distributions
importlib.metadata.distributions = lambda **kw: [
    d for d in every(**kw) if d.name.replace("_", "-") != "spacy-transformers"
]
"""


def test_pipes_work_with_no_import_of_ours_and_no_torch(python, tmp_path):
    script = """
import spacy
nlp = spacy.blank("en")
assert not {"onnxruntime", "spacy_geo.pipeline"} & set(sys.modules)
for name in ("toponym", "geocode", "geolocate"):
    nlp.add_pipe(name)
doc = nlp("Rabies persists in Tanzania.")
print([span._.place.country for span in doc.spans["toponyms"]], len(doc.cats))
"""
    assert python("-c", HIDE_TRAIN_EXTRA + script, cwd=tmp_path).strip() == "['TZ'] 5"


def test_every_entry_point_leads_to_its_registered_name():
    points = [p for p in distribution("spacy-geo").entry_points if p.name.startswith("spacy_geo.")]
    assert points
    for point in points:
        function = point.load()
        assert getattr(registry, point.group.removeprefix("spacy_")).get(point.name) is function


def test_every_registered_name_has_an_entry_point():
    source = "".join(p.read_text("utf-8") for p in Path(spacy_geo.__file__).parent.rglob("*.py"))
    registered = set(re.findall(r'@registry\.\w+\("(.+?)"\)', source))
    assert registered <= {point.name for point in distribution("spacy-geo").entry_points}


def test_bundled_weights_are_within_their_limits_and_have_cards():
    weights = Path(spacy_geo.__file__).with_name("weights")
    sizes = [path.stat().st_size for path in weights.rglob("*") if path.is_file()]
    assert sum(sizes) <= 80e6 and max(sizes) <= 50e6
    assert all((weights / f"{name}.md").exists() for name in spacy_geo.PIPES)


def test_a_mistyped_pipe_is_named():
    with pytest.raises(ValueError, match="geolocat'"):
        spacy_geo.load(exclude=["geolocat"])


@pytest.mark.parametrize("page", ["README.md", "docs/pipes.md"])
def test_python_examples_print_what_the_docs_say(root, page, capsys):
    text = (root / page).read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", text, re.DOTALL)
    assert len(examples) == text.count("```python") > 0
    for code, output in examples:
        exec(code, {})
        assert capsys.readouterr().out == output


def test_the_readme_command_finds_the_articles_places(root):
    command = re.search(r"^spacy-geo (places .*)$", (root / "README.md").read_text("utf-8"), re.M)
    args = [sys.executable, "-m", "spacy_geo", *command[1].split()]
    done = subprocess.run(args, cwd=root, capture_output=True, check=True)
    assert b'"name": "Ipoh"' in done.stdout and b'"name": "Siliguri"' in done.stdout
