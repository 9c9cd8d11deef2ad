"""What the views of backpropagation ask, and are told. All of it is about the update that training takes next."""

from dataclasses import dataclass
from typing import NamedTuple

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.backprop_formulas import Equation
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.messages.description import Description
from nnviz.messages.requests import MapRequest, Request, VisibleUnits
from nnviz.messages.results import Block, DecisionMap, Track
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import DataPoint, NotationName

Sample = int | DataPoint


@dataclass(frozen=True, eq=False)
class LayerPass:
    """One sample's way through a layer and back. Each array has a number for every unit, or every input."""

    inputs: Floats
    sums: Floats
    activations: Floats
    mask: Floats | None  # dropout's
    slopes: Floats  # of each activation, by its own sum
    output_gradients: Floats | None  # before dropout is undone; None where the loss goes straight to the sums
    sum_gradients: Floats
    input_gradients: Floats

    @property
    def outputs(self) -> Floats:
        return self.activations if self.mask is None else self.activations * self.mask


@dataclass(frozen=True, eq=False)
class SamplePass:
    step: int
    description: Description
    place: int | None  # in the batch; None for a point that is not in it
    batch_size: int
    layers: tuple[LayerPass, ...]
    target: Floats
    losses: Floats  # one for each output

    @property
    def loss(self) -> float:
        return float(self.losses.sum())


@dataclass(frozen=True, eq=False)
class EdgePass:
    """What one sample sends along the edges of a layer, for the units shown: [unit, bias and then inputs]."""

    forward: Floats  # w × input: the terms of each unit's sum
    backward: Floats  # w × ∂L/∂z: the terms of each input's gradient. It has no column for the bias.
    gradients: Floats  # ∂L/∂w = ∂L/∂z × input


class SampleRow(NamedTuple):
    """The sample in the data, for editing it there."""

    index: int  # type: ignore[assignment]  # counting the training rows, and then the test rows
    values: Floats  # its raw inputs, then its targets or its class
    columns: tuple[int | None, ...]  # which of those each feature is; None for one that is computed from them
    units: Floats  # how much a raw value changes when each feature, and then each target, changes by 1


@dataclass(frozen=True, eq=False)
class SampleTrace:
    sample: SamplePass
    columns: tuple[tuple[int, ...], ...]  # the units shown, from the inputs to the outputs
    blocks: tuple[Block, ...]
    edges: tuple[EdgePass, ...]
    loss_after: float  # the same sample's
    is_pooled: bool  # whether the update's gradient is more than this sample's own
    is_scaled: bool  # whether the targets are standardised
    stages: tuple[AnimationStage, ...]
    row: SampleRow
    chosen: tuple[int, ...]  # each column's selected unit, or else the one that stands for it
    # Each stage's arithmetic: of every unit in a narrow layer, and of the chosen one in a wide layer.
    equations: tuple[tuple[Equation, ...], ...]  # empty if the request has no notation

    def stage_at(self, place: int) -> AnimationStage:
        return self.stages[min(place, len(self.stages) - 1)]


@dataclass(frozen=True)
class SampleTraceRequest(Request[SampleTrace]):
    is_expensive, name_in_lessons = True, "journey"
    sample: Sample
    window: VisibleUnits
    pinned: Address | Neuron | None = None  # the selection: it is shown and worked out, however wide its layer
    notation: NotationName | None = None


@dataclass(frozen=True, eq=False)
class BatchPoints:
    """The chosen sample is last, after as much of the batch as is worth marking."""

    x: Floats  # [point, raw input]
    y: Array


@dataclass(frozen=True)
class BatchPointsRequest(Request[BatchPoints]):
    sample: Sample


@dataclass(frozen=True)
class MovedMapRequest(Request[DecisionMap]):
    """The map of the weights that lie `share` of the way through the update."""

    map: MapRequest
    share: float


@dataclass(frozen=True, eq=False)
class Derivation:
    step: int
    description: Description
    address: Address
    chain: tuple[Equation, ...]  # the first gives the sample's gradient
    update: tuple[Equation, ...]  # the last gives the new value
    checks: tuple[Equation, ...]
    before: float
    gradient: float
    after: float


@dataclass(frozen=True)
class DerivationRequest(Request[Derivation]):
    is_expensive = True
    sample: Sample
    address: Address | None  # None, or one that the network lacks: the output layer's first weight
    notation: NotationName = "indexed"
    check: bool = False


@dataclass(frozen=True, eq=False)
class Inside:
    """`z`, and all that follows it, is the sample's own unless another z is being tried."""

    description: Description
    neuron: Neuron
    activation: str
    equations: tuple[Equation, ...]
    own: tuple[float, float]  # the sample's sum and activation
    z: float
    a: float
    slope: float
    curve: Floats  # [(z, a), point]
    softmax: Floats | None  # [(logit, exponential, probability), class]
    shift: float  # taken off the logits, where their exponentials would overflow


@dataclass(frozen=True)
class InsideRequest(Request[Inside]):
    is_expensive = True
    sample: Sample
    neuron: Neuron | None
    notation: NotationName = "indexed"
    z: float | None = None


@dataclass(frozen=True, eq=False)
class Contributions:
    """Gradients of the loss alone, without the penalties."""

    description: Description
    address: Address
    place: int | None
    shares: Floats  # each sample's gradient for the one parameter
    total: float
    is_mean: bool
    arrows: Floats  # [sample, (along the full gradient, across it)]: they add up to the batch's gradient
    full_length: float
    batch_degrees: float  # to the full gradient
    sample_degrees: float
    sampled: int | None  # the rows behind the full gradient, if not all


@dataclass(frozen=True)
class ContributionsRequest(Request[Contributions]):
    is_expensive = True
    sample: Sample
    address: Address | None


class Box(NamedTuple):
    """An operation, with the sample's row of what it takes and of the gradient that it hands back."""

    name: str
    layer: int | None  # None for the loss
    parameters: str  # their name and shape
    source: str
    inputs: Floats
    gradients: Floats | None  # None where the loss's backward jumps over it
    batch_inputs: Floats  # [row, unit], for the first rows of the batch
    batch_gradients: Floats | None
    values: Floats | None  # of its parameters, as a matrix


@dataclass(frozen=True, eq=False)
class Operations:
    journey: SampleTrace
    boxes: tuple[Box, ...]
    first_row: int  # where the boxes' rows start in the batch
    batch_losses: Floats


@dataclass(frozen=True)
class OperationsRequest(Request[Operations]):
    is_expensive = True
    sample: Sample
    pinned: Address | Neuron | None = None


@dataclass(frozen=True)
class GradientSizesRequest(Request[Track]):
    pass


@dataclass(frozen=True, eq=False)
class LayerHealth:
    activation: str
    span: tuple[float, float]
    shares: Floats  # of the activations, in equal bins across the span
    flat_shares: Floats  # the part of those that let almost no gradient through
    off_share: float  # a ReLU's zeros, which are left out of the bins because they would dwarf the rest
    dead: Array  # a flag for each unit
    saturated: Array


@dataclass(frozen=True, eq=False)
class Health:
    rows: int
    layers: tuple[LayerHealth, ...]  # the output layer too


@dataclass(frozen=True)
class HealthRequest(Request[Health]):
    pass
