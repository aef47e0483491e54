"""Save tiny pipelines, a gazetteer and a DocBin in today's formats, with what they answer.

python tests/stored/make_samples.py tests/stored/samples-N.zip

Run it when a format gets a new version, or the exported graph new inputs. Never replace an older
archive: it stands for what users have stored.
"""

import json
import shutil
import string
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import spacy
import transformers
from spacy.tokens import DocBin
from spacy.training import Example
from test_samples import TEXT, describe
from thinc.api import Adam, fix_random_seed

import spacy_geo
from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.gazetteer.records import Division, Site
from spacy_geo.gazetteer.writer import write_gazetteer
from spacy_geo.training.cities import read_city_labels
from spacy_geo.training.export import export_toponym
from spacy_geo.training.posts import Post, to_example

GOLD = AnnotatedText(TEXT, (Mention(16, 22), Mention(24, 29)))
POSTS = [Post(TEXT, (-0.1, 34.8), None), Post("ceviche con amigos", (-12.0, -77.0), None)]
BRANCHES = {
    "word_width": 8, "word_heads": 1, "word_depth": 1, "char_width": 4, "char_heads": 1,
    "char_depth": 1, "filter_sizes": [3], "filters": 4, "min_count": 1,
}  # fmt: skip


def save_backbone(folder):
    letters = string.ascii_lowercase
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ",", ".", *letters]
    pieces += [f"##{letter}" for letter in letters]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 128}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces))


def add_geolocate(nlp, architecture):
    model = {"@architectures": f"spacy_geo.{architecture}.v1", **BRANCHES}
    pipe = nlp.add_pipe("geolocate", config={"model": model})
    Path("cities.csv").write_text("name,lat,lon\nKisumu,-0.1,34.75\nLima,-12.04,-77.03\n")
    examples = [to_example(nlp, post) for post in POSTS]
    pipe.initialize(lambda: examples, labels=read_city_labels("cities.csv"))
    optimizer = Adam(0.01)
    for _ in range(10):
        pipe.update(examples, sgd=optimizer)


def save_pipelines(folder):
    save_backbone(Path("backbone"))
    nlp = spacy_geo.load(exclude=spacy_geo.PIPES)
    model = {"@architectures": "spacy_geo.Timbert.v1", "name": "backbone", "transformer_config": {}}
    nlp.add_pipe("toponym", config={"model": model})
    nlp.initialize()
    optimizer = Adam(0.01)
    for _ in range(60):
        nlp.update([Example(nlp.make_doc(TEXT), GOLD.to_doc(nlp))], sgd=optimizer)
    nlp.add_pipe("geocode")
    add_geolocate(nlp, "Geolocator")
    nlp.to_disk(folder / "trainable")
    nlp.remove_pipe("geolocate")
    export_toponym(nlp, ([GOLD], [GOLD]))
    add_geolocate(nlp, "SparseGeolocator")
    nlp.to_disk(folder / "exported")


def save_gazetteer(path):
    point = {"country": "KE", "lat": -0.1, "lon": 34.75, "uncertainty_km": 5.0}
    with write_gazetteer(path, {"sources": {}}) as writer:
        writer.add_divisions([Division("KE.26", "Kisumu County", "KE-17")])
        town = Site(geonameid=2, name="Kisumu", kind="city", admin1_key="KE.26", **point)
        writer.add_sites([Site(geonameid=1, name="Kenya", kind="country", **point), town])


def main(archive):
    fix_random_seed(0)
    folder = Path("samples")
    folder.mkdir()
    save_pipelines(folder)
    save_gazetteer(folder / "gazetteer.sqlite")
    docs = {name: spacy.load(folder / name)(TEXT) for name in ("trainable", "exported")}
    DocBin(docs=[docs["exported"]], store_user_data=True).to_disk(folder / "docs.spacy")
    answers = {name: describe(doc) for name, doc in docs.items()}
    (folder / "answers.json").write_text(json.dumps(answers, indent=1))
    shutil.make_archive(archive.with_suffix(""), "zip", folder)


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        main(target)
