"""Posts per CPU second of `geolocate`, beside fastText's `predict` in the same run; or its memory.

python benchmarks/posts_speed.py POSTS [--memory 1000000]

Needs `pip install fasttext-community`.
"""

import argparse
import os
import resource
import time
from itertools import cycle, islice
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from posts_baselines import tokenize, train_fasttext
from spacy.language import Language
from spacy.util import minibatch

import spacy_geo
from spacy_geo.training.posts import list_files, read_posts

TIMED_POSTS, BATCH = 10_000, 1000


def compare_speed(nlp: Language, texts: list[str]) -> None:
    # One pass in which every city occurs: how well the peer learns does not change its speed.
    cities = len(nlp.get_pipe("geolocate").labels)
    peer = train_fasttext(texts, [i % cities for i in range(len(texts))], epoch=1)
    nlp("warm up")
    ours = theirs = bare = 0.0
    for batch in minibatch(texts, BATCH):  # in turns, so that both meet the same load
        start = time.process_time()
        for _ in nlp.pipe(batch):
            pass
        middle = time.process_time()
        lines = [tokenize(text) for text in batch]
        tokenized = time.process_time()
        peer.predict(lines)
        end = time.process_time()
        ours, theirs, bare = ours + middle - start, theirs + end - middle, bare + end - tokenized
    for name, seconds in (("fastText", theirs), ("its predict alone", bare), ("geolocate", ours)):
        print(
            f"{name:18} {len(texts) / seconds:7,.0f} posts/s  {theirs / seconds:.2f} times fastText"
        )


def watch_memory(nlp: Language, texts: "islice[str]", count: int) -> None:
    for number, batch in enumerate(minibatch(texts, BATCH), start=1):
        with nlp.memory_zone():
            for _ in nlp.pipe(batch):
                pass
        if number % max(count // BATCH // 10, 1) == 0:
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{number * BATCH:9,} posts: {peak_mb:.0f} MB at most", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--memory", type=int, metavar="POSTS", help="watch memory over this many")
    parser.add_argument("--model", help="by default, the bundled pipeline")
    args = parser.parse_args()
    nlp = spacy_geo.load(args.model, exclude=["toponym", "geocode"])
    texts = (post.text for file in cycle(list_files(args.posts)) for post in read_posts(file))
    if args.memory:
        watch_memory(nlp, islice(texts, args.memory), args.memory)
    else:
        compare_speed(nlp, list(islice(texts, TIMED_POSTS)))


if __name__ == "__main__":
    main()
