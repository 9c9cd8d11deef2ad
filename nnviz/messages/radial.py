"""Radial bases, and how much data a model needs."""

from dataclasses import dataclass

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.requests import Inputs, Request
from nnviz.messages.unavailable import Unavailable


@dataclass(frozen=True, eq=False)
class BasesShown:
    """In the data's original units. A radius of 1 is `unit` long along each axis."""

    centres: Floats
    radii: Floats
    weights: Floats  # [basis, output]
    shift: Floats
    unit: Floats
    columns: tuple[int, ...]  # which of the model's inputs each axis is
    is_square: bool
    moving: Array  # the bases that the next step moves, if it moves only some
    fit_places: Floats  # training points, and the chosen basis's value at each
    fits: Floats


@dataclass(frozen=True)
class BasesRequest(Request[BasesShown | Unavailable]):
    needs = ("radial bases",)
    inputs: Inputs
    fit_to: int | None


@dataclass(frozen=True, eq=False)
class DataNeeded:
    steps: int
    draws: int
    rows: Array
    errors: Floats  # the mean test error over the draws, for each number of training rows
    doubts: Floats  # the standard error of each


@dataclass(frozen=True)
class DataNeededRequest(Request[DataNeeded]):
    needs = ("data",)
