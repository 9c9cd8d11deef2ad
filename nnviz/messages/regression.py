"""How well a regression fits, and its coefficients."""

from dataclasses import dataclass
from typing import NamedTuple

from nnviz.messages.arrays import Floats
from nnviz.messages.description import DataSummary, Description
from nnviz.messages.requests import Request


class Errors(NamedTuple):
    """In the target's original units. NaN where there are no rows."""

    mse: float
    mae: float
    r2: float


@dataclass(frozen=True, eq=False)
class Fit:
    """Arrays have the training rows and then the test rows, in the order of Points."""

    step: int
    data: DataSummary
    actual: Floats
    predicted: Floats
    train_count: int
    errors: tuple[Errors, Errors]  # of training and of test rows
    is_sampled: bool  # whether the errors are of these rows only


@dataclass(frozen=True)
class FitRequest(Request[Fit]):
    target: int = 0


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The least-squares linear fit to the training rows' features, in original units."""

    data: DataSummary
    slopes: Floats
    intercept: float
    errors: tuple[Errors, Errors]
    curve: Floats  # [point, (x, y)], where there is one input


@dataclass(frozen=True)
class LeastSquaresRequest(Request[LeastSquares]):
    is_of_the_data = True
    target: int = 0


@dataclass(frozen=True, eq=False)
class Slopes:
    """The mean derivative of one output's weighted sum with respect to each feature, in original units."""

    step: int
    description: Description
    output: int
    slopes: Floats
    intercept: float | None  # None unless the network is linear
    means: Floats  # of each feature, on the training rows
    deviations: Floats
    is_standardized: bool


@dataclass(frozen=True)
class SlopesRequest(Request[Slopes]):
    is_expensive = True
    output: int = 0
