"""What a saved run keeps of a user's module: its first values, and enough to know it again. It keeps no code."""

from typing import Any

import numpy as np
import torch
from torch import nn

from nnviz.model.module_source import loaded_state, pickled, source_of, unpickled
from nnviz.spec.module import PickledModule
from nnviz.spec.refusal import Refusal
from nnviz.training.history_file import ArrayStore


def pack_module(module: PickledModule, store: ArrayStore) -> dict[str, Any]:
    source = source_of(module)
    vector = source.first_parameters(module.seed).numpy()
    arrays = {array.name: array.view(vector) for array in source.table.arrays}
    arrays |= {name: buffer.numpy() for name, buffer in source.first_buffers.items()}
    return {
        "name": module.name,
        "input_shape": module.input_shape,
        "seed": module.seed,
        "digest": module.digest,
        "table": _outline(module),
        "values": {name: store.put(array.astype(float).ravel()) for name, array in arrays.items()},
    }


def unpack_module(packed: dict[str, Any], store: ArrayStore, given: PickledModule | nn.Module) -> PickledModule:
    """The given module, with the first values of the saved one."""
    if isinstance(given, PickledModule) and given.digest == packed["digest"]:
        return given
    input_shape, seed = tuple(map(int, packed["input_shape"])), int(packed["seed"])
    module = given if isinstance(given, PickledModule) else pickled(given, input_shape, seed)
    if _outline(module) != packed["table"] or source_of(module).first_buffers.keys() - packed["values"].keys():
        raise Refusal(f"its run is of a {packed['name']} whose parameters are not those of the given model.")
    values = {name: torch.from_numpy(np.array(store.take(key, 1))) for name, key in packed["values"].items()}
    return pickled(loaded_state(unpickled(module), values), input_shape, seed)


def _outline(module: PickledModule) -> list[Any]:
    source = source_of(module)
    return [[array.name, list(array.shape), array.trainable, str(source.dtype)] for array in source.table.arrays]
