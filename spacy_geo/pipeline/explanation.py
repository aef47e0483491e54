"""Why `geolocate` answered as it did: a weight for each word, and the attention among them."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ..place import Place

MAX_WORDS = 150  # time and the size of the matrices grow with the square
_FULL_WEIGHT = 3.0  # and over, a word gets the full colour
_FOR, _AGAINST, _ATTENTION = "230,120,20", "50,120,220", "200,40,40"
_UPRIGHT = "writing-mode:vertical-rl;transform:rotate(180deg);text-align:left;vertical-align:bottom"
_CELL = "padding:1px 4px;font-weight:normal;white-space:nowrap"


@dataclass(frozen=True)
class Explanation:
    """`place` is the pipe's answer or, where it gives none, the best city.

    A word's weight is what the log odds of `place` lose without it. `attention` has, for each
    layer of the word branch, (heads, words, words) weights; a row is what one word attends to.
    """

    place: Place
    score: float
    words: list[str]
    weights: list[float]
    attention: list[Any]

    def to_dict(self) -> dict[str, Any]:
        """Plain, rounded values. `from_dict` turns them back."""
        return {
            "place": self.place.to_dict(),
            "score": round(self.score, 4),
            "words": self.words,
            "weights": [round(weight, 3) for weight in self.weights],
            "attention": [layer.astype(float).round(3).tolist() for layer in self.attention],
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Explanation":
        attention = [np.array(layer) for layer in fields["attention"]]
        return cls(**{**fields, "place": Place(**fields["place"]), "attention": attention})

    def to_html(self) -> str:
        """A fragment with the coloured words and, as in the paper, a heat map for each layer."""
        place = self.place
        areas = {"city": [place.admin1, place.country], "admin1": [place.country]}.get(
            place.kind, []
        )
        title = escape(", ".join(filter(None, [place.name, *areas])))
        words = " ".join(map(_coloured, self.words, self.weights))
        maps = "".join(
            self._heat_map(layer.mean(axis=0), f"Attention in layer {number}, mean of the heads")
            for number, layer in enumerate(self.attention if self.words else (), start=1)
        )
        return (
            f'<div style="font-family:sans-serif"><p><b>{title}</b> {self.score:.0%}</p>'
            f'<p dir="auto" style="line-height:1.9">{words}</p>'
            f'<div style="display:flex;gap:2em;overflow-x:auto">{maps}</div></div>'
        )

    def _repr_html_(self) -> str:
        return self.to_html()

    def _heat_map(self, matrix: Any, caption: str) -> str:
        words = [escape(word) for word in self.words]
        low, high = matrix.min(), matrix.max()
        head = "".join(f'<th style="{_CELL};{_UPRIGHT}">{word}</th>' for word in words)
        rows = "".join(
            f'<tr><th style="{_CELL};text-align:right">{word}</th>'
            + "".join(
                f'<td title="{value:.2f}" style="background:rgba({_ATTENTION},{shade:.2f})"></td>'
                for value, shade in zip(row, (row - low) / max(high - low, 0.01), strict=True)
            )
            + "</tr>"
            for word, row in zip(words, matrix, strict=True)
        )
        return (
            '<table style="border-collapse:collapse;font-size:12px">'
            f'<caption style="white-space:nowrap">{caption}: {low:.2f} to {high:.2f}</caption>'
            f"<tr><td></td>{head}</tr>{rows}</table>"
        )


def _coloured(word: str, weight: float) -> str:
    colour = f"{_FOR if weight > 0 else _AGAINST},{min(abs(weight) / _FULL_WEIGHT, 1) * 0.8:.2f}"
    style = f"background:rgba({colour});padding:2px 3px;border-radius:3px"
    return f'<span title="{weight:+.2f}" style="{style}">{escape(word)}</span>'


def explain_post(pipe: Any, text: str, profile: str | None) -> Explanation:
    """`pipe` is a Geolocator."""
    words = pipe.model.attrs["split"](text)
    if len(words) > MAX_WORDS:
        raise ValueError(
            f"Cannot explain a post of {len(words):,} words: the limit is {MAX_WORDS}."
        )
    texts = [" ".join(words[:i] + words[i + 1 :]) for i in range(len(words))]
    probs = pipe.probabilities([text, " ".join(words), *texts], [profile] * (len(words) + 2))
    area, score = pipe.choose_area(probs[0]) or (probs[0].argmax(), probs[0].max())
    inside = (pipe.cities.areas_of[: probs.shape[1]] == area).any(axis=1)
    log_odds = np.log(probs[1:] @ inside + 1e-30) - np.log(probs[1:] @ ~inside + 1e-30)
    weights = (log_odds[0] - log_odds[1:]).tolist()
    attention = pipe.model.attrs["word_attention"](pipe.model, text)
    return Explanation(pipe.cities.areas[area], float(score), words, weights, attention)
