"""The table of a model's named arrays, and where each lies in the flat vector that training moves."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np

from nnviz.messages.arrays import Array
from nnviz.spec.address import Address

# Penalties apply to weights, and optionally to biases. A position is a centre, or a point on a surface.
Role = Literal["weight", "bias", "position", "radius"]


class ArraySpec(NamedTuple):
    name: str
    shape: tuple[int, ...]
    role: Role
    layer: str  # as the window names it
    trainable: bool = True


@dataclass(frozen=True)
class Parameter:
    name: str
    shape: tuple[int, ...]
    offset: int
    role: Role
    layer: str
    trainable: bool = field(compare=False)  # freezing an array does not move it

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    def view[Vector](self, vector: Vector) -> Vector:
        """Of a numpy array or a tensor."""
        return vector[self.span].reshape(self.shape)  # type: ignore[index, no-any-return]


@dataclass(frozen=True)
class ParameterTable:
    """The arrays are in the vector's order, with the trainable ones first."""

    arrays: tuple[Parameter, ...]
    layer_names: tuple[str, ...]  # from input to output
    summary: str  # such as "2-4-1"

    @classmethod
    def of(cls, specs: Iterable[ArraySpec], summary: str, layer_names: Iterable[str] = ()) -> Self:
        arrays, offset = [], 0
        for name, shape, role, layer, trainable in specs:
            arrays.append(Parameter(name, shape, offset, role, layer, trainable))
            offset += math.prod(shape)
        return cls(tuple(arrays), tuple(dict.fromkeys(layer_names or (array.layer for array in arrays))), summary)

    def __getitem__(self, name: str) -> Parameter:
        return self._by_name[name]

    def __str__(self) -> str:
        return self.summary

    @cached_property
    def size(self) -> int:
        return sum(array.size for array in self.arrays)

    @cached_property
    def trained(self) -> int:
        return sum(array.size for array in self.arrays if array.trainable)

    @property
    def layers(self) -> int:
        return len(self.layer_names)

    def of_layer(self, layer: int) -> tuple[Parameter, ...]:
        """A layer's arrays, with its bias or radii last."""
        return self._by_layer[layer]

    def layer_of(self, address: Address) -> int:
        return self.layer_names.index(self[address.name].layer)

    def weights(self, vector: Array, layer: int) -> Array:
        """A layer's first array, as a view of the vector. For a dense layer it is [unit, input]."""
        return np.atleast_2d(self.of_layer(layer)[0].view(vector))

    def biases(self, vector: Array, layer: int) -> Array:
        """Empty for a layer that has none."""
        last = self.of_layer(layer)[-1]
        return last.view(vector) if last.role in ("bias", "radius") else vector[:0]

    def layer_sizes(self, vector: Array) -> Array:
        """The root mean square of each layer's weights."""
        parts = [vector[arrays[0].span] for arrays in self._by_layer]
        return np.array([math.sqrt(np.einsum("i,i", part, part, dtype=float) / part.size) for part in parts])

    def has(self, address: Address) -> bool:
        return self._find(address) is not None

    def index(self, address: Address) -> int:
        if (index := self._find(address)) is None:
            raise KeyError(address)
        return index

    def address(self, index: int) -> Address:
        array = self.arrays[bisect_right(self.arrays, index, key=lambda array: array.offset) - 1]
        return Address(array.name, tuple(map(int, np.unravel_index(index - array.offset, array.shape))))

    def _find(self, address: Address) -> int | None:
        if array := self._by_name.get(address.name):
            shape = array.shape
        elif address.is_dense and address.layer < self.layers:
            # [layer, unit, input] also counts through the layers of other models, such as centres and radii.
            arrays = self.of_layer(address.layer)
            array = arrays[-1 if address.input is None else 0]
            shape = (1, *array.shape) if array.role == "position" and len(array.shape) == 1 else array.shape
        else:
            return None
        if len(address.index) != len(shape):
            return None
        offset = 0
        for position, length in zip(address.index, shape, strict=True):
            if not 0 <= position < length:
                return None
            offset = offset * length + position
        return array.offset + offset

    @cached_property
    def _by_name(self) -> dict[str, Parameter]:
        return {array.name: array for array in self.arrays}

    @cached_property
    def _by_layer(self) -> tuple[tuple[Parameter, ...], ...]:
        ordered = sorted(self.arrays, key=lambda array: array.role in ("bias", "radius"))
        return tuple(tuple(array for array in ordered if array.layer == name) for name in self.layer_names)


class DenseShape(ParameterTable):
    """The table of a chain of dense layers: all weights, layer by layer, then all biases."""

    @classmethod
    def with_widths(cls, widths: Iterable[int], train_biases: bool = True) -> Self:
        """The widths are those of the features, the hidden layers and the outputs."""
        widths = tuple(widths)
        weights, biases = [], []
        for layer, (inputs, units) in enumerate(pairwise(widths)):
            weights.append(ArraySpec(f"layer{layer}.weight", (units, inputs), "weight", f"Layer {layer + 1}"))
            biases.append(ArraySpec(f"layer{layer}.bias", (units,), "bias", f"Layer {layer + 1}", train_biases))
        return cls.of([*weights, *biases], "-".join(map(str, widths)))

    @cached_property
    def widths(self) -> tuple[int, ...]:
        return (self.arrays[0].shape[1], *(array.shape[0] for array in self.arrays[: self.layers]))

    @property
    def weight_count(self) -> int:
        return self.arrays[self.layers].offset

    def of_unit(self, layer: int, unit: int) -> Iterator[Address]:
        """A unit's bias and incoming weights."""
        yield Address.in_layer(layer, unit)
        yield from (Address.in_layer(layer, unit, source) for source in range(self.widths[layer]))
