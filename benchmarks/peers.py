"""Accuracy on held-out corpora, and speed, beside spaCy's pipelines in the same run.

python benchmarks/peers.py data [--peer en_core_web_sm --peer en_core_web_lg]
"""

import argparse
from dataclasses import replace
from pathlib import Path

from speed import load_ours, print_speed  # first, since it limits the threads

import spacy  # isort: skip
from spacy.training import Example

from spacy_geo.annotations import PLACE_LABELS, AnnotatedText
from spacy_geo.extensions import TOPONYMS
from spacy_geo.training.convert import read_corpus, take_share
from spacy_geo.training.toponym_scorer import score_toponyms


def read_held_out(data: Path) -> dict[str, list[AnnotatedText]]:
    tweets = {
        "Broad Twitter Corpus, test": read_corpus(data / "broad-twitter/btc.test"),
        "W-NUT 2017, test": read_corpus(data / "wnut17/emerging.test.annotated"),
        "IDRISI, dev": read_corpus(data / "idrisi-re/*/*/dev.jsonl", "idrisi"),
    }
    every = [tweet for corpus in tweets.values() for tweet in corpus]
    lower = [replace(t, text=t.text.lower()) for t in every if len(t.text.lower()) == len(t.text)]
    return {
        "SemEval, test": read_corpus(data / "semeval2019-task12/test"),
        "LGL, last quarter": take_share(read_corpus(data / "lgl/lgl.xml"), 0.75, 1),
        "GeoWebNews, last quarter": take_share(read_corpus(data / "geowebnews/GWN.xml"), 0.75, 1),
        **tweets,
        "those tweets together": every,
        "the same in lower case": lower,
    }


def score(
    nlp: spacy.Language, corpus: list[AnnotatedText], seen: dict[AnnotatedText, Example]
) -> str:
    new = [gold for gold in corpus if gold not in seen]
    for gold, doc in zip(new, nlp.pipe((gold.text for gold in new), batch_size=16), strict=True):
        if TOPONYMS not in doc.spans:
            doc.spans[TOPONYMS] = [ent for ent in doc.ents if ent.label_ in PLACE_LABELS]
        seen[gold] = Example(doc, gold.to_doc(nlp))
    scores = score_toponyms(seen[gold] for gold in corpus)
    return " / ".join(f"{100 * scores[f'toponym_{m}_micro_f']:.1f}" for m in ("strict", "overlap"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", action="append", help="a package or a folder. Repeatable")
    parser.add_argument("--model", help="by default, the bundled pipeline")
    args = parser.parse_args()
    names = args.peer or ["en_core_web_sm", "en_core_web_lg"]
    peers = [spacy.load(name, enable=["ner"]) for name in names]
    print_speed(load_ours(args.model), peers, args.data / "semeval2019-task12/dev")
    pipelines = {nlp: {} for nlp in [load_ours(args.model), *peers]}
    print("\n| strict / overlapping micro F1 | ours |", *(f"{p.meta['name']} |" for p in peers))
    for name, corpus in read_held_out(args.data).items():
        cells = (f"{score(nlp, corpus, seen)} |" for nlp, seen in pipelines.items())
        print(f"| {name} |", *cells, flush=True)


if __name__ == "__main__":
    main()
