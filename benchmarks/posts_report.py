"""`geolocate`'s accuracy against coverage, and by level, country and language.

python benchmarks/posts_report.py POSTS... [--city-list cities.tsv] [--share 50-100] [--plot OUT]

Texts alone are used. Needs `pip install matplotlib py3langid`.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import py3langid
from matplotlib import pyplot, rcParams
from matplotlib.ticker import PercentFormatter
from spacy.training import Example

import spacy_geo
from spacy_geo.cli.convert import parse_share
from spacy_geo.ml.post_text import PLACEHOLDER_WORDS, mask_private
from spacy_geo.training.evaluation import predict_posts
from spacy_geo.training.posts import read_all_posts, source_name, take_authors

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
COLUMNS = ("city_acc", "country_acc", "answered", "answered_acc")
Score = Callable[[list[Example]], dict[str, Any]]


def language(example: Example) -> str:
    text = mask_private(example.text)
    for placeholder in PLACEHOLDER_WORDS:
        text = text.replace(placeholder, "")
    return py3langid.classify(text)[0] if sum(map(str.isalpha, text)) >= 10 else "too short"


def level(example: Example) -> str:
    return example.predicted._.place.kind if example.predicted._.place else "none"


def print_groups(
    title: str, key: Callable[[Example], str], examples: list[Example], score: Score
) -> None:
    groups = defaultdict(list)
    for example in examples:
        groups[key(example)].append(example)
    print(f"\n| {title} | posts | {' | '.join(COLUMNS)} | mean score |")
    for name, group in sorted(groups.items(), key=lambda item: -len(item[1]))[:14]:
        scores = score(group)
        claimed = [eg.predicted._.place_score for eg in group if eg.predicted._.place]
        values = [*(scores[column] for column in COLUMNS), np.mean(claimed) if claimed else None]
        cells = ["" if value is None else f"{value:.0%}" for value in values]
        print(f"| {name} | {len(group):,} | {' | '.join(cells)} |")


def trace(pipe: Any, examples: list[Example], score: Score) -> dict[float, tuple[float, float]]:
    """For each threshold, the share of posts answered and the share of answers right."""
    docs = [example.predicted for example in examples]
    probs, default, points = pipe.predict(docs), pipe.threshold, {}
    for pipe.threshold in (*THRESHOLDS, default):  # which leaves the Docs as they were
        pipe.set_annotations(docs, probs)
        scores = score(examples)
        points[pipe.threshold] = scores["answered"], scores["answered_acc"]
    return points


def plot(curves: dict[str, dict[float, tuple[float, float]]], path: Path) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "coverage"})
    figure, axes = pyplot.subplots(figsize=(6, 4), layout="constrained")
    for name, points in curves.items():
        axes.plot(*zip(*points.values(), strict=True), marker="o", markersize=4, label=name)
        for threshold in (0.3, 0.5, 0.8, 0.95):
            axes.annotate(str(threshold), points[threshold], (5, 5), textcoords="offset points")
    axes.set(
        xlabel="posts answered",
        ylabel="answers right at their level",
        xlim=(0, 1.05),
        ylim=(0.3, 1.05),
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(title="numbers are thresholds", loc="lower left")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path, nargs="+")
    parser.add_argument("--city-list")
    parser.add_argument("--share", default="0-100", help="as for `spacy-geo evaluate`")
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--model", help="by default, the bundled pipeline")
    args = parser.parse_args()
    nlp = spacy_geo.load(args.model, exclude=["toponym", "geocode"])
    pipe = nlp.get_pipe("geolocate")

    def score(examples: list[Example]) -> dict[str, Any]:
        return pipe.score(examples, city_list=args.city_list)

    def country(example: Example) -> str:
        return pipe.cities.cities[pipe.cities.nearest(*example.reference._.coordinates)].country

    curves, examples = {}, []
    for path in args.posts:
        posts = take_authors(read_all_posts(path), *parse_share(args.share))
        own = predict_posts(nlp, [post._replace(profile=None) for post in posts])
        curves[source_name(path)] = points = trace(pipe, own, score)
        print(f"\n| {path.name}: threshold | answered | right |")
        for threshold, (answered, right) in points.items():
            print(f"| {threshold} | {answered:.1%} | {right:.1%} |")
        examples += own
    for title, key in (("level", level), ("country", country), ("language", language)):
        print_groups(title, key, examples, score)
    if args.plot:
        plot(curves, args.plot)


if __name__ == "__main__":
    main()
