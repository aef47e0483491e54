"""Training the first stage of the exported toponym model. Needs torch."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from ..annotations import AnnotatedText
from ..ml.pieces import PieceEncoder, Pieces
from ..ml.screen import CONTEXT, Screen
from ..ml.tags import OUTSIDE, UNKNOWN, WordTags, encode_spans
from ..ml.word_flags import N_FLAGS
from .augment import swap_names, vary_case
from .sentences import split_sentences

_WIDTH, _HIDDEN = 16, 32
_EPOCHS = 4
_SENTENCES_PER_STEP = 64
MAX_LOSS = 0.003  # the share of the dev toponyms that may be in skipped sentences


class _Network(torch.nn.Module):
    def __init__(self, embeddings: Any) -> None:
        super().__init__()
        # The backbone's embeddings tell a place-like piece from others, also if training lacks it.
        self.embeddings = torch.tensor(embeddings / embeddings.std())
        self.project = torch.nn.Linear(embeddings.shape[1], _WIDTH, bias=False)
        self.flags = torch.nn.Embedding(N_FLAGS, _WIDTH)
        self.hidden = torch.nn.Linear((2 * CONTEXT + 1) * _WIDTH, _HIDDEN)
        self.output = torch.nn.Linear(_HIDDEN, 1)

    def forward(self, text: Pieces) -> torch.Tensor:
        ids, first = torch.from_numpy(text.ids), torch.from_numpy(text.first)
        pieces = torch.nn.functional.embedding_bag(ids, self.embeddings, first, mode="mean")
        words = torch.nn.functional.dropout(self.project(pieces), 0.2)
        words = words + self.flags(torch.from_numpy(text.flags[text.first])).sum(dim=1)
        padded = torch.nn.functional.pad(words, (0, 0, CONTEXT, CONTEXT))
        context = torch.cat([padded[i : i + len(words)] for i in range(2 * CONTEXT + 1)], dim=1)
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
    optimizer = torch.optim.AdamW(network.parameters(), lr=0.004, weight_decay=0.05)
    sentences = [sentence for gold in train for sentence in split_sentences(gold)]
    for _ in range(_EPOCHS):
        drawn = [_vary(sentence, rng) for sentence in sentences]
        drawn += [swap_names(sentence, rng) for sentence in sentences if sentence.mentions]
        rng.shuffle(drawn)
        for start in range(0, len(drawn), _SENTENCES_PER_STEP):
            gold = _join(drawn[start : start + _SENTENCES_PER_STEP])
            text = encoder.encode(gold.text)
            tags = torch.from_numpy(_tags(text, gold))
            losses = torch.nn.functional.binary_cross_entropy_with_logits(
                network(text), (tags != OUTSIDE).float(), reduction="none"
            )
            optimizer.zero_grad()
            (losses * (tags != UNKNOWN)).mean().backward()
            optimizer.step()
        optimizer.param_groups[0]["lr"] *= 0.6
    screen = network.freeze()
    # Names that the gazetteer lacks must pass too, so the dev set counts again with such names.
    swapped = [swap_names(s, rng) for gold in dev for s in split_sentences(gold) if s.mentions]
    bounds = [_bound(screen, encoder, texts) for texts in (dev, [_join(swapped)])]
    return replace(screen, threshold=min(bounds))


def _vary(sentence: AnnotatedText, rng: random.Random) -> AnnotatedText:
    return vary_case(sentence, rng) if rng.random() < 0.15 else sentence


def _join(sentences: Sequence[AnnotatedText]) -> AnnotatedText:
    text, mentions, zones = "", [], []
    for sentence in sentences:
        shift = len(text)
        mentions += [
            replace(m, start=m.start + shift, end=m.end + shift) for m in sentence.mentions
        ]
        zones += [(start + shift, end + shift) for start, end in sentence.unannotated]
        text += f"{sentence.text} "
    return AnnotatedText(text, tuple(mentions), tuple(zones))


def _tags(text: Pieces, gold: AnnotatedText) -> Any:
    words = WordTags(text.words.starts, text.words.ends, None)
    return encode_spans(words, [(m.start, m.end) for m in gold.mentions], gold.unannotated)


def _bound(screen: Screen, encoder: PieceEncoder, texts: Sequence[AnnotatedText]) -> float:
    scores: list[float] = []
    for gold in texts:
        if gold.mentions:
            text = encoder.encode(gold.text)
            words = text.words.ends.searchsorted([m.start for m in gold.mentions], "right")
            windows = text.windows[:, 3].searchsorted(text.first[words], "right")
            scores += screen.score_windows(text)[windows].tolist()
    if not scores:
        raise ValueError("The dev corpus has no toponyms to set the first stage's threshold with.")
    return float(np.sort(scores)[int(MAX_LOSS * len(scores))])
