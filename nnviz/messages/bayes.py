"""Posteriors, samplers and their predictions."""

from dataclasses import dataclass

from nnviz.messages.arrays import Floats
from nnviz.messages.description import Rect
from nnviz.messages.parameters import ParameterTable
from nnviz.messages.requests import Inputs, Request
from nnviz.messages.results import DecisionMap
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.address import Address
from nnviz.spec.view_options import Belief

MOST_EXACT_PARAMETERS = 3


@dataclass(frozen=True, eq=False)
class Believed:
    map: DecisionMap  # its lines are contours of the prediction
    sample_lines: Floats  # the boundary or curve of each of some kept samples


@dataclass(frozen=True)
class BeliefMapRequest(Request[Believed | Unavailable]):
    needs = ("posterior",)
    belief: Belief
    inputs: Inputs
    rect: Rect


@dataclass(frozen=True, eq=False)
class Probed:
    means: Floats  # [probe, output]
    deviations: Floats


@dataclass(frozen=True)
class ProbeRequest(Request[Probed | Unavailable]):
    needs = ("posterior",)
    belief: Belief
    inputs: Inputs
    places: tuple[tuple[float, float], ...]


@dataclass(frozen=True, eq=False)
class WeightSpace:
    """The posterior of two parameters. Lines are [segment, 4], at 1, 2 and 3 standard deviations."""

    rect: Rect
    optimum: Floats
    ellipses: Floats
    contours: Floats
    is_marginal: bool  # if not, a slice with the other parameters at their mean under the Laplace approximation


@dataclass(frozen=True)
class WeightSpaceRequest(Request[WeightSpace | Unavailable]):
    needs = ("posterior",)
    pair: tuple[Address, ...]


@dataclass(frozen=True, eq=False)
class Attempt:
    """A sampler's next proposal, in the plane of two parameters."""

    drift: Floats
    noise: Floats
    path: Floats
    odds: float
    is_accepted: bool


@dataclass(frozen=True, eq=False)
class SamplerChain:
    step: int
    shape: ParameterTable
    addresses: tuple[Address, ...]
    here: Floats
    samples: Floats  # [sample, 2]
    kept: int
    acceptance: float
    effective: float
    attempt: Attempt | None


@dataclass(frozen=True)
class ChainRequest(Request[SamplerChain]):
    needs = ("posterior",)
    pair: tuple[Address, ...]
    with_attempt: bool


@dataclass(frozen=True, eq=False)
class SampleFunctions:
    kept: int
    next_step: int | None  # the next step at which a sample is kept; None without a sampler
    maps: tuple[DecisionMap, ...]  # of the latest samples, each with its step


@dataclass(frozen=True)
class GalleryRequest(Request[SampleFunctions]):
    needs = ("posterior",)
    inputs: Inputs
    most: int


@dataclass(frozen=True, eq=False)
class Tilt:
    """A single neuron's weighted sum over the input plane: a = at_origin + slope · position."""

    at_origin: float
    slope: Floats


@dataclass(frozen=True)
class TiltRequest(Request[Tilt]):
    inputs: Inputs
