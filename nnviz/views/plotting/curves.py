"""Curves that grow at one end. Their settled part is painted once, and added to."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Kind, Scale
from nnviz.views.plotting.strokes import blank, draw_segments, joined, smooth_painter
from nnviz.views.theme import Theme

_ROWS_A_FRAME = 32  # more than this at once is a jump, after which the scales start afresh


class Group(NamedTuple):
    """Curves that share a pen. Later groups lie on top."""

    pen: QPen
    curves: list[int]
    is_tipped: bool = False  # with a dot at the present step


class CurvePlot(Plot):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self._x: Floats = np.zeros(1)
        self._y: Floats = np.zeros((1, 0))
        self._scales = Scale(), Scale()
        self._groups: Sequence[Group] = ()
        self._identity: object = None
        self._backdrop = QPixmap()
        self._painted: tuple[object, Mapping | None, int] = (None, None, 0)  # what, how, and how many rows
        self._marked: tuple[int, list[int]] | None = None

    def show_groups(self, groups: Sequence[Group]) -> None:
        self._groups, self._painted = groups, (None, None, 0)
        self.redraw()

    def show_curves(self, identity: object, x: Array, y: Floats, kinds: tuple[Kind, Kind], with_zero: bool) -> None:
        """`y` is [row, curve]. While `identity` stays the same, rows are only added or taken off the end."""
        is_growing = identity == self._identity and 0 <= len(x) - len(self._x) <= _ROWS_A_FRAME
        before = self._scales if is_growing else (Scale(0, 0), Scale(0, 0))
        scales = before[0].fitted(kinds[0], x), before[1].fitted(kinds[1], y, with_zero)
        if scales != self._scales:
            self._scales = scales
            self.show_scales(*scales)
        self._identity, self._x, self._y = identity, scales[0].position(x), scales[1].position(y)
        self.redraw()

    def nearest(self, along_x: bool = True) -> tuple[int, int] | None:
        """The row and the curve under the pointer."""
        if self.pointer is None or not self._y.size:
            return None
        mapping = self.mapping()
        across = np.abs(mapping.across(self._x) - self.pointer.x())
        down = np.nan_to_num(np.abs(mapping.down(self._y) - self.pointer.y()), nan=1e9)
        row = int((across if along_x else np.hypot(across, down[:, 0])).argmin())
        return row, int(down[row].argmin())

    def mark(self, marked: tuple[int, list[int]] | None) -> None:
        """Rings some curves at a row."""
        if marked != self._marked:
            self._marked = marked
            self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        settled = len(self._x) - 1
        self._paint_settled(mapping, settled)
        painter.drawPixmap(0, 0, self._backdrop)
        x, y = mapping.across(self._x[-2:]), mapping.down(self._y[-2:])
        self._stroke(painter, x[[0, -1]], y[[0, -1]])
        for pen, curves, is_tipped in self._groups:
            for curve in curves if is_tipped or not settled else ():
                if not math.isnan(y[-1, curve]):
                    self._dot(painter, QPointF(x[-1], y[-1, curve]), pen.color(), 3.5)
        if self._marked and (row := self._marked[0]) <= settled:
            across = float(mapping.across(self._x[row]))
            painter.setPen(self.theme.pen(self.theme.faint))
            painter.drawLine(QLineF(across, 0, across, mapping.height))
            for down in mapping.down(self._y[row, [c for c in self._marked[1] if c < y.shape[1]]]):
                if not np.isnan(down):
                    self._dot(painter, QPointF(across, down), QColor(self.theme.ink), 5)
                    self._dot(painter, QPointF(across, down), QColor(self.theme.surface), 3)

    def _dot(self, painter: QPainter, centre: QPointF, colour: QColor, radius: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(centre, radius * self.theme.scale, radius * self.theme.scale)

    def _paint_settled(self, mapping: Mapping, settled: int) -> None:
        identity, how, rows = self._painted
        if (identity, how) != (self._identity, mapping) or rows > settled:
            self._backdrop, rows = self._grid(mapping), 0
        self._painted = self._identity, mapping, settled
        if rows == settled:
            return
        new = slice(max(0, rows - 1), settled)
        x, y = mapping.across(self._x[new]), mapping.down(self._y[new])
        if self._scales[0].kind in ("steps", "log_steps") and len(x) > 2:
            # Early steps crowd into a few pixels: keep the last of each.
            apart = np.diff(x // (1 if y.shape[1] < 8 else 3 * self.theme.scale), append=np.inf) != 0
            apart[0] = True
            x, y = x[apart], y[apart]
        with smooth_painter(self._backdrop) as painter:
            self._stroke(painter, x, y)

    def _stroke(self, painter: QPainter, x: Floats, y: Floats) -> None:
        segments = joined(x, y.T)
        has_gaps = np.isnan(y).any()
        for pen, curves, _ in self._groups:
            ours = segments[curves].reshape(-1, 4)
            draw_segments(painter, pen, ours[~np.isnan(ours).any(axis=1)] if has_gaps else ours)

    def _grid(self, mapping: Mapping) -> QPixmap:
        pixmap = blank(mapping.size, mapping.ratio, self.theme.surface)
        with QPainter(pixmap) as painter:
            painter.setPen(QColor(self.theme.grid))
            for place, _ in self.bottom.ticks(self.box.width()):
                painter.drawLine(QLineF(x := float(mapping.across(place)), 0, x, mapping.height))
            for place, _ in self.left.ticks(self.box.height()):
                is_zero = place == 0 and mapping.y.kind != "log"
                painter.setPen(QColor(self.theme.faint if is_zero else self.theme.grid))
                painter.drawLine(QLineF(0, y := min(float(mapping.down(place)), mapping.height - 1), mapping.width, y))
        return pixmap
