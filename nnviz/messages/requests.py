"""Requests for the results that a view wants in every frame."""

from dataclasses import dataclass
from typing import ClassVar

from nnviz.messages.description import Need, Rect
from nnviz.messages.parameters import DenseShape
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

Inputs = tuple[str, str] | None  # the plane's two inputs, by name; None leaves the choice to the data


@dataclass(frozen=True)
class Request[Result]:
    # Whether the result depends only on the data, and so stays valid during training.
    is_of_the_data: ClassVar[bool] = False
    least_rest: ClassVar[int] = 0  # how many frames an expensive result may skip while training plays
    name_in_lessons: ClassVar[str] = ""  # if not that of the class; users' files hold it
    needs: ClassVar[tuple[Need, ...]] = ("dense layers",)  # what a model must have for it to be answered
    # Whether it is slow to compute or paint, and so may skip frames during playback. None: judge by its last result.
    is_expensive: ClassVar[bool | None] = None


@dataclass(frozen=True)
class VisibleUnits:
    """Which units of each column are drawn: at most `most`, starting from the column's `firsts`."""

    most: int
    firsts: tuple[int, ...] = ()

    def columns(self, shape: DenseShape) -> tuple[range, ...]:
        firsts = (*self.firsts, *[0] * len(shape.widths))
        starts = [max(0, min(first, width - self.most)) for first, width in zip(firsts, shape.widths, strict=False)]
        return tuple(range(s, min(s + self.most, width)) for s, width in zip(starts, shape.widths, strict=True))


@dataclass(frozen=True)
class ScoresRequest(Request[Scores]):
    needs, least_rest = (), 5  # nobody reads more than ten numbers a second


@dataclass(frozen=True)
class CurvesRequest(Request[Curves]):
    needs = ()
    on_all_rows: bool = True  # once the run is paused


@dataclass(frozen=True)
class TrailsRequest(Request[Trails]):
    """Up to `most` parameters: those of `first` that exist, then the neuron's, the layer's or any."""

    needs = ()
    most: int
    first: tuple[Address, ...] = ()
    layer: int | None = None
    neuron: Neuron | None = None


@dataclass(frozen=True)
class PointsRequest(Request[Points]):
    is_of_the_data, needs = True, ("data",)
    inputs: Inputs


@dataclass(frozen=True)
class MapRequest(Request[DecisionMap]):
    needs, is_expensive = ("data",), False
    inputs: Inputs
    rect: Rect | None = None  # None: a rectangle around all the data
    aspect: float = 1.0  # the picture's width over its height
    target: int = 0
    detail: float = 1.0  # a fraction of the usual number of cells: a small picture needs fewer


@dataclass(frozen=True)
class PredictionRequest(Request[Prediction]):
    needs = ("data",)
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
