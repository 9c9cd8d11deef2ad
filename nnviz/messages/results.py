"""Results of requests. Each carries the step that it was computed at, which lags behind the run if it was slow."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary, Description, Rect
from nnviz.spec.address import Address, Neuron


@dataclass(frozen=True)
class Scores:
    """NaN stands for "does not apply": there are no test rows, or no classes."""

    step: int
    train_loss: float
    test_loss: float
    penalty: float
    train_accuracy: float
    test_accuracy: float
    sampled: int | None = None  # how many training and test rows each were scored, if not all

    @property
    def values(self) -> tuple[float, ...]:
        return self.train_loss, self.test_loss, self.penalty, self.train_accuracy, self.test_accuracy


@dataclass(frozen=True, eq=False)
class WholeRun:
    """All the recorded rows of a rewound run. They begin with the final rows of its `Track`."""

    steps: Array
    values: Floats  # [step, curve]
    last_step: int  # which need not have been recorded
    diverges: bool


@dataclass(frozen=True, eq=False)
class Track:
    """Values against steps. The last row is the current step; the others are final."""

    history_id: object  # while this is unchanged, so are the final rows
    steps: Array
    values: Floats  # [step, curve]
    whole: WholeRun | None = None  # only after a rewind

    def row(self, index: int) -> tuple[int, Floats]:
        """A step and its values. Past the current step, the count goes on through the later rows."""
        if self.whole and index >= len(self.steps):
            return int(self.whole.steps[index - 1]), self.whole.values[index - 1]
        return int(self.steps[index]), self.values[index]

    def mapped(self, function: Callable[[Floats], Floats]) -> Self:
        whole = self.whole and replace(self.whole, values=function(self.whole.values))
        return replace(self, values=function(self.values), whole=whole)


@dataclass(frozen=True, eq=False)
class Curves:
    track: Track  # in the order of Scores.values
    sampled: int | None


@dataclass(frozen=True, eq=False)
class Trails:
    track: Track
    addresses: tuple[Address, ...]
    candidates: int  # how many parameters these were picked from
    description: Description


@dataclass(frozen=True, eq=False)
class Points:
    data: DataSummary
    axes: tuple[int, ...]
    train_x: Floats  # [point, axis]
    train_y: Array
    test_x: Floats
    test_y: Array


@dataclass(frozen=True, eq=False)
class DecisionMap:
    """Arrays are [row, column], with row 0 at the bottom. With one input there is one row."""

    step: int
    data: DataSummary
    axes: tuple[int, ...]
    rect: Rect  # through the centres of the outermost cells
    outputs: Floats  # [row, column, output]: probabilities, or values in the target's original units
    lines: Floats  # [segment, (x1, y1, x2, y2)]: the boundary, or a regression's level lines


@dataclass(frozen=True, eq=False)
class Prediction:
    step: int
    at: tuple[float, ...]
    outputs: Floats


@dataclass(frozen=True, eq=False)
class Block:
    """One array for each layer, cut down to the units shown: [unit, bias and then inputs]."""

    values: Floats
    gradients: Floats  # of the next update
    changes: Floats  # what the next update adds


@dataclass(frozen=True, eq=False)
class Parameters:
    step: int
    description: Description
    columns: tuple[range, ...]  # the units shown, from the inputs to the outputs
    layers: tuple[Block, ...]
    has_update: bool = True  # False if a step is too slow to preview: gradients and changes are then 0
    # Of the units shown, those that dropout silences for the next batch's first sample. None without dropout.
    dropped: tuple[Neuron, ...] | None = None


@dataclass(frozen=True, eq=False)
class UnitMaps:
    step: int
    description: Description
    neurons: tuple[Neuron, ...]
    values: Floats  # [neuron, row, column], with row 0 at the bottom; one row where there is one input
