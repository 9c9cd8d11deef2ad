"""Weights as lines and biases as bars: the colour is the sign, and the thickness or length the size."""

import math
from collections import deque
from itertools import accumulate, pairwise

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.views.network.geometry import Geometry
from nnviz.views.notation import brief
from nnviz.views.plotting.layers import copied, draw_layer
from nnviz.views.plotting.strokes import draw_segments, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.legend import Entry

_LEVELS = 12
_EDGES_A_FRAME = 60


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
    """Wide lines are the slowest thing in a frame, so they are kept in a pixmap and repainted a layer at a time."""

    def __init__(self, geometry: Geometry, lettering: QPixmap) -> None:
        self._geometry, theme = geometry, geometry.theme
        # Weak weights first, so that strong ones lie on top; negative before positive.
        shares = [sign * level / _LEVELS for level in range(_LEVELS + 1) for sign in (-1, 1)]
        self._pens = [flat_pen(theme.border, 1), *(wire_pen(theme, s, widest_wire(geometry)) for s in shares)]
        self._lettering, self.backdrop = lettering, copied(lettering)
        ends = [0, *accumulate(len(sources) * len(units) for sources, units in pairwise(geometry.columns))]
        self._turns = deque((layer, slice(*span)) for layer, span in enumerate(pairwise(ends)))
        self._painted = np.full(len(geometry.edges), -1)

    def paint(self, weights: Floats | None, limit: float, is_hurried: bool) -> bool:
        """Bare lines, if no weights are given. In a hurry some layers may wait a frame, and this returns False."""
        pens = np.zeros_like(self._painted)
        if weights is not None:
            levels = np.ceil(np.minimum(np.abs(weights) / limit, 1) * _LEVELS - 0.2).astype(int)
            pens = 1 + 2 * levels + (weights > 0)
        if self._geometry.theme.is_figure:  # strokes that are painted over would stay in the figure
            self.backdrop = copied(self._lettering)
            with smooth_painter(self.backdrop) as painter:
                self._stroke(painter, self._geometry.edges, pens)
            return True
        allowance = _EDGES_A_FRAME if is_hurried and self._painted.min() >= 0 else math.inf
        for _ in range(len(self._turns)):
            layer, span = self._turns[0]
            if not np.array_equal(pens[span], self._painted[span]):
                if allowance <= 0:
                    return False
                self._paint_layer(layer, self._geometry.edges[span], pens[span])
                self._painted[span], allowance = pens[span], allowance - len(pens[span])
            self._turns.rotate(-1)
        return True

    def _paint_layer(self, layer: int, edges: Floats, pens: Array) -> None:
        left, right = self._geometry.xs[layer : layer + 2]
        with smooth_painter(self.backdrop) as painter:
            painter.setClipRect(QRect(left, 0, right - left, self._geometry.size.height()))
            draw_layer(painter, self._lettering)
            self._stroke(painter, edges, pens)

    def _stroke(self, painter: QPainter, edges: Floats, pens: Array) -> None:
        edges, start = edges[pens.argsort(kind="stable")], 0
        for pen, count in zip(self._pens, np.bincount(pens).tolist(), strict=False):
            draw_segments(painter, pen, edges[start : start + count])
            start += count


def bias_entry(theme: Theme, limit: float) -> Entry:
    """A bias bar between the values at its two ends."""

    def swatch(painter: QPainter, box: QRectF) -> None:
        bar = QRectF(box.left(), box.center().y() - theme.px(3), box.width(), 2 * theme.px(3))
        painter.fillRect(bar, QColor(theme.well))
        painter.fillRect(bar.adjusted(bar.width() / 2, 0, -bar.width() / 6, 0), QColor(theme.positive))

    return Entry(f"+{brief(limit)}", swatch, swatch_width=30, before=f"Bias {brief(-limit)}")


class BiasBars:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry, theme = geometry, geometry.theme
        self._bar_pens = [flat_pen(colour, geometry.bar) for colour in (theme.negative, theme.positive)]
        below = np.array([0, (geometry.side + geometry.bar) / 2 + 2])
        self._bar_middles = geometry.centres[geometry.first_biased :] + below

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
