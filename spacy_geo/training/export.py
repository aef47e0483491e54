"""From trained pipelines to ones that run without torch."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Model

from .. import PIPES, defaults
from ..annotations import AnnotatedText
from ..ml.onnx_timbert import OnnxShim
from ..ml.pieces import PieceEncoder
from ..ml.timbert import get_encoder, is_timbert
from ..ml.word_flags import N_FLAGS, N_SHAPES, ORTHOGRAPHY
from .augment import trim_edges
from .convert import blank_pipeline
from .toponym_calibration import calibrate_toponym

_BACKBONE_SETTINGS = (
    "vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size",
    "layer_norm_eps", "hidden_dropout_prob", "attention_probs_dropout_prob",
)  # fmt: skip

Corpora = tuple[Sequence[AnnotatedText], Sequence[AnnotatedText]]


def export_toponym(
    nlp: Language,
    screen_corpora: Corpora | None = None,
    context: int = defaults.SCREEN_CONTEXT,
    other_dev: Sequence[AnnotatedText] = (),
) -> None:
    """Replace each trainable TIMBERT of `nlp` by its int8 export, in place.

    With a training and a dev corpus, the export also gets its first stage, and is calibrated.
    That stage passes on `context` words to either side of a suspect. `other_dev` counts in the
    calibration alone, with its spans trimmed to SemEval's rules.
    """
    names = [n for n, pipe in nlp.components if is_timbert(pipe)]
    if not names:
        raise ValueError("The pipeline has no toponym pipe with the model spacy_geo.Timbert.v1.")
    for name in names:
        export = _export_model(nlp.get_pipe(name).model, screen_corpora, context)  # type: ignore[attr-defined]
        config = {**nlp.config.interpolate()["components"][name], "model": defaults.TOPONYM}
        pipe: Any = nlp.replace_pipe(name, config.pop("factory"), config=config)
        pipe.model.shims[0] = OnnxShim(export)
        pipe.on_load()
        if screen_corpora:
            calibrate_toponym(nlp, pipe, [*screen_corpora[1], *map(trim_edges, other_dev)])


def _export_model(model: Model, screen_corpora: Corpora | None, context: int) -> dict[str, Any]:
    from ..ml.backbone import hugging_face_objects
    from .onnx_graph import build_graph
    from .screen import train_screen

    if model.attrs["part_of_speech"]:
        raise ValueError("A model with part_of_speech = true cannot be exported.")
    transformer = hugging_face_objects(model.get_ref("backbone")).transformer
    weights = {name: value.cpu().numpy() for name, value in transformer.state_dict().items()}
    width = transformer.config.hidden_size
    W, b = (model.ops.to_numpy(model.get_ref("head").get_param(name)) for name in "Wb")
    by_shape = b[None].repeat(N_FLAGS, axis=0)
    if model.attrs["orthography"]:
        by_shape[:N_SHAPES] += model.attrs["one_hot_gain"] * ORTHOGRAPHY @ W[:, width:].T
    flags = model.ops.to_numpy(model.get_param("flags"))
    settings = asdict(get_encoder(model))
    screen = None
    if screen_corpora:
        embeddings = weights["embeddings.word_embeddings.weight"]
        trained = train_screen(PieceEncoder(**settings), embeddings, *screen_corpora)
        screen = vars(replace(trained, context=context))
    graph = build_graph(
        transformer.config, weights, flags, W[:, :width].T, by_shape, settings["window"]
    )
    backbone = {key: getattr(transformer.config, key) for key in _BACKBONE_SETTINGS}
    options = {key: model.attrs[key] for key in ("orthography", "input_flags")}
    return {
        "graph": graph,
        "encoder": settings,
        "screen": screen,
        # With these and the graph's named weights, the trainable model can be put together again.
        "trainable": {"backbone": backbone, **options},
    }


def assemble(paths: Sequence[Path], bundled: Sequence[str] = ()) -> Language:
    """One pipeline with the pipes of all, and none of the strings that they saw in training.

    The pipes named in `bundled` come last, with the bundled weights.
    """
    nlp = blank_pipeline()
    for path in paths:
        source = spacy.load(path)
        for name, pipe in source.components:
            config = dict(source.config.interpolate()["components"][name])
            config.pop("scorer", None)  # it may name files of the training data
            added: Any = nlp.add_pipe(config.pop("factory"), name, config=config)
            added.from_bytes(pipe.to_bytes(exclude=["vocab"]), exclude=["vocab"])  # type: ignore[attr-defined]
    for name in bundled:
        nlp.add_pipe(name)
    return nlp


def write_weights(nlp: Language, folder: Path) -> None:
    """Save our pipes as the package's `weights` folder holds them."""
    for name in PIPES:
        if name in nlp.pipe_names:
            pipe: Any = nlp.get_pipe(name)
            if not pipe.fits_bundled_weights():
                raise ValueError(f"The model of {name!r} is not the one in spacy_geo/defaults.py.")
            shutil.rmtree(folder / name, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
            pipe.to_disk(folder / name, exclude=["vocab"])
