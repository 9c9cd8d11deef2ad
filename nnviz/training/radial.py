"""The problem for a radial basis function network."""

import numpy as np
from torch import Tensor

from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Floats
from nnviz.messages.description import Shape
from nnviz.model.interface import Model
from nnviz.model.radial import RadialModel
from nnviz.training.problem import Problem

_MOST_ROWS = 2_000
_ROUNDS = 25


class RadialProblem(Problem):
    def cost_of_a_row(self) -> int:
        return 20 * self.shape.size  # element-wise operations are slower than matrix products

    def _shape(self, features: int, outputs: int) -> Shape:
        return Shape((features, self.settings.model.bases, outputs), biased_layers=1)

    def model_on(self, parameters: Tensor) -> Model:
        is_square = self.settings.model.basis == "square"
        return RadialModel(self.shape, self.description.output, is_square, parameters, self.loss)

    @property
    def penalised(self) -> slice:
        """A penalty on a centre would pull it to the origin for no reason, so only w is penalised."""
        return self.shape.weight_span(1)

    @property
    def trained(self) -> int:
        return self.shape.size if self.settings.model.train_radii else self.shape.weight_count

    def blocks(self) -> list[list[int]]:
        """One block for each basis: its weights, centre and radius."""
        places = np.arange(self.shape.size)
        parts = self.shape.weights(places, 1).T, self.shape.weights(places, 0), self.shape.biases(places, 0)
        return [[int(i) for i in basis if i < self.trained] for basis in np.column_stack(parts)]

    def first_parameters(self) -> Floats:
        return self.fresh_parameters(0)

    def fresh_parameters(self, occasion: int) -> Floats:
        model, x = self.settings.model, self.rows("train", _MOST_ROWS).x.numpy().astype(float)
        random, vector = stream(self.settings.seed, Stream.WEIGHTS, occasion), np.zeros(self.shape.size)
        if model.placement == "kmeans":
            centres = k_means(x, model.bases, random)
        else:
            centres = x[np.resize(random.permutation(len(x)), model.bases)]
        typical = 1.5 * float(np.sqrt(_squared_distances(x, centres).min(axis=1).mean())) or float(x.std()) or 1.0
        self.shape.weights(vector, 0)[:] = centres
        self.shape.biases(vector, 0)[:] = np.resize(model.radius or typical, model.bases)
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
