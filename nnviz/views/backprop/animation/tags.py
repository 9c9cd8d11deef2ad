"""Finds each edge of a small layer a place for its numbers, clear of the others."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from nnviz.messages.arrays import Floats
from nnviz.spec.address import Address
from nnviz.views.backprop.animation.plan import MOST_LABELLED_EDGES, Plan

_STOPS = np.linspace(0.06, 0.94, 23)


class Tags(NamedTuple):
    font: QFont
    rows: int  # 3: the name, the weight and its gradient; 2: no name; 1: the gradient replaces the weight
    boxes: dict[Address, QRectF]


def tags_for(plan: Plan, with_names: bool) -> list[Tags | None]:
    """For each layer. A layer has numbers on all of its edges, or on none."""
    return [_layer_tags(plan, layer, with_names) for layer in range(len(plan.edges))]


def _layer_tags(plan: Plan, layer: int, with_names: bool) -> Tags | None:
    edges, style = plan.edges[layer], plan.style
    if len(edges) > MOST_LABELLED_EDGES or not style.decimals or (plan.has_image and layer == 0):
        return None
    for rows in (3, 2, 1)[not with_names :]:
        for size in sorted({max(0.85, 0.9 * style.size), max(0.85, 0.75 * style.size), 0.85}, reverse=True):
            font = plan.theme.font(size)
            metrics = QFontMetricsF(font)
            width = max(map(metrics.horizontalAdvance, ("−0." + "0" * style.decimals, "−0e−0"))) + plan.theme.px(4)
            is_roomy = edges[0, 2] - edges[0, 0] >= width * (1.25 + len(edges) / 20)  # the edges must still show
            if is_roomy and (centres := _spread(edges, np.array([width, rows * metrics.height()]))) is not None:
                boxes = [
                    QRectF(x - width / 2, y - rows * metrics.height() / 2, width, rows * metrics.height())
                    for x, y in centres
                ]
                return Tags(font, rows, dict(zip(plan.addresses_by_layer[layer], boxes, strict=True)))
    return None


def _spread(edges: Floats, size: Floats) -> list[Floats] | None:
    """Steep edges choose first. Each takes the free stop that fewest other edges run through."""
    stops = edges[:, None, :2] + _STOPS[:, None] * (edges[:, None, 2:] - edges[:, None, :2])  # [edge, stop, (x, y)]
    inside = (stops[0, :, 0] - size[0] / 2 >= edges[0, 0] + 2) & (stops[0, :, 0] + size[0] / 2 <= edges[0, 2] - 2)
    steepness = np.abs(edges[:, 3] - edges[:, 1])
    # Edges lie furthest apart, and are easiest to tell apart, beside the column with more units.
    roomy = 0.75 if len(set(edges[:, 3])) >= len(set(edges[:, 1])) else 0.25
    for favourite in (roomy, 1 - roomy, 0.5, float(roomy > 0.5)):
        placed: dict[int, Floats] = {}
        for edge in np.argsort(-steepness, kind="stable").tolist():
            crossings = (np.abs(stops[:, :, 1] - stops[edge, :, 1]) < size[1] / 2).sum(axis=0)
            wanted = favourite if steepness[edge] > size[1] / 4 or len(edges) > 4 else 0.5
            cost = np.where(inside, crossings * (0 < favourite < 1) + np.abs(_STOPS - wanted), np.inf)
            for other in placed.values():
                cost[(np.abs(stops[edge] - other) < size + 2).all(axis=1)] = np.inf
            if np.isinf(cost.min()):
                break
            placed[edge] = stops[edge, cost.argmin()]
        else:
            return [placed[edge] for edge in range(len(edges))]
    return None
