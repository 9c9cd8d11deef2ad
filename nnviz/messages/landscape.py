"""The objective over a plane of the parameters, and a run's path in that plane."""

from dataclasses import dataclass

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import Rect
from nnviz.messages.parameters import ParameterTable
from nnviz.messages.requests import Request
from nnviz.spec.address import Address
from nnviz.spec.ids import HasId


@dataclass(frozen=True, eq=False)
class Plane(HasId):
    """The parameters at a point of the plane are origin + point @ basis. A 1-D slice has one axis."""

    shape: ParameterTable
    origin: Floats
    basis: Floats  # [axis, parameter], orthonormal
    addresses: tuple[Address, ...]  # if the axes are single parameters
    explained: float  # the fraction of the path's variance that lies in the plane; NaN while there is no path


@dataclass(frozen=True, eq=False)
class Slice:
    """Arrays are [row, column], with row 0 at the bottom."""

    step: int
    plane: Plane
    rect: Rect
    values: Floats  # the training loss plus the penalties
    heights: Floats  # from 0 to 1: in proportion to the values, unless `is_log`
    is_log: bool
    lines: Floats  # contours, as [segment, (x1, y1, x2, y2)]
    sampled: int | None  # the training rows that were used, if not all


@dataclass(frozen=True)
class Comparison:
    step: int
    true_loss: float  # at the run's real parameters
    slice_loss: float  # at their projection onto the plane


@dataclass(frozen=True, eq=False)
class Route:
    plane: Plane
    steps: Array
    places: Floats  # [step, axis]; the last is the present
    downhill: Floats  # minus the gradient of the next batch
    momentum: Floats  # minus the optimiser's running average of earlier gradients
    next_place: Floats
    now: Comparison
    next_loss: float
    probed: Comparison | None
    parameters: Floats


@dataclass(frozen=True)
class SliceRequest(Request[Slice]):
    needs = ()
    pair: tuple[Address, ...] | None  # None for the principal plane; missing parameters default to the first two
    aspect: float = 1.0
    reach: float = 1.0  # 2 shows twice as far


@dataclass(frozen=True)
class RouteRequest(Request[Route]):
    needs = ()
    plane: Plane
    probe: int | None = None  # a recorded step to compare the two losses at
