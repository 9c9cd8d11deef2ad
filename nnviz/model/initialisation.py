"""The weights that a network starts from."""

from collections.abc import Callable

import numpy as np

from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Floats
from nnviz.messages.parameters import DenseShape
from nnviz.spec.model import ModelSpec
from nnviz.spec.refusal import Refusal

# Each draws the incoming weights of one unit, in a layer of `units`.
INITIALISATIONS: dict[str, Callable[[np.random.Generator, int, int], Floats]] = {
    "xavier": lambda random, inputs, units: random.uniform(-1, 1, inputs) * np.sqrt(6 / (inputs + units)),
    "he": lambda random, inputs, units: random.standard_normal(inputs) * np.sqrt(2 / inputs),
    "normal": lambda random, inputs, units: random.standard_normal(inputs),
    "uniform": lambda random, inputs, units: random.uniform(-0.5, 0.5, inputs),
    "zeros": lambda random, inputs, units: np.zeros(inputs),
}


def drawn(shape: DenseShape, init: str, seed: int, occasion: int = 0) -> Floats:
    """Each unit has its own random stream, so adding a unit does not change the others' weights."""
    vector = np.zeros(shape.size)
    for layer in range(shape.layers):
        weights, biases = shape.weights(vector, layer), shape.biases(vector, layer)
        units, inputs = weights.shape
        for unit in range(units):
            random = stream(seed, Stream.WEIGHTS, occasion, layer, unit)
            biases[unit] = random.standard_normal() if init == "normal" else 0
            weights[unit] = INITIALISATIONS[init](random, inputs, units)
    return vector


def first_parameters(shape: DenseShape, model: ModelSpec, seed: int) -> Floats:
    vector = drawn(shape, model.init, seed)
    for key, given, part in (
        ("weights", model.weights, shape.weights),
        ("biases", model.biases, shape.biases),
    ):
        if given is None:
            continue
        if len(given) != shape.layers:
            raise Refusal(f"model.{key}: a {shape} network has {shape.layers} layers of {key}, not {len(given)}.")
        for layer, values in enumerate(given):
            wanted = part(vector, layer)
            if (found := _size(values)) != (needed := " × ".join(map(str, wanted.shape))):
                layout = "units × inputs" if key == "weights" else "one for each unit"
                raise Refusal(
                    f"model.{key}[{layer}] has the wrong shape: a {shape} network needs {needed} ({layout}), "
                    f"not {found}."
                )
            wanted[:] = values
    return vector


def _size(values: tuple[object, ...]) -> str:
    lengths = {len(row) for row in values if isinstance(row, tuple)}
    if len(lengths) > 1:
        return "rows of different lengths"
    return " × ".join(map(str, [len(values), *lengths]))
