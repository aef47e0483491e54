"""How the time of `geocode` grows with the number of names in one document.

python benchmarks/scaling.py
"""

import random
import time

import spacy_geo
from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.gazetteer.default import open_default


def main() -> None:
    nlp = spacy_geo.load(exclude=["toponym", "geolocate"])
    names = list(dict.fromkeys(town.name for town in open_default().entries("city", 2000)))
    random.Random(0).shuffle(names)
    for count in (100, 1_000, 10_000):
        text, mentions = "", []
        for name in (names.pop() for _ in range(count)):
            text += "Samples came from "
            mentions.append(Mention(len(text), len(text) + len(name)))
            text += f"{name}. "
        doc = AnnotatedText(text, tuple(mentions)).to_doc(nlp)
        start = time.process_time()
        nlp(doc)
        seconds = time.process_time() - start
        print(f"{count:6,} different names: {seconds:6.2f} s, {seconds / count * 1e3:.2f} ms each")


if __name__ == "__main__":
    main()
