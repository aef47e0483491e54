"""Training a small toponym model on a large one's probabilities. Needs torch.

`spacy train` would spend most of a GPU's time making Docs. Here worker processes draw and encode
the text, and the main process only runs the two networks.
"""

import gc
import random
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.util import registry, resolve_dot_names
from thinc.api import Model
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..annotations import AnnotatedText
from ..ml.tags import UNKNOWN, WordTags, encode_spans
from ..ml.timbert import Prepared, forward_prepared, get_encoder, is_timbert, prepare
from .sentences import SentenceReader

# The rest of a word's target is the teacher's; all of it, where the word has no label.
_LABEL_WEIGHT = 0.4


class _Lessons(IterableDataset):
    """Endless batches of the same words for the teacher and the student, with their tags."""

    def __init__(
        self, teacher: Model, student: Model, reader: SentenceReader, batcher: Any
    ) -> None:
        self.models = teacher, student
        self.reader = reader
        self.batcher = batcher

    def __iter__(self) -> Iterator[tuple[Prepared, Prepared, Any]]:
        worker = get_worker_info()
        rng = random.Random(f"{self.reader.seed} {worker.id if worker else 0}")
        while True:
            # The batcher sorts by length, which it takes from `len`.
            texts = (_Sized(gold) for gold in self.reader.draw(rng))
            for batch in self.batcher(texts):
                yield self._prepare([sized.gold for sized in batch])

    def _prepare(self, batch: list[AnnotatedText]) -> tuple[Prepared, Prepared, Any]:
        prepared = []
        for model in self.models:
            texts = [get_encoder(model).encode(gold.text) for gold in batch]
            prepared.append(prepare(model, texts))
        tags = [
            encode_spans(WordTags.of(t.words), g.offsets, g.unannotated)
            for t, g in zip(texts, batch, strict=True)
        ]
        return prepared[0], prepared[1], np.concatenate(tags)


class _Sized:
    def __init__(self, gold: AnnotatedText) -> None:
        self.gold = gold

    def __len__(self) -> int:
        return len(self.gold.text) // 4 + 2  # about its word pieces


def teach(teacher: Model, student: Language, workers: int) -> Iterator[tuple[Prepared, Any]]:
    """The student's input and (words, tags) targets, from its config's corpus and batcher."""
    config = student.config.interpolate()
    (reader,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    if not isinstance(reader, SentenceReader):
        raise ValueError("To distil, the training corpus must be read by spacy_geo.sentences.v1.")
    batcher = registry.resolve({"batcher": config["training"]["batcher"]})["batcher"]
    lessons = _Lessons(teacher, student.get_pipe("toponym").model, reader, batcher)  # type: ignore[attr-defined]
    next(iter(lessons))  # reads the corpora and the gazetteer's names once, for all workers
    gc.freeze()  # or a worker could free an array of the GPU, which it cannot reach
    context = "fork" if workers else None
    ops: Any = teacher.ops
    for for_teacher, for_student, tags in DataLoader(
        lessons, None, num_workers=workers, collate_fn=tuple, multiprocessing_context=context
    ):
        targets = ops.softmax(forward_prepared(teacher, for_teacher, False)[0])
        known = np.flatnonzero(tags != UNKNOWN)
        rows, columns = ops.asarray(known), ops.asarray(tags[known])
        targets[rows] *= 1 - _LABEL_WEIGHT
        targets[rows, columns] += _LABEL_WEIGHT
        yield for_student, targets


def learn(model: Model, optimizer: Any, prepared: Prepared, targets: Any) -> None:
    logits, backprop = forward_prepared(model, prepared, True)
    backprop((model.ops.softmax(logits) - targets) / len(targets))
    model.finish_update(optimizer)
    optimizer.step_schedules()


def distil(teacher: Language, student: Language, workers: int) -> Iterator[tuple[int, dict]]:
    """Train `student` as its config says, and yield the step and the dev scores at intervals."""
    pipes: list[Any] = [nlp.get_pipe("toponym") for nlp in (teacher, student)]
    if not all(map(is_timbert, pipes)):
        raise ValueError("The teacher and the student must both be spacy_geo.Timbert.v1.")
    config = student.config.interpolate()
    training = config["training"]
    optimizer = registry.resolve({"optimizer": training["optimizer"]})["optimizer"]
    (dev,) = resolve_dot_names(config, [training["dev_corpus"]])
    lessons = islice(teach(pipes[0].model, student, workers), training["max_steps"])
    for step, lesson in enumerate(lessons, start=1):
        learn(pipes[1].model, optimizer, *lesson)
        if step % training["eval_frequency"] == 0 or step == training["max_steps"]:
            yield step, student.evaluate(dev(student))
