"""Replays strokes on a data set: points added, sprayed, moved, erased or given a value by hand."""

from dataclasses import replace
from functools import lru_cache
from itertools import count, islice

import numpy as np

from nnviz.data.dataset import Dataset, Rows
from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Floats
from nnviz.messages.drawing import columns_of, plane_of
from nnviz.spec.data import DataSpec
from nnviz.spec.names import MAX_CLASSES, MAX_ROWS
from nnviz.spec.refusal import Refusal
from nnviz.spec.strokes import Stroke, read_stroke

SPRAYED = 3  # points added at each position of a spray stroke
_PAIRS_AT_ONCE = 500_000  # (point, eraser position) pairs


def drawn_on(dataset: Dataset, data: DataSpec) -> Dataset:
    """The data set with the strokes applied. New points go into the training set."""
    names, strokes = dataset.names, [read_stroke(text) for text in data.strokes]
    if data.drawn_on not in (None, columns_of(dataset.summary)):
        note = "The points drawn by hand are set aside: they were drawn on other columns."
        return dataset.with_rows(dataset.train, dataset.test, replace(names, notes=(*names.notes, note)))

    if plane_of(dataset.summary) is None and any(stroke.places for stroke in strokes):
        raise Refusal("data.drawn: points can be drawn only with one or two inputs, both numbers, and one target.")
    sheet = _Sheet(dataset)
    for number, stroke in enumerate(strokes):
        if stroke.tool == "set":
            sheet.set(int(stroke.row), int(stroke.column), stroke.value)
        else:
            sheet.apply(stroke, number)
    values, is_test = sheet.points[:, :-1], sheet.points[:, -1] > 0
    if is_test.all():
        raise Refusal("data.drawn: at least one training point must be left.")
    x, y = np.split(values, [len(names.inputs)], axis=1)
    rows = Rows(x, y[:, 0].astype(int) if names.classes else y)
    if names.classes:
        unused = (name for number in count(len(names.classes)) if (name := str(number)) not in names.classes)
        added = islice(unused, max(0, rows.y.max() + 1 - len(names.classes)))
        names = replace(names, classes=(*names.classes, *added))
    return dataset.with_rows(rows.at(~is_test), rows.at(is_test), names)


class _Sheet:
    def __init__(self, dataset: Dataset) -> None:
        parts = enumerate((dataset.train, dataset.test))
        # A row for each point: its inputs, its target, and whether it is a test point.
        self.points = np.vstack([np.column_stack([rows.x, rows.y, np.full(len(rows), side)]) for side, rows in parts])
        self._inputs, self._has_classes = len(dataset.names.inputs), bool(dataset.names.classes)
        self._names = dataset.names
        left, right, bottom, top = dataset.summary.extent(tuple(range(min(2, self._inputs))))
        # With one input, each class is drawn on a line, so only a position's first coordinate counts.
        self._axes = 1 if self._has_classes and self._inputs == 1 else 2
        self._span = np.array([right - left, top - bottom])[: self._axes]

    def set(self, row: int, column: int, value: float) -> None:
        """A row that the data no longer has is passed over."""
        if column >= self.points.shape[1] - 1 or (column < self._inputs and self._names.inputs[column][1]):
            raise Refusal(f"data.drawn: column {column} is not one of the data's numbers.")
        if column >= self._inputs:
            self._check_class(value)
        self.points[np.argsort(self.points[:, -1], kind="stable")[row : row + 1], column] = value

    def apply(self, stroke: Stroke, number: int) -> None:
        places, present = np.array(stroke.places)[:, : self._axes], self.points[:, : self._axes]
        if stroke.tool == "erase":
            radius = np.array([stroke.width, stroke.height])[: self._axes]
            across = present.T.copy()  # numpy is slow along a short last axis
            is_hit, at_once = np.zeros(len(present), bool), _PAIRS_AT_ONCE // (len(present) + 1) + 1
            for start in range(0, len(places), at_once):
                offsets = (across - places[start : start + at_once, :, None]) / radius[:, None]
                is_hit |= (np.square(offsets).sum(axis=1) <= 1).any(axis=0)
            self.points = self.points[~is_hit]
        elif stroke.tool == "move":
            if len(present):
                present[np.square((present - places[0]) / self._span).sum(axis=1).argmin()] = places[1]
        else:
            self._add(_sprayed(stroke, number)[:, : self._axes] if stroke.tool == "spray" else places, stroke.value)

    def _check_class(self, value: float) -> None:
        if self._has_classes and value not in range(MAX_CLASSES):
            raise Refusal(f"data.drawn: a class is a number from 0 to {MAX_CLASSES - 1}, not {value:g}.")

    def _add(self, places: Floats, value: float) -> None:
        self._check_class(value)
        if len(self.points) + len(places) > MAX_ROWS:
            raise Refusal(f"data.drawn: the points are past the limit of {MAX_ROWS:,}.")
        new = np.zeros((len(places), self._inputs + 2))
        new[:, self._inputs] = value
        new[:, : self._axes] = places
        self.points = np.vstack([self.points, new])


@lru_cache(maxsize=4096)
def _sprayed(stroke: Stroke, number: int) -> Floats:
    """Points uniform over the brush. Sampled row by row, so that a stroke keeps its earlier points as it grows."""
    centres = np.repeat(stroke.places, SPRAYED, axis=0)
    area, turn = stream(0, Stream.SPRAY, number).random((len(centres), 2)).T
    offsets = np.sqrt(area)[:, None] * np.column_stack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
    return np.asarray(centres + offsets * [stroke.width, stroke.height])
