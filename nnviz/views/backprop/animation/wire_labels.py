"""Finds each wire a place for its label, clear of the other labels and of the other wires."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from nnviz.messages.arrays import Floats
from nnviz.spec.address import Address
from nnviz.views.backprop.animation.layout import MOST_LABELLED_WIRES, NetworkLayout

_ALONG = np.linspace(0.04, 0.96, 47)
_ASIDE = np.array([0, -0.15, 0.15, -0.3, 0.3, -0.42, 0.42])  # in heights of a label, which still lies on its wire


class WireLabels(NamedTuple):
    """A label's rows are its name, the two factors and the product. With fewer, the first ones are left out."""

    font: QFont
    rows: int
    line: float
    margin: float  # for a sign before the numbers
    boxes: dict[Address, QRectF]


def label_size(layout: NetworkLayout, size: float) -> WireLabels:
    """The measures of labels in one size of type, with no places yet."""
    font = layout.theme.font(size)
    metrics = QFontMetricsF(font)
    return WireLabels(font, 3, round(metrics.height() + 1), metrics.horizontalAdvance("→") + 2, {})


def label_width(layout: NetworkLayout, labels: WireLabels) -> float:
    advance = QFontMetricsF(labels.font).horizontalAdvance
    widest = max(advance("−0." + "0" * max(2, layout.style.decimals)), advance("−0e−0"))
    return labels.margin + widest + 0.55 * labels.line


def labels_of_layer(layout: NetworkLayout, layer: int) -> WireLabels | None:
    """A layer keeps labels on all of its wires, or on none."""
    wires = layout.addresses_by_layer[layer]
    return None if len(wires) > MOST_LABELLED_WIRES or (layout.has_image and layer == 0) else labels_for(layout, wires)


def labels_for(layout: NetworkLayout, wires: Sequence[Address]) -> WireLabels | None:
    """For some wires of one layer, in as large a type as fits."""
    if not (wires and layout.style.decimals):
        return None
    edges = np.array([layout.edge(wire) for wire in wires])
    span = layout.spans[wires[0].layer][1], layout.spans[wires[0].layer + 1][0]
    shapes = [(4, 1.0), (4, 0.92), (3, 1.0), (3, 0.92), (4, 0.84), (3, 0.84), (3, 0.76), (3, 0.68), (2, 0.84), (2, 0.7)]
    for rows, size in dict.fromkeys(
        (rows, max(0.85, share * layout.style.size)) for rows, share in (*shapes, (1, 0.8))
    ):
        labels = label_size(layout, size)
        width, height = label_width(layout, labels), rows * labels.line + 4
        if (centres := _spread(edges, width, height, span, layout.size.height())) is not None:
            boxes = (QRectF(round(x - width / 2), round(y - height / 2), width, height) for x, y in centres)
            return labels._replace(rows=rows, boxes=dict(zip(wires, boxes, strict=True)))
    return None


def _spread(edges: Floats, width: float, height: float, span: tuple[float, float], bottom: float) -> Floats | None:
    """The labels' centres. The wire with the fewest free places chooses first."""
    x = span[0] + _ALONG * (span[1] - span[0])
    slopes = (edges[:, 3] - edges[:, 1]) / (edges[:, 2] - edges[:, 0])
    on_wire = edges[:, 1, None] + slopes[:, None] * (x - edges[:, 0, None])  # [wire, along]
    y = on_wire[:, :, None] + _ASIDE * height  # [wire, along, aside]
    # Another wire is clear of a label if it stays above or below it for the label's whole width.
    clearance = (height + np.abs(slopes) * width) / 2 + 3
    is_crossed = np.abs(y[:, None] - on_wire[None, :, :, None]) < clearance[None, :, None, None]
    is_crossed[range(len(edges)), range(len(edges))] = False
    is_inside = ((x - width / 2 >= span[0] + 6) & (x + width / 2 <= span[1] - 6))[:, None]
    is_free = is_inside & ~is_crossed.any(axis=1) & (y >= height / 2 + 1) & (y <= bottom - height / 2 - 1)
    # Wires that cross keep their labels on one side of the crossing, and level ones in the middle.
    is_a_fan = 1 in (len(set(edges[:, 1])), len(set(edges[:, 3])))
    for favourite in (0.5, 0.25, 0.75, 0, 1) if is_a_fan else (0.72, 0.28):
        wanted = np.where((slopes == 0) & (0 < favourite < 1), 0.5, favourite)[:, None, None]
        is_on_that_side = is_a_fan | ((_ALONG[:, None] - 0.5) * (wanted - 0.5) >= 0)
        costs = np.where(is_free & is_on_that_side, np.abs(_ALONG[:, None] - wanted) + 0.3 * np.abs(_ASIDE), np.inf)
        centres = np.empty((len(edges), 2))
        for wire in np.argsort(is_free.sum(axis=(1, 2)), kind="stable").tolist():
            along, aside = np.unravel_index(costs[wire].argmin(), costs.shape[1:])
            if np.isinf(costs[wire, along, aside]):
                break
            centres[wire] = left, top = x[along], y[wire, along, aside]
            costs[(np.abs(x - left) < width + 3)[:, None] & (np.abs(y - top) < height + 3)] = np.inf
        else:
            return centres
    return None


def row_in(box: QRectF, top: float, labels: WireLabels) -> tuple[QRectF, QRectF]:
    """The places of a sign and a number, in a column."""
    sign = QRectF(box.left() + 3, top, labels.margin, labels.line)
    return sign, QRectF(sign.right(), top, box.right() - 3 - sign.right(), labels.line)
