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


def make_backbone(*, train_pieces: bool, mixed_precision: bool) -> Model:
    """Map (piece ids, mask, vectors to add to their embeddings) to (windows, length, width)."""
    layer: Model = Model("backbone", forward, shims=[_Shim(HFObjects(None, None, None, {}, {}))])
    layer.attrs.update(train_pieces=train_pieces, mixed_precision=mixed_precision, pruned=False)
    return layer


def hugging_face_objects(layer: Model) -> HFObjects:
    return layer.shims[0]._hfmodel  # type: ignore[attr-defined]


def load_pretrained(layer: Model, name: str, transformer_config: dict[str, Any]) -> None:
    """Fill the layer from the hub or a folder. spacy-transformers has no public way to do so."""
    loaded = huggingface_from_pretrained(name, {"use_fast": True}, dict(transformer_config))
    shim: Any = layer.shims[0]
    shim._hfmodel, shim._model = loaded, loaded.transformer.to(get_torch_default_device())


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def forward(model: Model, inputs: tuple, is_train: bool) -> tuple[Any, Callable]:
    transformer = hugging_face_objects(model).transformer
    device = transformer.device
    ids, mask, added = (xp2torch(array, device=device) for array in inputs)
    if transformer.training != is_train:
        transformer.train(is_train)
    half = model.attrs["mixed_precision"] and has_bfloat16(device)
    with torch.set_grad_enabled(is_train), torch.autocast(device.type, torch.bfloat16, half):
        pieces = transformer.get_input_embeddings()(ids)
        pieces = pieces if model.attrs["train_pieces"] else pieces.detach()
        embedded = pieces + added.requires_grad_(is_train)
        hidden = transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state.float()

    def backprop(d_hidden: Any) -> Any:
        model.shims[0].keep_zeros = model.attrs["pruned"]  # type: ignore[attr-defined]
        hidden.backward(xp2torch(d_hidden, device=device))
        return torch2xp(added.grad)  # type: ignore[arg-type]

    return torch2xp(hidden), backprop
