"""How often `geocode` is right at each score, with the gold spans given.

python benchmarks/calibration.py CORPUS...
"""

import sys
from pathlib import Path

import numpy as np

import spacy_geo
from spacy_geo.geodesy import NEAR_KM, distance_km
from spacy_geo.training.convert import read_corpus
from spacy_geo.training.geocode_examples import with_gold_spans

EDGES = [0.0, 0.3, 0.5, 0.7, 0.9, 1.01]


def main() -> None:
    nlp = spacy_geo.load(exclude=["toponym", "geolocate"])
    answers = []
    for gold in (gold for path in sys.argv[1:] for gold in read_corpus(Path(path))):
        doc = nlp(with_gold_spans(nlp, gold).predicted)
        for mention, span in zip(gold.mentions, doc.spans["toponyms"], strict=True):
            if mention.point and (place := span._.place):
                exact = place.geonameid is not None and place.geonameid == mention.geonameid
                near = distance_km(place.lat, place.lon, *mention.point) <= NEAR_KM
                answers.append((span._.place_score, exact, exact or near))
    table = np.array(answers, float)
    print("from  answers  mean score  same id  right")
    for i, start in enumerate(EDGES[:-1]):
        rows = table[(table[:, 0] >= start) & (table[:, 0] < EDGES[i + 1])]
        if len(rows):
            score, exact, right = rows.mean(axis=0)
            print(f"{start:4.1f} {len(rows):8} {score:11.2f} {exact:8.2f} {right:6.2f}")


if __name__ == "__main__":
    main()
