"""Which numbers of a sample's pass are known once a stage is over, and the scales that they are drawn to."""

from typing import NamedTuple

import numpy as np

from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import SampleTrace
from nnviz.messages.backprop_formulas import Quantity
from nnviz.messages.backprop_stages import AnimationStage, StageKind
from nnviz.spec.address import Address
from nnviz.views.plotting.scales import round_up


class Limits(NamedTuple):
    """One scale for each kind of number, across the network, so that a vanishing gradient looks small."""

    weight: float
    value: float
    gradient: float
    pooled: float
    change: float


class ParameterValues(NamedTuple):
    value: float  # before the update
    gradient: float | None = None  # the sample's, and later the batch's
    change: float | None = None


class StageValues:
    """Arrays are cut down to the units shown. Those of wires are [unit, bias and then inputs]."""

    def __init__(self, trace: SampleTrace) -> None:
        self.trace, self.stages = trace, trace.stages
        self._places = {stage: place for place, stage in enumerate(self.stages)}
        self.limits = Limits(
            _limit([block.values[:, 1:] for block in trace.blocks]),
            _limit([*(edges.forward for edges in trace.edges), *(here.outputs for here in trace.sample.layers)]),
            _limit([array for edges in trace.edges for array in (edges.gradients, edges.backward)]),
            _limit([block.gradients for block in trace.blocks]),
            _limit([block.changes for block in trace.blocks]),
        )

    def has_reached(self, place: int, kind: StageKind, layer: int = 0) -> bool:
        return self._places.get(AnimationStage(kind, layer), np.inf) <= place

    def quantity(self, place: int, part: Quantity) -> float | None:
        """None if it is not known yet."""
        (kind, layer, unit), sample = part, self.trace.sample
        if kind == "target":
            return float(sample.target[unit])
        if layer < 0:
            return float(sample.layers[0].inputs[unit]) if place >= 0 else None
        here, is_output = sample.layers[layer], layer == len(sample.layers) - 1
        stage, values = {
            "z": (AnimationStage("sum", layer), here.sums),
            "a": (AnimationStage("activation", layer), here.outputs),
            "dz": (AnimationStage("slope", layer), here.sum_gradients),
            "da": (AnimationStage("seed") if is_output else AnimationStage("back", layer + 1), here.output_gradients),
        }[kind]
        return float(values[unit]) if values is not None and self.has_reached(place, *stage) else None

    def gradients(self, place: int, layer: int) -> tuple[Floats, float] | None:
        """What the wires are drawn by on the way back, and its scale."""
        if self.has_reached(place, "update") or not self.has_reached(place, "weights", layer):
            return None
        if self.has_reached(place, "batch"):
            return self.trace.blocks[layer].gradients, self.limits.pooled
        return self.trace.edges[layer].gradients, self.limits.gradient

    def parameter(self, place: int, address: Address) -> ParameterValues:
        columns, (layer, unit, source) = self.trace.columns, address.place
        at = columns[layer + 1].index(unit), 0 if source is None else 1 + columns[layer].index(source)
        block, gradients = self.trace.blocks[layer], self.gradients(place, layer)
        change = float(block.changes[at]) if self.has_reached(place, "update") else None
        return ParameterValues(float(block.values[at]), float(gradients[0][at]) if gradients else None, change)


def _limit(arrays: list[Floats]) -> float:
    """Nine sizes in ten are within it: a few huge ones would otherwise shrink all the rest out of sight."""
    sizes = np.sort(np.abs(np.concatenate([array.ravel() for array in arrays])))
    largest = float(sizes[int(0.9 * len(sizes))] or sizes[-1])
    return round_up(largest, (1, 1.5, 2, 3, 5, 7.5)) if 1e-300 < largest < 1e300 else 1.0
