"""The problem for a radial basis function network."""

import numpy as np
from torch import Tensor

from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Floats
from nnviz.messages.parameters import ParameterTable
from nnviz.model.interface import Model
from nnviz.model.radial import RadialModel, radial_table
from nnviz.spec.changes import Change
from nnviz.training.problem import Problem
from nnviz.training.problems.dense import with_survivors
from nnviz.training.problems.on_data import DataProblem

_MOST_ROWS = 2_000
_ROUNDS = 25


class RadialProblem(DataProblem):
    def _table(self, outputs: int) -> ParameterTable:
        return radial_table(self.features, self.settings.model.bases, outputs, self.settings.model.train_radii)

    def model_on(self, parameters: Tensor) -> Model:
        is_square = self.settings.model.basis == "square"
        return RadialModel(self.table, self.description.output, is_square, parameters, self.loss)

    @property
    def values_per_row(self) -> int:
        return self.settings.model.bases + self.description.outputs

    def cost_of_a_row(self) -> int:
        return 20 * self.table.size  # element-wise operations are slower than matrix products

    def blocks(self) -> list[list[int]]:
        """One block for each basis: its weights, centre and radius."""
        table, places = self.table, np.arange(self.table.size)
        parts = table["weights"].view(places).T, table["centres"].view(places), table["radii"].view(places)
        return [[int(i) for i in basis if i < self.trained] for basis in np.column_stack(parts)]

    def first_parameters(self) -> Floats:
        return self._placed(0)

    def carried_over(self, before: Problem, parameters: Floats, change: Change) -> Floats:
        return with_survivors(self._placed(change.step), self, before, parameters, change)

    def _placed(self, step: int) -> Floats:
        model, x = self.settings.model, self.rows("train", _MOST_ROWS).x.numpy().astype(float)
        random, vector = stream(self.settings.seed, Stream.WEIGHTS, step), np.zeros(self.table.size)
        if model.placement == "kmeans":
            centres = k_means(x, model.bases, random)
        else:
            centres = x[np.resize(random.permutation(len(x)), model.bases)]
        typical = 1.5 * float(np.sqrt(_squared_distances(x, centres).min(axis=1).mean())) or float(x.std()) or 1.0
        self.table["centres"].view(vector)[:] = centres
        self.table["radii"].view(vector)[:] = np.resize(model.radius or typical, model.bases)
        return vector


def k_means(x: Floats, count: int, random: np.random.Generator) -> Floats:
    """Lloyd's algorithm, started by greedy k-means++."""
    centres = x[[random.integers(len(x))]]
    while len(centres) < count:
        far = _squared_distances(x, centres).min(axis=1) + 1e-12
        candidates = x[random.choice(len(x), 6, p=far / far.sum())]
        best = np.minimum(far[:, None], _squared_distances(x, candidates)).sum(axis=0).argmin()
        centres = np.vstack([centres, candidates[best]])
    for _ in range(_ROUNDS):
        nearest = _squared_distances(x, centres).argmin(axis=1)
        for k in np.unique(nearest):
            centres[k] = x[nearest == k].mean(axis=0)
    return centres


def _squared_distances(x: Floats, centres: Floats) -> Floats:
    squares = (x * x).sum(axis=1)[:, None] - 2 * np.einsum("ri,ci->rc", x, centres) + (centres * centres).sum(axis=1)
    return np.asarray(np.maximum(squares, 0))
