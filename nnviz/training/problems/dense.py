"""The problem for a network of dense layers."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.parameters import DenseShape, ParameterTable
from nnviz.model.initialisation import drawn, first_parameters
from nnviz.model.interface import Model, Noise
from nnviz.model.network import Network
from nnviz.spec.changes import Change
from nnviz.training.chance import StepChance
from nnviz.training.problem import NoiseAt, Problem
from nnviz.training.problems.on_data import DataProblem


class DenseProblem(DataProblem):
    def _table(self, outputs: int) -> ParameterTable:
        model = self.settings.model
        return DenseShape.with_widths((self.features, *model.hidden, outputs), model.train_biases)

    def model_on(self, parameters: Tensor) -> Model:
        return Network(self.shape, (*self.description.activations, self.description.output), parameters, self.loss)

    def first_parameters(self) -> Floats:
        return first_parameters(self.shape, self.settings.model, self.settings.seed)

    @property
    def values_per_row(self) -> int:
        return sum(self.shape.widths[1:])

    @property
    def penalised(self) -> slice:
        """Biases that are not trained still count in the penalty, if it includes biases."""
        return slice(None if self.settings.objective.penalize_biases else self.shape.weight_count)

    def noise(self) -> NoiseAt | None:
        widths, keep = list(self.settings.model.hidden), 1 - self.settings.model.dropout
        if not (self.settings.model.dropout and widths):
            return None
        chance = StepChance(self.settings.seed)

        def dropout_masks(step: int, rows: int) -> Noise:
            draws = torch.rand(rows, sum(widths), generator=chance.at(step), dtype=self.dtype)
            return draws.lt_(keep).div_(keep).split_with_sizes(widths, 1)

        return dropout_masks

    def carried_over(self, before: Problem, parameters: Floats, change: Change) -> Floats:
        vector = drawn(self.shape, self.settings.model.init, self.settings.seed, change.step)
        return with_survivors(vector, self, before, parameters, change)


def with_survivors(vector: Floats, after: Problem, before: Problem, old: Floats, change: Change) -> Floats:
    """Units that survive a change keep their biases and the weights between them. The rest of `vector` stays."""
    # One entry per new column of units, starting at the inputs: (its old column, its units' old indices), or None.
    old_features = {name: place for place, name in enumerate(before.description.data.features)}
    hidden = [o and (o[0] + 1, o[1]) for o in change.lineage(before.settings.model)]
    same_outputs = (before.description.outputs == 1) == (after.description.outputs == 1)
    columns = [
        (0, [old_features.get(name, -1) for name in after.description.data.features]),
        *hidden,
        (before.table.layers, list(range(before.description.outputs))) if same_outputs else None,
    ]
    for layer, (source, target) in enumerate(pairwise(columns)):
        if target is None:
            continue
        old_layer = target[0] - 1
        weights, biases = after.table.weights(vector, layer), after.table.biases(vector, layer)
        units, old_units = _kept(target[1], len(weights))
        if len(biases):
            biases[units] = before.table.biases(old, old_layer)[old_units]
        if source is not None and source[0] == old_layer:
            inputs, old_inputs = _kept(source[1], weights.shape[1])
            weights[np.ix_(units, inputs)] = before.table.weights(old, old_layer)[np.ix_(old_units, old_inputs)]
    return vector


def _kept(old_places: list[int], width: int) -> tuple[Array, Array]:
    places = np.array(old_places[:width], int)
    return np.flatnonzero(places >= 0), places[places >= 0]
