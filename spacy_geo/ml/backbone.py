"""A Hugging Face encoder as a Thinc layer whose input embeddings can be added to.

This is the only module of `ml` that needs torch.
"""

from collections.abc import Callable
from typing import Any

import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, Optimizer, get_torch_default_device, torch2xp, xp2torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from transformers import AutoConfig, AutoModelForTokenClassification

_LOCATION_TAGS = ("O", "B-LOC", "I-LOC")
_ROW_PIECES = 96
_MASKED = -1e9  # added to attention logits


class _Shim(HFShim):
    keep_zeros = False

    def finish_update(self, optimizer: Optimizer) -> None:
        """Update all weights as one vector. The gradient is then clipped as a whole, as is usual
        for BERT, and a GPU is waited for once and not for each matrix."""
        trained = [weights for weights in self._model.parameters() if weights.grad is not None]
        if not trained:
            return
        with torch.no_grad():
            flat = parameters_to_vector(trained)
            gradient = parameters_to_vector(weights.grad for weights in trained)
            if self.keep_zeros:
                gradient *= flat != 0
            arrays: list[Any] = [torch2xp(flat), torch2xp(gradient)]
            updated, _ = optimizer((self.id, "weights"), *arrays)
            vector_to_parameters(xp2torch(updated, device=flat.device), trained)
        self._model.zero_grad()


def make_backbone(
    *, train_pieces: bool, input_flags: bool, frozen_layers: int, mixed_precision: bool
) -> Model:
    """Map (piece ids, mask, vectors to add to their embeddings) to (windows, length, width)."""
    return Model(
        "backbone",
        forward,
        shims=[_Shim(HFObjects(None, None, None, {}, {}))],
        attrs={
            "train_pieces": train_pieces,
            "input_flags": input_flags,
            "frozen_layers": frozen_layers,
            "mixed_precision": mixed_precision,
            "pruned": False,
        },
    )


def hugging_face_objects(layer: Model) -> HFObjects:
    return layer.shims[0]._hfmodel  # type: ignore[attr-defined]


def load_pretrained(layer: Model, name: str, transformer_config: dict[str, Any]) -> None:
    """Fill the layer from the hub or a folder. spacy-transformers has no public way to do so."""
    loaded = huggingface_from_pretrained(name, {"use_fast": True}, dict(transformer_config))
    shim: Any = layer.shims[0]
    shim._hfmodel, shim._model = loaded, loaded.transformer.to(get_torch_default_device())


def load_location_head(name: str) -> tuple[Any, Any] | None:
    """The weights and biases for O, B-LOC and I-LOC, if `name` is a tagger that has them."""
    labels = AutoConfig.from_pretrained(name).label2id
    if not labels.keys() >= set(_LOCATION_TAGS):
        return None
    head = AutoModelForTokenClassification.from_pretrained(name).classifier
    rows = [labels[tag] for tag in _LOCATION_TAGS]
    return head.weight[rows].detach().numpy(), head.bias[rows].detach().numpy()


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def is_packable(layer: Model) -> bool:
    """Other architectures number their positions, or take their masks, in their own ways."""
    return hugging_face_objects(layer).transformer.config.model_type == "bert"


def _run_packed(transformer: Any, embedded: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Lay the windows end to end in rows of like length, where each attends only to itself. Short
    and long windows then share one matrix product, with next to no padding."""
    lengths = mask.sum(dim=1).tolist()
    filled = [0] * -(-sum(lengths) // max(_ROW_PIECES, *lengths))
    slots = []
    for length in lengths:
        row = filled.index(min(filled))
        slots.append((row, filled[row]))
        filled[row] += length
    windows, positions = mask.nonzero(as_tuple=True)
    rows, starts = torch.tensor(slots, device=mask.device)[windows].T

    def pack(values: torch.Tensor) -> torch.Tensor:
        empty = values.new_zeros(len(filled), max(filled), *values.shape[1:])
        return empty.index_put((rows, starts + positions), values)

    owners = pack(windows + 1)
    apart = owners[:, None, :, None] != owners[:, None, None, :]
    hidden = transformer(
        inputs_embeds=pack(embedded[mask]),
        position_ids=pack(positions),
        attention_mask=apart * _MASKED,
    )[0][rows, starts + positions]
    return hidden.new_zeros(embedded.shape).index_put((windows, positions), hidden)


def forward(model: Model, inputs: tuple, is_train: bool) -> tuple[Any, Callable]:
    transformer = hugging_face_objects(model).transformer
    device = transformer.device
    ids, mask, added = (xp2torch(array, device=device) for array in inputs)
    if transformer.training != is_train:
        transformer.train(is_train)
    if is_train and (frozen := model.attrs["frozen_layers"]):
        for part in (transformer.embeddings, transformer.encoder.layer[:-1][:frozen]):
            part.requires_grad_(False)
    half = model.attrs["mixed_precision"] and has_bfloat16(device)
    with torch.set_grad_enabled(is_train), torch.autocast(device.type, torch.bfloat16, half):
        pieces = transformer.get_input_embeddings()(ids)
        pieces = pieces if model.attrs["train_pieces"] else pieces.detach()
        embedded = pieces + added.requires_grad_(is_train and model.attrs["input_flags"])
        if is_packable(model):
            hidden = _run_packed(transformer, embedded, mask).float()
        else:
            hidden = transformer(inputs_embeds=embedded, attention_mask=mask)[0].float()

    def backprop(d_hidden: Any) -> Any:
        model.shims[0].keep_zeros = model.attrs["pruned"]  # type: ignore[attr-defined]
        hidden.backward(xp2torch(d_hidden, device=device))
        return None if added.grad is None else torch2xp(added.grad)

    return torch2xp(hidden), backprop
