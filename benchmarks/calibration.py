"""How often `toponym` and `geocode` are right at each score. `geocode` is given the gold spans.

python benchmarks/calibration.py CORPUS...
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

import spacy_geo
from spacy_geo.training.convert import read_corpus
from spacy_geo.training.geocode_examples import with_gold_spans
from spacy_geo.training.geocode_scorer import judge
from spacy_geo.training.toponym_calibration import judge_spans

EDGES = [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01]


def print_by_score(answers: list[tuple], *columns: str) -> None:
    table = np.array(answers, float)
    print("| from | answers | mean score |", " | ".join(columns), "|")
    for start, end in pairwise(EDGES):
        if len(rows := table[(table[:, 0] >= start) & (table[:, 0] < end)]):
            print(f"| {start} | {len(rows)} |", *(f"{mean:.2f} |" for mean in rows.mean(axis=0)))


def main() -> None:
    nlp = spacy_geo.load(exclude=["geolocate"])
    corpus = [gold for path in sys.argv[1:] for gold in read_corpus(Path(path))]
    print_by_score(judge_spans(nlp, nlp.get_pipe("toponym"), corpus), "a gold span")
    geocode, answers = nlp.get_pipe("geocode"), []
    for gold in corpus:
        doc = geocode(with_gold_spans(nlp, gold).predicted)
        spans = {(span.start_char, span.end_char): span for span in doc.spans["toponyms"]}
        outcomes = judge(gold, spans, geocode.gazetteer)
        answers += [(o.score, o.exact, o.right) for o in outcomes if o.score is not None]
    print_by_score(answers, "the same id", "right")


if __name__ == "__main__":
    main()
