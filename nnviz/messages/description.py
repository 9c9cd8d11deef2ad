"""What a run's data and model are, as opposed to what the model has learned."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nnviz.messages.parameters import DenseShape, ParameterTable
from nnviz.spec.ids import HasId
from nnviz.spec.names import ActivationName, Kind, LossName, Task

# What a view, a tab or a request may need of a model. A posterior needs second derivatives and vmap.
Need = Literal["data", "dense layers", "radial bases", "surface", "posterior", "module"]
_PROVIDED: dict[Kind, frozenset[Need]] = {
    "mlp": frozenset({"data", "posterior", "dense layers"}),
    "radial": frozenset({"data", "posterior", "radial bases"}),
    "surface": frozenset({"surface"}),
    "module": frozenset({"data", "module"}),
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
class Description:
    """A view reads only the parts that its `needs` guarantee."""

    kind: Kind
    parameters: ParameterTable
    data_or_none: DataSummary | None = None
    output: str = ""  # the output's activation
    outputs: int = 0
    loss: LossName | Literal[""] = ""
    activations: tuple[ActivationName, ...] = ()  # of the hidden dense layers
    formula: str = ""  # of a surface

    def has(self, *needs: Need) -> bool:
        return _PROVIDED[self.kind].issuperset(needs)

    @property
    def data(self) -> DataSummary:
        assert self.data_or_none is not None
        return self.data_or_none

    @property
    def shape(self) -> DenseShape:
        assert isinstance(self.parameters, DenseShape)
        return self.parameters
