"""Weights as lines and biases as bars: the colour is the sign, and the thickness or length the size."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnviz.messages.arrays import Floats
from nnviz.views.network.geometry import Geometry
from nnviz.views.plotting.strokes import draw_segments
from nnviz.views.theme import Theme

_LEVELS = 12


def flat_pen(colour: QColor | str, width: float) -> QPen:
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


def widest_wire(geometry: Geometry) -> float:
    """A dense network gets finer lines."""
    return float(np.clip(52 / len(geometry.edges) ** 0.5, 2.2, 7)) * geometry.theme.scale


def wire_pen(theme: Theme, share: float, widest: float) -> QPen:
    """`share` is the weight as a part of the scale's limit, from −1 to 1."""
    colour = theme.positive if share > 0 else theme.negative if share < 0 else theme.faint
    return flat_pen(theme.tint(colour, 0.25 + 0.7 * abs(share) ** 0.8), max(1, widest * abs(share)))


class Wires:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry, theme = geometry, geometry.theme
        # Weak weights first, so that strong ones lie on top; negative before positive.
        shares = [sign * level / _LEVELS for level in range(_LEVELS + 1) for sign in (-1, 1)]
        self._pens = [wire_pen(theme, share, widest_wire(geometry)) for share in shares]
        self._bare = flat_pen(theme.border, 1)
        self._bar_pens = [flat_pen(colour, geometry.bar) for colour in (theme.negative, theme.positive)]
        self._bar_middles = geometry.centres[geometry.first_biased :] + np.array(
            [0, (geometry.side + geometry.bar) / 2 + 2]
        )

    def draw_bare(self, painter: QPainter) -> None:
        draw_segments(painter, self._bare, self._geometry.edges)

    def draw_weights(self, painter: QPainter, weights: Floats, limit: float) -> None:
        levels = np.ceil(np.minimum(np.abs(weights) / limit, 1) * _LEVELS - 0.2).astype(int)
        pens = 2 * levels + (weights > 0)
        edges, start = self._geometry.edges[pens.argsort(kind="stable")], 0
        for pen, count in zip(self._pens, np.bincount(pens).tolist(), strict=False):
            draw_segments(painter, pen, edges[start : start + count])
            start += count

    def draw_biases(self, painter: QPainter, biases: Floats, limit: float) -> None:
        bars = self._bars(biases / limit)
        for pen, chosen in zip(self._bar_pens, (biases < 0, biases > 0), strict=True):
            draw_segments(painter, pen, bars[chosen])

    def draw_bias_gradients(self, painter: QPainter, gradients: Floats, limit: float) -> None:
        """A thinner bar under the bias's own."""
        width = max(2, self._geometry.bar // 2)
        bars = self._bars(gradients / limit)
        bars[:, 1::2] += (self._geometry.bar + width) / 2
        draw_segments(painter, flat_pen(self._geometry.theme.gradient, width), bars[bars[:, 0] != bars[:, 2]])

    def _bars(self, shares: Floats) -> Floats:
        bars = np.hstack([self._bar_middles, self._bar_middles])
        bars[:, 2] += shares.clip(-1, 1) * self._geometry.side / 2
        return bars
