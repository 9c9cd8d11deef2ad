"""What every drawing of a network as columns of units has in common."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QSize

from nnviz.messages.arrays import Floats
from nnviz.messages.description import Description
from nnviz.spec.address import Address, Neuron
from nnviz.views.notation import output_names, pretty
from nnviz.views.theme import Theme

_MOST_UNITS = 12
_EDGE_REACH = 6  # how near to an edge the pointer must be


def units_that_fit(height: int, smallest_pitch: int) -> int:
    return max(2, min(_MOST_UNITS, height // smallest_pitch))


class UnitColumns:
    """`columns` has the visible units, from the inputs to the outputs. A subclass decides where they go."""

    xs: Sequence[float]  # the middle of each column

    def __init__(self, theme: Theme, size: QSize, description: Description, columns: Sequence[Sequence[int]]) -> None:
        self.theme, self.size, self.description, self.columns = theme, size, description, columns
        self.input_names = [pretty(description.data.features[unit]) for unit in columns[0]]
        self.output_names = [output_names(description)[unit] for unit in columns[-1]]
        self.is_elided = [len(units) < width for units, width in zip(columns, description.shape.widths, strict=True)]
        # The weight of each edge, in the order of the weight matrices.
        self.addresses_by_layer = [
            [Address.in_layer(layer, unit, source) for unit in units for source in sources]
            for layer, (sources, units) in enumerate(pairwise(columns))
        ]
        self.addresses = [address for layer in self.addresses_by_layer for address in layer]

    def column_at(self, point: QPointF) -> int:
        return int(np.abs(np.array(self.xs) - point.x()).argmin())

    def _weight_at(self, point: QPointF, edges: Floats) -> Address | None:
        """`edges` has a row (x1, y1, x2, y2) for each of `addresses`."""
        at = np.array([point.x(), point.y()])
        start, run = edges[:, :2], edges[:, 2:] - edges[:, :2]
        along = (np.vecdot(at - start, run) / np.vecdot(run, run).clip(1)).clip(0, 1)
        distances = np.linalg.norm(start + along[:, None] * run - at, axis=1)
        return self.addresses[int(distances.argmin())] if distances.min() <= self.theme.px(_EDGE_REACH) else None


class CentredColumns(UnitColumns):
    """The units of a column are centred on one vertical line. Neurons are listed column by column."""

    def _place_units(self, xs: Sequence[float], ys: Sequence[Floats], reach: float = 0) -> None:
        """`ys` has the heights of each column's units. Edges end `reach` to the side of a centre."""
        self.xs = xs
        columns = [np.column_stack([np.full(len(heights), x), heights]) for x, heights in zip(xs, ys, strict=True)]
        self.centres_by_column: list[Floats] = columns
        self.centres: Floats = np.concatenate(columns)
        self.neurons = [Neuron(column - 1, unit) for column, units in enumerate(self.columns) for unit in units]
        aside = np.array([reach, 0])
        self.edges_by_layer: list[Floats] = [
            np.hstack([np.tile(sources + aside, (len(units), 1)), np.repeat(units - aside, len(sources), axis=0)])
            for sources, units in pairwise(columns)
        ]
        self.edges: Floats = np.concatenate(self.edges_by_layer)

    def centre(self, neuron: Neuron) -> QPointF:
        return QPointF(*self.centres[self.neurons.index(neuron)])

    def nearest_neuron(self, point: QPointF) -> Neuron:
        """In the nearest column that has any."""
        across, down = np.abs(self.centres - np.array([point.x(), point.y()])).T
        return self.neurons[int(np.lexsort((down, across))[0])]
