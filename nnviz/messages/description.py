"""What a run's data and network are, as opposed to what the network has learned."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np

from nnviz.messages.arrays import Array
from nnviz.spec.address import Address
from nnviz.spec.ids import HasId
from nnviz.spec.names import ActivationName, Kind, LossName, Task

# What a view, a tab or a request may need of a model.
Need = Literal["data", "dense layers", "radial bases", "surface"]
_PROVIDED: dict[Kind, frozenset[Need]] = {
    "mlp": frozenset({"data", "dense layers"}),
    "radial": frozenset({"data", "radial bases"}),
    "surface": frozenset({"surface"}),
}


class Rect(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True)
class Input:
    """One raw input, in the data's own units. A category is stored as its position in `categories`."""

    name: str
    low: float
    high: float
    typical: float  # the mean of the training rows, or their most common category
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class DataSummary(HasId):
    """Its id is that of its data set."""

    name: str
    task: Task
    inputs: tuple[Input, ...]
    telling: tuple[int, ...]  # the one or two inputs that are most informative about the target
    shared_unit: bool
    features: tuple[str, ...]  # the first layer's inputs; a categorical column gives several
    chosen: tuple[str, ...]  # data.features, with its default filled in
    offered: tuple[str, ...]  # what data.features may name
    targets: tuple[str, ...]
    offered_targets: tuple[str, ...]
    target_range: tuple[float, float]
    classes: tuple[str, ...]
    train_rows: int
    test_rows: int
    notes: tuple[str, ...]  # what was left out, and why

    def axes(self, names: tuple[str, str] | None) -> tuple[int, ...]:
        """The inputs to plot against: the named pair if the data has both, otherwise `telling`."""
        known = [item.name for item in self.inputs]
        if names and len(known) > 2 and names[0] != names[1] and all(name in known for name in names):
            return known.index(names[0]), known.index(names[1])
        return self.telling

    def extent(self, axes: tuple[int, ...]) -> Rect:
        """A rectangle around all the data. With one input, the vertical axis is the target."""
        spans = [(self.inputs[axis].low, self.inputs[axis].high) for axis in axes]
        spans += [(0.0, 1.0) if self.classes else self.target_range] * (2 - len(axes))
        margins = [0.06 * (high - low) or max(1.0, abs(low) / 10) for low, high in spans]
        (left, right), (bottom, top) = spans
        return Rect(left - margins[0], right + margins[0], bottom - margins[1], top + margins[1])


@dataclass(frozen=True)
class Shape:
    """Where each parameter lies in the flat vector: all weights, layer by layer, then all biases."""

    widths: tuple[int, ...]  # features, hidden layers, outputs
    biased_layers: int = 99  # how many layers have biases: 1 for radial bases (the radii), 0 for a surface

    @property
    def layers(self) -> int:
        return len(self.widths) - 1

    @cached_property
    def _starts(self) -> tuple[int, ...]:
        sizes = [inputs * units for inputs, units in pairwise(self.widths)] + [
            units if layer < self.biased_layers else 0 for layer, units in enumerate(self.widths[1:])
        ]
        return (0, *accumulate(sizes))

    @property
    def size(self) -> int:
        return self._starts[-1]

    @property
    def weight_count(self) -> int:
        return self._starts[self.layers]

    def weight_span(self, layer: int) -> slice:
        return slice(self._starts[layer], self._starts[layer + 1])

    def bias_span(self, layer: int) -> slice:
        return self.weight_span(self.layers + layer)

    def weights(self, vector: Array, layer: int) -> Array:
        """A layer's [unit, input] matrix, as a view of the vector."""
        return vector[self.weight_span(layer)].reshape(self.widths[layer + 1], self.widths[layer])

    def biases(self, vector: Array, layer: int) -> Array:
        return vector[self.bias_span(layer)]

    def layer_sizes(self, vector: Array) -> Array:
        """The root mean square of each layer's weights."""
        parts = [vector[self.weight_span(layer)] for layer in range(self.layers)]
        return np.sqrt([np.einsum("i,i", part, part, dtype=float) / part.size for part in parts])

    def has(self, address: Address) -> bool:
        layer, unit, source = address
        if source is None and layer >= self.biased_layers:
            return False
        return 0 <= layer < self.layers and unit < self.widths[layer + 1] and (source or 0) < self.widths[layer]

    def index(self, address: Address) -> int:
        layer, unit, source = address
        if source is None:
            return self._starts[self.layers + layer] + unit
        return self._starts[layer] + unit * self.widths[layer] + source

    def address(self, index: int) -> Address:
        block = int(np.searchsorted(self._starts, index, side="right")) - 1
        offset = index - self._starts[block]
        if block >= self.layers:
            return Address(block - self.layers, offset)
        return Address(block, *divmod(offset, self.widths[block]))

    def of_unit(self, layer: int, unit: int) -> Iterator[Address]:
        """A unit's bias and incoming weights."""
        yield Address(layer, unit)
        yield from (Address(layer, unit, source) for source in range(self.widths[layer]))

    def __str__(self) -> str:
        return "-".join(map(str, self.widths))


@dataclass(frozen=True)
class Description:
    data: DataSummary
    shape: Shape
    activations: tuple[ActivationName, ...]  # of the hidden layers
    output: str
    loss: LossName
    kind: Kind = "mlp"
    surface: str = ""  # the formula, if the model is a point on a surface; its data is then a dummy

    def has(self, *needs: Need) -> bool:
        return _PROVIDED[self.kind].issuperset(needs)
