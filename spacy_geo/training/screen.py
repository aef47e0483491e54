"""Training the first stage of the exported toponym model. Needs torch."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from ..annotations import AnnotatedText, Mention
from ..ml.pieces import PieceEncoder, Pieces
from ..ml.screen import Screen
from ..ml.tags import OUTSIDE, UNKNOWN, WordTags, encode_spans
from ..ml.word_flags import N_FLAGS
from .augment import swap_names, vary_case, wrap_lines
from .generated_text import generate_text
from .sentences import split_sentences

_WIDTH, _HIDDEN, _NEIGHBOURS = 48, 128, 3
_EPOCHS = 4
_SENTENCES_PER_STEP = 128
_LEARN_RATE = 0.005
MAX_LOSS = 0.005  # the share of the dev toponyms that the first stage may miss


class _Network(torch.nn.Module):
    def __init__(self, embeddings: Any) -> None:
        super().__init__()
        # The backbone's embeddings tell a place-like piece from others, also if training lacks it.
        self.embeddings = torch.tensor(embeddings / embeddings.std())
        self.project = torch.nn.Linear(embeddings.shape[1], _WIDTH, bias=False)
        self.flags = torch.nn.Embedding(N_FLAGS, _WIDTH)
        self.hidden = torch.nn.Linear((2 * _NEIGHBOURS + 1) * _WIDTH, _HIDDEN)
        self.output = torch.nn.Linear(_HIDDEN, 1)

    def forward(self, text: Pieces) -> torch.Tensor:
        distinct, rows = torch.from_numpy(text.ids).unique(return_inverse=True)
        table = self.project(self.embeddings[distinct])
        words = torch.nn.functional.embedding_bag(rows, table, torch.from_numpy(text.first))
        words = torch.nn.functional.dropout(words, 0.1)
        words = words + self.flags(torch.from_numpy(text.flags[text.first])).sum(dim=1)
        padded = torch.nn.functional.pad(words, (0, 0, _NEIGHBOURS, _NEIGHBOURS))
        context = torch.cat([padded[i : i + len(words)] for i in range(2 * _NEIGHBOURS + 1)], dim=1)
        return self.output(self.hidden(context).relu())[:, 0]

    @torch.no_grad()
    def freeze(self) -> Screen:
        return Screen(
            pieces=self.project(self.embeddings).half().numpy(),
            flags=self.flags.weight.numpy(),
            hidden_weights=self.hidden.weight.T.contiguous().numpy(),
            hidden_bias=self.hidden.bias.numpy(),
            output_weights=self.output.weight[0].numpy(),
            threshold=0.0,
        )


def train_screen(
    encoder: PieceEncoder,
    embeddings: Any,
    train: Sequence[AnnotatedText],
    dev: Sequence[AnnotatedText],
) -> Screen:
    """Train on `train`, then take the highest threshold that loses MAX_LOSS of `dev` at most."""
    rng = random.Random(0)
    torch.manual_seed(0)
    network = _Network(embeddings)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    sentences = [sentence for gold in train for sentence in split_sentences(gold)]
    for epoch in range(_EPOCHS):
        drawn = list(_draw(sentences, rng))
        rng.shuffle(drawn)
        for start in range(0, len(drawn), _SENTENCES_PER_STEP):
            done = (epoch + start / len(drawn)) / _EPOCHS
            optimizer.param_groups[0]["lr"] = _LEARN_RATE * (1 - done)
            gold = _join(drawn[start : start + _SENTENCES_PER_STEP])
            text = encoder.encode(gold.text)
            tags = torch.from_numpy(
                encode_spans(WordTags.of(text.words), gold.offsets, gold.unannotated)
            )
            losses = torch.nn.functional.binary_cross_entropy_with_logits(
                network(text), (tags != OUTSIDE).float(), reduction="none"
            )
            optimizer.zero_grad()
            (losses * (tags != UNKNOWN)).mean().backward()
            optimizer.step()
    screen = network.freeze()
    # Names that the gazetteer lacks must pass too, so the dev set counts again with such names.
    swapped = [swap_names(gold, rng) for gold in dev for _ in range(3)]
    return replace(screen, threshold=min(_bound(screen, encoder, part) for part in (dev, swapped)))


def _draw(sentences: Sequence[AnnotatedText], rng: random.Random) -> Iterator[AnnotatedText]:
    for gold in sentences:
        if gold.mentions and rng.random() < 0.5:
            yield swap_names(gold, rng)
        if gold.mentions and rng.random() < 0.3:
            yield generate_text(rng)
        if gold.mentions or rng.random() < 0.5:
            gold = wrap_lines(gold, rng) if rng.random() < 0.4 else gold
            yield vary_case(gold, rng) if rng.random() < 0.05 else gold


def _join(sentences: Sequence[AnnotatedText]) -> AnnotatedText:
    text, mentions, zones = "", [], []
    for sentence in sentences:
        shift = len(text)
        mentions += [Mention(start + shift, end + shift) for start, end in sentence.offsets]
        zones += [(start + shift, end + shift) for start, end in sentence.unannotated]
        text += f"{sentence.text} "
    return AnnotatedText(text, tuple(mentions), tuple(zones))


def _bound(screen: Screen, encoder: PieceEncoder, texts: Sequence[AnnotatedText]) -> float:
    """A name passes if each of its words is within reach of a suspect."""
    passing: list[float] = []
    for gold in texts:
        if gold.mentions:
            text = encoder.encode(gold.text)
            scores = np.pad(screen.score_words(text), screen.reach, constant_values=-np.inf)
            near = np.lib.stride_tricks.sliding_window_view(scores, 2 * screen.reach + 1).max(
                axis=1
            )
            words = WordTags.of(text.words)
            passing += [near[words.covering(*span)].min() for span in gold.offsets]
    if not passing:
        raise ValueError("The dev corpus has no toponyms to set the first stage's threshold with.")
    return float(np.sort(passing)[int(MAX_LOSS * len(passing))])
