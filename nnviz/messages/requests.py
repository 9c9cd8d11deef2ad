"""Requests for the results that a view wants in every frame."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from nnviz.messages.description import Rect, Shape
from nnviz.messages.results import (
    Curves,
    DecisionMap,
    Parameters,
    Points,
    Prediction,
    Scores,
    Trails,
    UnitMaps,
)
from nnviz.spec.address import Address, Neuron
from nnviz.spec.names import ANY_KIND, ON_DATA, Kind

Result = TypeVar("Result")
Inputs = tuple[str, str] | None  # the plane's two inputs, by name; None leaves the choice to the data


@dataclass(frozen=True)
class Request(Generic[Result]):
    # Whether the result depends only on the data, and so stays valid during training.
    is_of_the_data: ClassVar[bool] = False
    kinds: ClassVar[tuple[Kind, ...]] = ("mlp",)  # the kinds of model that support it
    # Whether it is slow to compute or paint, and so may skip frames during playback. None: judge by its last result.
    is_expensive: ClassVar[bool | None] = None


@dataclass(frozen=True)
class VisibleUnits:
    """Which units of each column are drawn: at most `most`, starting from the column's `firsts`."""

    most: int
    firsts: tuple[int, ...] = ()

    def columns(self, shape: Shape) -> tuple[range, ...]:
        firsts = (*self.firsts, *[0] * len(shape.widths))
        starts = [max(0, min(first, width - self.most)) for first, width in zip(firsts, shape.widths, strict=False)]
        return tuple(range(s, min(s + self.most, width)) for s, width in zip(starts, shape.widths, strict=True))


@dataclass(frozen=True)
class ScoresRequest(Request[Scores]):
    kinds = ANY_KIND


@dataclass(frozen=True)
class CurvesRequest(Request[Curves]):
    kinds = ANY_KIND
    on_all_rows: bool = True  # once the run is paused


@dataclass(frozen=True)
class TrailsRequest(Request[Trails]):
    """Up to `most` parameters: those of `first` that exist, then the neuron's, the layer's or any."""

    kinds = ANY_KIND
    most: int
    first: tuple[Address, ...] = ()
    layer: int | None = None
    neuron: Neuron | None = None


@dataclass(frozen=True)
class PointsRequest(Request[Points]):
    is_of_the_data, kinds = True, ON_DATA
    inputs: Inputs


@dataclass(frozen=True)
class MapRequest(Request[DecisionMap]):
    kinds, is_expensive = ON_DATA, False
    inputs: Inputs
    rect: Rect | None = None  # None: a rectangle around all the data
    aspect: float = 1.0  # the picture's width over its height
    target: int = 0
    detail: float = 1.0  # a fraction of the usual number of cells: a small picture needs fewer


@dataclass(frozen=True)
class PredictionRequest(Request[Prediction]):
    kinds = ON_DATA
    inputs: Inputs
    at: tuple[float, float]


@dataclass(frozen=True)
class ParametersRequest(Request[Parameters]):
    is_expensive = True
    window: VisibleUnits


@dataclass(frozen=True)
class UnitMapsRequest(Request[UnitMaps]):
    is_expensive = True
    inputs: Inputs
    of: VisibleUnits | Neuron
    side: int
