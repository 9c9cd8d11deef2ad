"""Generators with a known density, so that the Bayes-optimal classifier can be computed."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import numpy as np

from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Array, Floats
from nnviz.spec.data import DataSpec

_SHARPEST = 1e-3  # the smallest spread: with no noise, the nearest centre wins
_ELONGATION = 3.0
_HALF_SIDE = math.sqrt(3)  # of a uniform square with standard deviation 1
_OUTSIDE = -1e12


@dataclass(frozen=True, eq=False)
class Blobs:
    """Each class is an equally weighted mixture of its blobs."""

    centres: Floats  # [blob, input], class by class
    priors: Floats
    spreads: Floats  # [blob, input]
    is_square: bool = False
    is_balanced: bool = False  # whether labels cycle through the classes instead of being random

    @property
    def labels(self) -> Array:
        return np.repeat(np.arange(len(self.priors)), len(self.centres) // len(self.priors))

    def draw(self, count: int, seed: int) -> tuple[Floats, Array]:
        u, v = stream(seed, Stream.POINTS).random((count, 2)).T
        labels = np.arange(count) % len(self.priors) if self.is_balanced else _by_chance(self.priors, v)
        each = len(self.centres) // len(self.priors)
        blob, random, size = (
            labels * each + (u * each).astype(int),
            stream(seed, Stream.NOISE),
            (count, self.centres.shape[1]),
        )
        scatter = random.uniform(-_HALF_SIDE, _HALF_SIDE, size) if self.is_square else random.standard_normal(size)
        return self.centres.take(blob, axis=0) + self.spreads.take(blob, axis=0) * scatter, labels

    def log_joint(self, x: Floats) -> Floats:
        """[point, class]: ln p(x, class), up to a constant."""
        spreads = np.maximum(self.spreads, _SHARPEST)
        logs = np.broadcast_to(-np.log(spreads).sum(axis=1), (len(x), len(spreads))).copy()
        for column in range(x.shape[1]):
            away = (x[:, column, None] - self.centres[:, column]) / spreads[:, column]
            logs += np.where(np.abs(away) > _HALF_SIDE, _OUTSIDE, 0) if self.is_square else -away * away / 2
        joint = np.logaddexp.reduce(logs.reshape(len(x), len(self.priors), -1), axis=2) + np.log(self.priors)
        return np.where(joint < _OUTSIDE / 2, _OUTSIDE, joint) if self.is_square else np.asarray(joint)


@dataclass(frozen=True, eq=False)
class Dirichlets:
    """Points are the first two components of a 3-component Dirichlet sample, minus the overall mean."""

    concentrations: Floats  # [class, 3]
    priors: Floats
    centres = np.empty((0, 2))
    labels = np.empty(0, int)

    @property
    def _mean(self) -> Floats:
        return np.asarray(self.priors @ (self.concentrations / self.concentrations.sum(axis=1, keepdims=True)))[:2]

    def draw(self, count: int, seed: int) -> tuple[Floats, Array]:
        labels = _by_chance(self.priors, stream(seed, Stream.POINTS).random(count))
        parts = stream(seed, Stream.NOISE).gamma(self.concentrations[labels]) + 1e-300
        return (parts / parts.sum(axis=1, keepdims=True))[:, :2] - self._mean, labels

    def log_joint(self, x: Floats) -> Floats:
        shares = np.column_stack([x + self._mean, 1 - (x + self._mean).sum(axis=1)])
        norms = [math.lgamma(sum(row)) - sum(map(math.lgamma, row)) for row in self.concentrations]
        joint = (
            np.einsum("ps,cs->pc", np.log(shares.clip(1e-300)), self.concentrations - 1) + norms + np.log(self.priors)
        )
        return np.asarray(np.where(shares.min(axis=1, keepdims=True) > -1e-12, joint, _OUTSIDE))


@lru_cache(maxsize=4)
def density_of(data: DataSpec, seed: int) -> Blobs | Dirichlets | None:
    if not data.has_a_density:
        return None
    data = data.filled()
    classes, noise = cast(int, data.classes), cast(float, data.noise)
    # A random stream for each class, so that adding a class does not move the others.
    randoms = [stream(seed, Stream.CENTRES, k) for k in range(classes)]
    most = {"gaussian_mixture": 5, "dirichlet": 3}.get(data.source)
    priors = np.array(data.priors or [random.integers(1, most + 1) if most else 1 for random in randoms], float)
    if data.source == "dirichlet":
        return Dirichlets(np.array([random.uniform(0, 10, 3) for random in randoms]), priors / priors.sum())
    centres = np.array(data.centres, np.float64) if data.centres else _centres(data, randoms)
    spreads = np.full(centres.shape, noise)
    if data.sizes == "two":
        spreads[1::2] *= 2
    elif data.sizes == "random":
        spreads *= stream(seed, Stream.CENTRES, classes, 1).uniform(0.5, 2.5, (len(centres), 1))
    if data.form == "elongated":
        spreads[np.arange(len(centres)), np.arange(len(centres)) % 2] *= _ELONGATION
    return Blobs(centres, priors / priors.sum(), spreads, data.form == "square", not (most or data.priors))


def _centres(data: DataSpec, randoms: list[np.random.Generator]) -> Floats:
    classes, each = len(randoms), cast(int, data.clusters)
    if data.source == "gaussian_mixture":
        return np.array([random.integers(-10, 10, data.dimensions) for random in randoms], np.float64)
    if data.source == "blobs":
        angles = np.pi * (1.25 + 2 * np.arange(classes) / classes)
        return np.column_stack([3 * np.cos(angles), 3 * np.sin(angles)])
    if not data.on_a_grid:
        return np.concatenate([random.normal(0, 10, (each, 2)) for random in randoms])
    side = math.ceil(math.sqrt(classes * each))
    cells = np.column_stack(np.divmod(randoms[0].permutation(side * side)[: classes * each], side))
    return np.asarray((cells - (side - 1) / 2) * 10.0)


def _by_chance(priors: Floats, chances: Floats) -> Array:
    return np.searchsorted(np.cumsum(priors)[:-1], chances, side="right")
