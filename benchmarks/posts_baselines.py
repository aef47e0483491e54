"""Naive Bayes and fastText on geolocate's cities, scored as `spacy-geo evaluate` scores the pipe.

python benchmarks/posts_baselines.py TRAIN DEV [--city-list cities.tsv] [-o scores.json]

Needs `pip install fasttext-community`.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

import spacy_geo
from spacy_geo.ml.evidence import softmax
from spacy_geo.ml.post_text import clean_post, count_vocabulary, split_post
from spacy_geo.training.posts import read_all_posts, to_example

Predict = Callable[[list[str]], Any]  # from texts to (texts, cities) probabilities


def tokenize(text: str) -> str:
    return " ".join(split_post(clean_post(text)))


def train_naive_bayes(
    texts: list[str], labels: Any, cities: int, smoothing: float = 3000
) -> Predict:
    """Multinomial, on the words that occur twice. A city's words get a Dirichlet prior of
    `smoothing` words, drawn as in all cities together."""
    ids = {word: i for i, word in enumerate(count_vocabulary(texts, 2)[0])}

    def count(texts: list[str], rows: Any, height: int) -> csr_array:
        pairs = [
            (row, ids[word])
            for row, text in zip(rows, texts, strict=True)
            for word in tokenize(text).split()
            if word in ids
        ]
        return csr_array((np.ones(len(pairs)), np.reshape(pairs, (-1, 2)).T), (height, len(ids)))

    counts = count(texts, labels, cities)
    ratios = counts.copy()
    ratios.data = np.log1p(counts.data / (smoothing * counts.sum(0) / counts.sum())[counts.indices])
    per_word = np.log(smoothing / (smoothing + counts.sum(1)))
    log_prior = np.log(np.bincount(labels, minlength=cities) + 0.01)

    def predict(texts: list[str]) -> Any:
        words = count(texts, range(len(texts)), len(texts))
        return softmax(
            np, (words @ ratios.T).toarray() + words.sum(1)[:, None] * per_word + log_prior
        )

    return predict


def train_fasttext(texts: list[str], labels: Any, **settings: Any) -> Any:
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        lines = (f"__label__{y} {tokenize(text)}\n" for y, text in zip(labels, texts, strict=True))
        (file := Path(folder, "posts.txt")).write_text("".join(lines), "utf-8")
        return fasttext.train_supervised(
            str(file), dim=64, loss="softmax", thread=1, verbose=0, **settings
        )


def fasttext_predictor(model: Any, cities: int) -> Predict:
    def predict(texts: list[str]) -> Any:
        probs = np.zeros((len(texts), cities))
        for row, text in zip(probs, texts, strict=True):
            (labels,), (values,) = model.predict([tokenize(text)], k=-1)
            row[[int(label.removeprefix("__label__")) for label in labels]] = values
        return probs

    return predict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--city-list")
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    nlp = spacy_geo.load(exclude=["toponym", "geocode"])
    pipe = nlp.get_pipe("geolocate")  # for its cities and its scorer
    train, dev = list(read_all_posts(args.train)), list(read_all_posts(args.dev))
    cities = len(pipe.labels)
    texts = [post.text for post in train]
    labels = pipe.cities.nearest(*np.array([post.point for post in train]).T)
    fasttext = train_fasttext(
        texts, labels, epoch=5, lr=0.7, minCount=2, minn=3, maxn=5, bucket=200_000
    )
    scores = {}
    for name, predict in (
        ("naive Bayes", train_naive_bayes(texts, labels, cities)),
        ("fastText", fasttext_predictor(fasttext, cities)),
    ):
        examples = [to_example(nlp, post) for post in dev]
        pipe.set_annotations([eg.predicted for eg in examples], predict([p.text for p in dev]))
        scores[name] = pipe.score(examples, city_list=args.city_list)
    print(report := json.dumps(scores, indent=2))
    if args.output:
        args.output.write_text(report + "\n", "utf-8")


if __name__ == "__main__":
    main()
