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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", default="en_core_web_sm", help="a package or a folder")
    parser.add_argument("--model", help="by default, the bundled pipeline")
    parser.add_argument("--no-screen", action="store_true", help="read every sentence")
    args = parser.parse_args()
    files = sorted(args.folder.glob("*.txt"))
    texts = [replace_surrogates(f.read_bytes().decode("utf-8", "surrogatepass")) for f in files]
    model = {
        "@architectures": "spacy_geo.OnnxTimbert.v1",
        "threads": 1,
        "screen": not args.no_screen,
    }
    config = {f"components.toponym.model.{key}": value for key, value in model.items()}
    ours = spacy_geo.load(args.model, exclude=["geolocate"], config=config)
    peer = spacy.load(args.peer, enable=["ner"])
    ours(WARM_UP)
    peer(WARM_UP)
    our_seconds: dict[str, float] = {}
    peer_seconds: dict[str, float] = {}
    for text in texts:  # in turns, so that both meet the same load on the machine
        time_steps(ours, text, our_seconds)
        time_steps(peer, text, peer_seconds)
    words = sum(len(text.split()) for text in texts)
    peer_total, total = sum(peer_seconds.values()), sum(our_seconds.values())
    print(f"{len(texts)} documents, {words:,} words")
    for name, seconds in [
        ("peer's NER", peer_total),
        ("toponym", total - our_seconds["geocode"]),
        ("toponym and geocode", total),
    ]:
        print(
            f"{name:20} {words / seconds:8,.0f} words/s  {peer_total / seconds:.2f} times the peer"
        )
    print(f"geocode's share of our time: {our_seconds['geocode'] / total:.1%}")


if __name__ == "__main__":
    main()
