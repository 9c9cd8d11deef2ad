"""A data set that is split, encoded and ready to train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from nnviz.data.encoding import Encoder, Feature, Scaling, by_columns
from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary, Input
from nnviz.spec.names import MAX_FEATURES
from nnviz.spec.refusal import Refusal, quoted, suggest

_MOST_VALUES = 60_000_000  # MNIST has 55 million


@dataclass(frozen=True, eq=False)
class Rows:
    x: Array  # [row, raw input]
    y: Array  # [row] of class numbers, or [row, target]

    def __len__(self) -> int:
        return len(self.x)

    def at(self, rows: Array | slice) -> Self:
        return type(self)(self.x[rows], self.y[rows])


@lru_cache(maxsize=16)
def shown_rows(count: int, most: int) -> Array | slice:
    """A fixed sample of rows, for when all of them would take too long to draw or score."""
    return slice(None) if count <= most else np.sort(stream(0, Stream.SHOWN_ROWS).permutation(count)[:most])


@dataclass(frozen=True)
class Names:
    """What the columns of some Rows are called."""

    source: str
    inputs: tuple[tuple[str, tuple[str, ...]], ...]  # each with its categories
    chosen: tuple[str, ...]
    offered: tuple[str, ...]
    targets: tuple[str, ...]
    classes: tuple[str, ...]  # none for regression
    offered_targets: tuple[str, ...] = ()
    shared_unit: bool = False
    notes: tuple[str, ...] = ()
    leak: str = ""  # the note about an input that leaks the target


class Dataset:
    def __init__(
        self,
        train: Rows,
        test: Rows,
        names: Names,
        features: Sequence[Feature],
        scaling: Scaling | None,
        sides: Array | None = None,
    ) -> None:
        """With no `scaling` given, inputs and numeric targets are standardised on the training rows."""
        if len(features) > MAX_FEATURES:
            raise Refusal(f"data.features: {len(features):,} inputs are past the limit of {MAX_FEATURES:,}.")
        if (values := (len(train) + len(test)) * len(features)) > _MOST_VALUES:
            raise Refusal(
                f"data.features: with an input for each category, the rows hold {values:,} values, past the limit of "
                f"{_MOST_VALUES:,}. Use fewer columns or samples."
            )
        self.train, self.test, self.names = train, test, names
        self.sides = sides  # each row's side of the split, if the rows were given and not generated
        self.encode = Encoder(tuple(features), scaling or Scaling())
        self.target_scaling = Scaling()
        self._given_scaling = scaling
        if scaling is None:
            self.encode = self.encode.standardized_on(train.x)
            if not names.classes:
                # With one scale for all targets, the loss is a simple multiple of the loss in their original units.
                self.target_scaling = Scaling.fitted(train.y, pooled=True)

    def with_rows(self, train: Rows, test: Rows, names: Names) -> Self:
        return type(self)(train, test, names, self.encode.features, self._given_scaling)

    def with_saved_rows(self, train: Rows, test: Rows) -> Self:
        """Raises ValueError unless the rows match this data set's shape and classes."""
        for rows in (train, test):
            fits = rows.x.shape[1:] == self.train.x.shape[1:] and rows.y.shape == (len(rows), *self.train.y.shape[1:])
            if not (fits and len(train) and np.isfinite(rows.x).all() and np.isfinite(rows.y).all()):
                raise ValueError("the saved rows do not fit the experiment")
            if self.names.classes and not (
                rows.y.dtype.kind == "i" and np.isin(rows.y, range(len(self.names.classes))).all()
            ):
                raise ValueError("the saved rows have other classes")
        return self.with_rows(train, test, self.names)

    @cached_property
    def summary(self) -> DataSummary:
        names = self.names
        targets = np.concatenate([self.train.y, self.test.y])
        return DataSummary(
            name=names.source,
            task="classification" if names.classes else "regression",
            inputs=self._inputs(),
            telling=self._telling(),
            shared_unit=names.shared_unit,
            features=tuple(feature.name for feature in self.encode.features),
            chosen=names.chosen,
            offered=names.offered,
            targets=names.targets,
            offered_targets=names.offered_targets,
            target_range=(float(targets.min()), float(targets.max())),
            classes=names.classes,
            train_rows=len(self.train),
            test_rows=len(self.test),
            notes=names.notes,
        )

    def parse(self, cells: Sequence[str]) -> Floats:
        """One row of raw inputs from typed text."""
        inputs = self.names.inputs
        if len(cells) != len(inputs):
            listed = ", ".join(name for name, _ in inputs[:12]) + (", …" if len(inputs) > 12 else "")
            raise Refusal(f"needs {len(inputs)} values ({listed}), not {len(cells)}.")
        return np.array([parse_cell(cell.strip(), *named) for cell, named in zip(cells, inputs, strict=True)])

    def _inputs(self) -> tuple[Input, ...]:
        both = [by_columns(rows.x) for rows in (self.train, self.test) if len(rows)]
        low = np.min([x.min(axis=0) for x in both], axis=0)
        high = np.max([x.max(axis=0) for x in both], axis=0)
        typical = self.train.x.mean(axis=0)
        for column, (_, categories) in enumerate(self.names.inputs):
            if categories:
                typical[column] = np.bincount(self.train.x[:, column].astype(int)).argmax()
        return tuple(
            Input(name, float(low[i]), float(high[i]), float(typical[i]), categories)
            for i, (name, categories) in enumerate(self.names.inputs)
        )

    def _telling(self) -> tuple[int, ...]:
        """Greedily picks the two inputs that best explain the target linearly, preferring numbers to categories."""
        if len(self.names.inputs) <= 2:
            return tuple(range(len(self.names.inputs)))
        rows = self.train.at(shown_rows(len(self.train), 2_000))
        y = np.eye(len(self.names.classes))[rows.y] if self.names.classes else rows.y
        x = Scaling.fitted(rows.x).apply(rows.x)
        handicap = np.array([np.inf if categories else 0 for _, categories in self.names.inputs])
        picked: list[int] = []
        for _ in range(2):
            power = (x * x).sum(axis=0) + 1e-9
            ranking = np.argsort(handicap - ((x.T @ y) ** 2).sum(axis=1) / power, kind="stable")
            best = next(int(column) for column in ranking if column not in picked)
            x = x - np.outer(x[:, best], x[:, best] @ x / power[best])
            picked.append(best)
        return tuple(picked)


def parse_cell(cell: str, name: str, categories: tuple[str, ...]) -> float:
    if categories:
        alike = [category for category in categories if category.casefold() == cell.casefold()]
        if (cell := alike[0] if len(alike) == 1 else cell) not in categories:
            raise Refusal(f"{quoted(cell)} is no category of {quoted(name)}. {suggest(cell, categories)}")
        return categories.index(cell)
    try:
        if abs(value := float(cell)) <= 1e15:
            return value
    except ValueError:
        pass
    raise Refusal(f"{quoted(name)} must be a number within ±1e15, not {quoted(cell)}.")
