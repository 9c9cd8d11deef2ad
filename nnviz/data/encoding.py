"""Converts raw inputs, in the data's original units, to the features that the first layer sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from nnviz.messages.arrays import Array, Floats


class Feature(NamedTuple):
    name: str
    column: int  # the last raw input that it needs
    formula: Callable[[Array], Array] | None = None  # None: the raw input, unchanged


DERIVED = (
    Feature("x1^2", 0, lambda x: x[:, 0] ** 2),
    Feature("x2^2", 1, lambda x: x[:, 1] ** 2),
    Feature("x1*x2", 1, lambda x: x[:, 0] * x[:, 1]),
    Feature("sin(x1)", 0, lambda x: np.sin(x[:, 0])),
    Feature("sin(x2)", 1, lambda x: np.sin(x[:, 1])),
)


def indicators(name: str, column: int, categories: Sequence[str]) -> list[Feature]:
    """One 0-or-1 feature for each category. Two categories need only one."""

    def indicator(code: int) -> Callable[[Array], Array]:
        return lambda x: np.rint(x[:, column]).clip(0, len(categories) - 1) == code

    codes = [1] if len(categories) == 2 else range(len(categories))
    return [Feature(f"{name} = {categories[code]}", column, indicator(code)) for code in codes]


def by_columns(values: Array) -> Array:
    """A narrow array in column-major order, in which numpy reduces its columns many times faster."""
    return np.asfortranarray(values) if values.shape[1] <= 8 else values


@dataclass(frozen=True, eq=False)
class Scaling:
    shift: Floats | float = 0.0
    scale: Floats | float = 1.0

    @classmethod
    def fitted(cls, values: Floats, pooled: bool = False) -> Self:
        """Standardises each column, or uses one `pooled` scale for all. A constant column is only shifted."""
        varies = (by_columns(values) != values[0]).any(axis=0)
        mean = values.mean(axis=0)  # not by columns: the sums would round differently from those of saved runs
        variance = np.where(varies, values.var(axis=0, mean=mean[None]), 0)
        if pooled:
            return cls(mean, float(np.sqrt(variance.mean())) or 1.0)
        return cls(mean, np.sqrt(np.where(variance > 0, variance, 1)))

    def apply(self, values: Array) -> Floats:
        return np.asarray((values - self.shift) / self.scale)

    def undo(self, values: Array) -> Floats:
        return np.asarray(values * self.scale + self.shift)


@dataclass(frozen=True, eq=False)
class Encoder:
    features: tuple[Feature, ...]
    scaling: Scaling

    def __call__(self, raw: Array) -> Floats:
        values = raw.take([feature.column for feature in self.features], axis=1).astype(float, copy=False)
        for position, feature in enumerate(self.features):
            if feature.formula:
                values[:, position] = feature.formula(raw)
        return self.scaling.apply(values)

    def standardized_on(self, raw: Array) -> Self:
        return replace(self, scaling=Scaling.fitted(replace(self, scaling=Scaling())(raw)))
