"""A Hugging Face encoder as a Thinc layer whose input embeddings can be added to.

This is the only module of `ml` that needs torch.
"""

from collections.abc import Callable
from typing import Any

from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch


def make_backbone(*, train_pieces: bool, mixed_precision: bool) -> Model:
    """Map (piece ids, mask, vectors to add to their embeddings) to (windows, length, width)."""
    layer = HFWrapper(
        HFObjects(None, None, None, {}, {}),
        convert_inputs=_convert_inputs,
        convert_outputs=_convert_outputs,
        mixed_precision=mixed_precision,
    )
    layer.attrs["train_pieces"] = train_pieces
    return layer


def hugging_face_objects(layer: Model) -> HFObjects:
    return layer.shims[0]._hfmodel  # type: ignore[attr-defined]


def load_pretrained(layer: Model, name: str, transformer_config: dict[str, Any]) -> None:
    """Fill the layer from the hub or a folder. spacy-transformers has no public way to do so."""
    loaded = huggingface_from_pretrained(name, {"use_fast": True}, dict(transformer_config))
    shim: Any = layer.shims[0]
    shim._hfmodel, shim._model = loaded, loaded.transformer


def _convert_inputs(model: Model, inputs: tuple, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    transformer = hugging_face_objects(model).transformer
    ids, mask, added = (xp2torch(array, device=transformer.device) for array in inputs)
    pieces = transformer.get_input_embeddings()(ids)
    embedded = (pieces.detach() + added).requires_grad_(is_train)

    def backprop(d_inputs: ArgsKwargs) -> Any:
        d_embedded = d_inputs.kwargs["inputs_embeds"]
        if model.attrs["train_pieces"]:
            pieces.backward(d_embedded)
        return torch2xp(d_embedded)

    kwargs = {"inputs_embeds": embedded, "attention_mask": mask}
    return ArgsKwargs(args=(), kwargs=kwargs), backprop


def _convert_outputs(model: Model, inputs_outputs: tuple, is_train: bool) -> tuple[Any, Callable]:
    hidden = inputs_outputs[1].last_hidden_state.float()

    def backprop(d_hidden: Any) -> ArgsKwargs:
        gradient = xp2torch(d_hidden, device=hidden.device)
        return ArgsKwargs(args=(hidden,), kwargs={"grad_tensors": [gradient]})

    return torch2xp(hidden), backprop
