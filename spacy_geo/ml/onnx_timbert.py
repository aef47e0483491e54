"""The exported toponym model, which runs on ONNX Runtime without torch."""

import multiprocessing
import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import srsly
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, NumpyOps, Shim

from ..tokenizer import doc_text
from .pieces import PieceEncoder, Pieces, WindowBatch
from .screen import Screen
from .tags import N_TAGS, OUTSIDE, WordTags

_BATCH_PIECES = 512
_NO_PLACE = 30 * np.eye(N_TAGS, dtype="f")[OUTSIDE]  # logits
# A session's threads do not exist in a forked child, which would hang on freeing it.
_INHERITED: list[Any] = []


class OnnxShim(Shim):
    """Holds an export: the `graph`, the settings of its `encoder`, and its `screen` or None."""

    def __init__(self, export: dict[str, Any] | None = None) -> None:
        super().__init__(export)
        self._running: tuple[int, Any, PieceEncoder, Screen | None] | None = None

    def __reduce__(self) -> tuple[type, tuple]:
        return OnnxShim, (self._model,)

    @property
    def export(self) -> dict[str, Any]:
        return self._model

    def start(self, threads: int) -> tuple[Any, PieceEncoder, Screen | None]:
        """The session, encoder and screen of this process."""
        if self._model is None:
            raise ValueError("The exported toponym model has no weights. Load a saved pipeline.")
        if self._running is None or self._running[0] != os.getpid():
            if self._running:
                _INHERITED.append(self._running)
            screen = self._model["screen"]
            self._running = (
                os.getpid(),
                _open_session(self._model["graph"], threads),
                PieceEncoder(**self._model["encoder"]),
                screen and Screen(**screen),
            )
        return self._running[1:]

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self._model)

    def from_bytes(self, data: bytes) -> Self:
        self._model, self._running = srsly.msgpack_loads(data), None
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """The export always runs on the CPU."""


def _open_session(graph: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Worker processes already use the cores between them.
    options.intra_op_num_threads = threads or (1 if multiprocessing.parent_process() else 0)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@registry.architectures("spacy_geo.OnnxTimbert.v1")
def build_onnx_timbert(screen: bool = True, threads: int = 0) -> Model[list[Doc], list[WordTags]]:
    """`screen` skips the text in which a cheap first stage sees no place. `threads` is for
    ONNX Runtime; 0 means every core in the main process, and one in a worker."""
    model: Model = Model("onnx_timbert", forward, shims=[OnnxShim()], ops=NumpyOps())
    model.attrs["options"] = _Options(screen, threads)
    return model


class _Options:
    """Thinc saves no attribute of an unknown type, so these can be overridden at load time."""

    def __init__(self, screen: bool, threads: int) -> None:
        self.screen = screen
        self.threads = threads


def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[WordTags], Callable]:
    shim: Any = model.shims[0]
    options = model.attrs["options"]
    session, encoder, screen = shim.start(options.threads)
    tags = []
    # Activations are quantised with a scale taken from their batch. A batch therefore holds
    # sentences of one document only, and no result depends on the documents around it.
    for doc in docs:
        text = encoder.encode(doc_text(doc))
        everything = text.sentences, slice(None)
        stretches, words = screen.select(text) if screen and options.screen else everything
        logits = np.tile(_NO_PLACE, (len(text.first), 1))
        logits[words] = _run(session, encoder, text, stretches, text.first[words])
        tags.append(WordTags.of(text.words, logits))

    def backprop(d_words: Any) -> list[Doc]:
        raise ValueError("An exported model cannot be trained. Use spacy_geo.Timbert.v1.")

    return tags, backprop


def _run(session: Any, encoder: PieceEncoder, text: Pieces, stretches: Any, pieces: Any) -> Any:
    """The logits of `pieces`, which lie in the stretches."""
    logits = np.zeros((len(text.ids), N_TAGS), "f")
    is_wanted = np.zeros(len(text.ids), bool)
    is_wanted[pieces] = True
    for batch in encoder.batches(text.ids, text.flags, stretches, _BATCH_PIECES):
        if (wanted := is_wanted[batch.targets]).any():
            cells = np.argwhere(batch.core)[wanted]
            logits[batch.targets[wanted]] = _run_batch(session, batch, cells)
    return logits[pieces]


def _run_batch(session: Any, batch: WindowBatch, cells: Any) -> Any:
    inputs = {"ids": batch.ids, "flags": batch.flags, "lengths": batch.mask.sum(axis=1, dtype="i")}
    if len(session.get_inputs()) == len(inputs):  # a stored graph may tag every piece
        return session.run(None, inputs)[0][tuple(cells.T)]
    return session.run(None, {**inputs, "wanted": cells})[0]
