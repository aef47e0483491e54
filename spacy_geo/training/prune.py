"""Magnitude pruning with rewinding: our reading of the paper's lottery ticket. Needs torch."""

import torch
from thinc.api import Model

from ..ml.backbone import hugging_face_objects


def prune_and_rewind(trained: Model, earlier: Model, share: float) -> None:
    """Zero the weights of `earlier` that ended smallest in `trained`, `share` of each matrix of
    the backbone's layers. They stay zero when `earlier` is trained again."""
    after, before = (_matrices(model) for model in (trained, earlier))
    if [matrix.shape for matrix in after] != [matrix.shape for matrix in before]:
        raise ValueError("The two models have different backbones.")
    with torch.no_grad():
        for final, rewound in zip(after, before, strict=True):
            count = round(share * final.numel())
            smallest = final.abs().view(-1).topk(count, largest=False, sorted=False).indices
            rewound.view(-1)[smallest] = 0
    earlier.get_ref("backbone").attrs["pruned"] = True


def _matrices(model: Model) -> list[torch.Tensor]:
    modules = hugging_face_objects(model.get_ref("backbone")).transformer.modules()
    return [module.weight for module in modules if isinstance(module, torch.nn.Linear)]
