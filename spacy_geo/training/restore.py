"""From an int8 export back to a trainable model, so that fine-tuning needs no other weights."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.util import load_config

from ..ml.timbert import ENCODER_OPTIONS
from ..ml.word_flags import LOWER, NO_FLAG, TITLE, UPPER
from .convert import blank_pipeline

FINETUNE_CONFIG = Path(__file__).with_name("finetune.cfg")


def restore_trainable(exported: Any) -> Language:
    """A pipeline whose `toponym` has the weights of the `exported` pipe, rounded as they are."""
    try:
        import onnx
    except ImportError as error:
        raise ImportError('Fine-tuning needs the train extra: pip install ".[train]"') from error
    if exported.is_trainable:
        raise ValueError(f"{exported.name!r} is no export: it can be trained as it is.")
    exported.require_weights()
    export = exported.model.shims[0].export
    graph = onnx.load_from_string(export["graph"]).graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    settings = {
        "@architectures": "spacy_geo.Timbert.v1",
        "name": "",
        "transformer_config": {},
        **{key: value for key, value in export["encoder"].items() if key in ENCODER_OPTIONS},
        **{key: export["trainable"][key] for key in ("orthography", "input_flags")},
    }
    nlp = blank_pipeline()
    pipe: Any = nlp.add_pipe("toponym", config={"model": settings, "spans_key": exported.spans_key})
    with tempfile.TemporaryDirectory() as folder:
        _write_backbone(export, tensors, folder)
        pipe.model.attrs["name"] = folder
        nlp.initialize()
    pipe.model.attrs["name"] = ""
    pipe.model.set_param("flags", tensors["flags.weight"].copy())
    by_shape = tensors["head.by_shape"]
    one_hot = by_shape[[LOWER, TITLE, UPPER]] - by_shape[NO_FLAG]
    rows = [tensors["head.weight"], one_hot][: 1 + settings["orthography"]]
    pipe.model.get_ref("head").set_param("W", np.ascontiguousarray(np.concatenate(rows).T))
    pipe.model.get_ref("head").set_param("b", by_shape[NO_FLAG].copy())
    return nlp


def _write_backbone(export: dict[str, Any], tensors: dict[str, Any], folder: str) -> None:
    import torch
    from tokenizers import Tokenizer
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    positions = tensors["positions"]  # with the token type's embedding added in
    settings = {**export["trainable"]["backbone"], "max_position_embeddings": len(positions)}
    model = BertModel(BertConfig(**settings))
    state = {name: array for name, array in tensors.items() if name in model.state_dict()}
    for name, array in state.items():
        if array.dtype == np.int8:
            state[name] = (array * tensors[name.removesuffix("weight") + "scale"]).T
    state["embeddings.word_embeddings.weight"] = tensors["pieces.weight"] * tensors["pieces.scale"]
    state["embeddings.position_embeddings.weight"] = positions
    state["embeddings.token_type_embeddings.weight"] = np.zeros_like(positions[:2])
    # Only the pooler is left as it was made, and nothing reads it.
    model.load_state_dict({k: torch.tensor(array) for k, array in state.items()}, strict=False)
    model.save_pretrained(folder)
    encoder = export["encoder"]
    tokenizer = Tokenizer.from_str(encoder["tokenizer_json"])
    special = {
        f"{key}_token": tokenizer.id_to_token(encoder[f"{key}_id"]) for key in ("cls", "sep")
    }
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)


def write_finetune_config(pretrained: Path) -> None:
    """Put a config in the restored pipeline's folder that goes on from it."""
    config = load_config(FINETUNE_CONFIG)
    config["paths"]["pretrained"] = str(pretrained.absolute())
    config.to_disk(pretrained / FINETUNE_CONFIG.name, interpolate=False)
