"""Arrays that a layer keeps in its attrs, which Thinc then saves compressed."""

import io
from typing import Any

import numpy as np
from thinc.api import Model, deserialize_attr, serialize_attr


class Packed:
    def to_arrays(self) -> dict[str, Any]:
        raise NotImplementedError

    def from_arrays(self, arrays: dict[str, Any]) -> None:
        raise NotImplementedError


@serialize_attr.register(Packed)
def _serialize(_: Packed, value: Packed, name: str, model: Model) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, **value.to_arrays())
    return file.getvalue()


@deserialize_attr.register(Packed)
def _deserialize(current: Packed, value: bytes, name: str, model: Model) -> Packed:
    current.from_arrays(dict(np.load(io.BytesIO(value), allow_pickle=False)))
    return current
