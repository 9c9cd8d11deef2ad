"""The numbers of a journey, as they stand once a stage is over."""

from typing import NamedTuple

import numpy as np

from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import SampleTrace
from nnviz.messages.backprop_formulas import Role
from nnviz.spec.address import Address, Neuron
from nnviz.views.backprop.stages import AnimationStage, Kind, stages_of
from nnviz.views.plotting.scales import round_up


class Cell(NamedTuple):
    value: float
    role: Role
    is_new: bool = False


class Limits(NamedTuple):
    """One scale for each kind of number, across the network, so that a starving layer looks starved."""

    weight: float
    value: float
    gradient: float
    pooled: float
    change: float


class Story:
    """Arrays are cut down to the units shown. Those of edges are [unit, bias and then inputs]."""

    def __init__(self, journey: SampleTrace) -> None:
        self.journey, self.stages = journey, stages_of(journey)
        self._places = {stage: place for place, stage in enumerate(self.stages)}
        self.limits = Limits(
            _limit([block.values[:, 1:] for block in journey.blocks]),
            _limit([*(edges.forward for edges in journey.edges), *(here.outputs for here in journey.sample.layers)]),
            _limit([array for edges in journey.edges for array in (edges.gradients, edges.backward)]),
            _limit([block.gradients for block in journey.blocks]),
            _limit([block.changes for block in journey.blocks]),
        )

    def has_reached(self, place: int, kind: Kind, layer: int = 0) -> bool:
        return self._places.get(AnimationStage(kind, layer), np.inf) <= place

    def cells(self, place: int, neuron: Neuron) -> list[Cell | None]:
        """A unit's sum and activation, then the gradients at those two. None is not known yet."""
        (layer, unit), layers = neuron, self.journey.sample.layers
        here, arriving = layers[layer], layers[layer].output_gradients
        known: list[tuple[AnimationStage, Floats | None, Role]] = [
            (AnimationStage("sum", layer), here.sums, "value"),
            (AnimationStage("activation", layer), here.outputs, "value"),
            (AnimationStage("slope", layer), here.sum_gradients, "gradient"),
            (
                AnimationStage("seed") if layer == len(layers) - 1 else AnimationStage("back", layer + 1),
                arriving,
                "gradient",
            ),
        ]
        return [
            Cell(float(values[unit]), role, self._places[stage] == place)
            if values is not None and self.has_reached(place, *stage)
            else None
            for stage, values, role in known
        ]

    def gradients(self, place: int, layer: int) -> tuple[Floats, float] | None:
        """What the edges are drawn by on the way back, and its scale."""
        if self.has_reached(place, "update") or not self.has_reached(place, "weights", layer):
            return None
        if self.has_reached(place, "batch"):
            return self.journey.blocks[layer].gradients, self.limits.pooled
        return self.journey.edges[layer].gradients, self.limits.gradient

    def numbers(self, place: int, address: Address, moved: float = 1.0) -> tuple[float, Cell | None]:
        """A parameter's value, `moved` of the way through the update, and its gradient or its change."""
        columns, (layer, unit, source) = self.journey.columns, address.place
        at = columns[layer + 1].index(unit), 0 if source is None else 1 + columns[layer].index(source)
        block = self.journey.blocks[layer]
        if self.has_reached(place, "update"):
            return float(block.values[at] + moved * block.changes[at]), Cell(float(block.changes[at]), "plain")
        gradients = self.gradients(place, layer)
        return float(block.values[at]), gradients and Cell(float(gradients[0][at]), "gradient")


def _limit(arrays: list[Floats]) -> float:
    """Nine sizes in ten are within it: a few huge ones would otherwise shrink all the rest out of sight."""
    sizes = np.sort(np.abs(np.concatenate([array.ravel() for array in arrays])))
    largest = float(sizes[int(0.9 * len(sizes))] or sizes[-1])
    return round_up(largest, (1, 1.5, 2, 3, 5, 7.5)) if 1e-300 < largest < 1e300 else 1.0
