"""The confusion matrix."""

from dataclasses import dataclass

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary
from nnviz.messages.requests import Request
from nnviz.spec.view_options import Part


@dataclass(frozen=True, eq=False)
class Confusion:
    """`rows` are those of the chosen cell, or else all mistakes: most confident first, and limited in number."""

    step: int
    data: DataSummary
    part: Part
    counts: Array  # [true class, predicted class]
    cell: tuple[int, int] | None
    rows: Array
    inputs: Array  # [row, raw input]
    actual: Array
    predicted: Array
    outputs: Floats  # for the predicted class


@dataclass(frozen=True)
class ConfusionRequest(Request[Confusion]):
    is_expensive = True
    needs = ("data",)
    part: Part
    cell: tuple[int, int] | None
