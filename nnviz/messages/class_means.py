"""Class means, and the regions of the best possible classifier."""

from dataclasses import dataclass
from typing import Literal

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary, Rect
from nnviz.messages.requests import Inputs, Request
from nnviz.messages.results import DecisionMap, Track
from nnviz.messages.unavailable import Unavailable


@dataclass(frozen=True, eq=False)
class Means:
    """The last layer's weights beside the conditional means of its inputs. Arrays are [class, dimension]."""

    step: int
    names: tuple[str, ...]  # of the dimensions
    dimensions: int  # the total number, including those not listed
    classes: tuple[str, ...]
    weights: Floats
    means: Floats
    correlations: Floats  # [dimension]; NaN where either side is constant
    h_score: float
    over_time: Track  # the correlations


@dataclass(frozen=True)
class MeansRequest(Request[Means]):
    form: Literal["raw", "regulated", "corrected"]
    most: int  # the most dimensions to list


@dataclass(frozen=True, eq=False)
class Embedding:
    """Features f(x) and class vectors g(y), both centred, in two dimensions."""

    names: tuple[str, str]
    data: DataSummary
    features: Floats
    labels: Array
    class_vectors: Floats


@dataclass(frozen=True)
class EmbeddingRequest(Request[Embedding]):
    pass


@dataclass(frozen=True, eq=False)
class Regions:
    """The Bayes-optimal classifier, computed from the data generator's true density."""

    map: DecisionMap
    centres: Floats  # [centre, input]; none where the classes have no centres to move
    labels: Array
    priors: Floats
    bayes_error: float  # NaN until it has been worked out


@dataclass(frozen=True)
class RegionsRequest(Request[Regions | Unavailable]):
    is_of_the_data, needs = True, ("data",)
    inputs: Inputs
    rect: Rect
