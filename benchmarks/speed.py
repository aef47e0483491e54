"""Words per CPU second on a folder of articles, beside a spaCy pipeline's NER in the same run.

python benchmarks/speed.py data/semeval2019-task12/dev [--peer en_core_web_sm]
"""

import argparse
import os
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import spacy

import spacy_geo
from spacy_geo.words import replace_surrogates

WARM_UP = "Cholera was confirmed in Lusaka, Zambia."


def time_steps(nlp: spacy.Language, text: str, seconds: dict[str, float]) -> None:
    value = text
    for name, step in [("tokenizer", nlp.make_doc), *nlp.pipeline]:
        start = time.process_time()
        value = step(value)
        seconds[name] = seconds.get(name, 0.0) + time.process_time() - start


def load_ours(path: str | None, screen: bool = True) -> spacy.Language:
    model = {"@architectures": "spacy_geo.OnnxTimbert.v1", "threads": 1, "screen": screen}
    config = {f"components.toponym.model.{key}": value for key, value in model.items()}
    return spacy_geo.load(path, exclude=["geolocate"], config=config)


def print_speed(ours: spacy.Language, peers: list[spacy.Language], folder: Path) -> None:
    files = sorted(folder.glob("*.txt"))
    texts = [replace_surrogates(f.read_bytes().decode("utf-8", "surrogatepass")) for f in files]
    seconds: dict[spacy.Language, dict[str, float]] = {nlp: {} for nlp in [ours, *peers]}
    for nlp in seconds:
        nlp(WARM_UP)
    for text in texts:  # in turns, so that all meet the same load on the machine
        for nlp, steps in seconds.items():
            time_steps(nlp, text, steps)
    totals = {f"{peer.meta['name']}'s NER": sum(seconds[peer].values()) for peer in peers}
    totals["toponym and geocode"] = sum(seconds[ours].values())
    totals["toponym"] = totals["toponym and geocode"] - seconds[ours]["geocode"]
    words, first = sum(len(text.split()) for text in texts), next(iter(totals.values()))
    print(f"| {len(texts)} documents, {words:,} words | words per CPU second | times the first |")
    for name, total in totals.items():
        print(f"| {name} | {words / total:,.0f} | {first / total:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", default="en_core_web_sm", help="a package or a folder")
    parser.add_argument("--model", help="by default, the bundled pipeline")
    parser.add_argument("--no-screen", action="store_true", help="read every word")
    args = parser.parse_args()
    peer = spacy.load(args.peer, enable=["ner"])
    print_speed(load_ours(args.model, screen=not args.no_screen), [peer], args.folder)


if __name__ == "__main__":
    main()
