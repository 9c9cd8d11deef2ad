"""A surface that can be turned. It is projected and painted far to near, so it needs no OpenGL."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTextDocument
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.description import Rect
from nnviz.views.notation import number
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.strokes import blank, draw_segments, smooth_painter
from nnviz.views.theme import Theme, mix

_HEIGHT = 0.55  # of the relief, where the floor is 1 wide
_FINE_MESH, _COARSE_MESH = 41, 17
_DEGREES_A_PIXEL = 0.4
SHADES = 48


@dataclass(frozen=True, eq=False)
class Relief:
    rect: Rect
    heights: Floats  # [row, column], from 0 to 1
    shades: Floats  # likewise
    lines: Floats  # drawn on the floor


def _bilinear(grid: Floats, at: Floats) -> Floats:
    """`at` is [point, (across, up)], from 0 to 1."""
    spots = at.clip(0, 1) * (np.array(grid.shape[::-1]) - 1)
    low = np.minimum(spots.astype(int), np.array(grid.shape[::-1]) - 2)
    (u, v), (column, row) = (spots - low).T, low.T
    below, above = ((1 - u) * grid[r, column] + u * grid[r, column + 1] for r in (row, row + 1))
    return np.asarray((1 - v) * below + v * above)


class Solid(QWidget):
    turned = Signal(float, float)

    def __init__(self, theme: Theme, colours: Sequence[QColor], draw_over: Callable[[QPainter], None]) -> None:
        """`colours` has one for each of SHADES."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Surface in three dimensions")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.theme, self._fills, self._draw_over = theme, colours, draw_over
        self._pens = [QPen(mix(fill, theme.muted, 0.35), 0) for fill in colours]
        self.relief: Relief | None = None
        self.turn, self.pitch = 0.0, 0.0
        self.names: tuple[str, ...] = ()
        self._is_hurried = False
        self._grip: tuple[QPointF, float, float] | None = None
        self._pixmap = QPixmap()
        self._painted: object = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position(), self.turn, self.pitch

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            start, turn, pitch = self._grip
            moved = (event.position() - start) * _DEGREES_A_PIXEL
            self.turn, self.pitch = turn + moved.x(), min(90, max(5, pitch + moved.y()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self.turned.emit(self.turn, self.pitch)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if (piece := self.relief) is None:
                painter.fillRect(self.rect(), QColor(self.theme.surface))
                return
            mesh = _COARSE_MESH if self._grip or self._is_hurried else _FINE_MESH
            if (key := (piece, self.size(), self.turn, self.pitch, mesh, self.names)) != self._painted:
                self._pixmap, self._painted = self._paint_relief(piece, mesh), key
            draw_layer(painter, self._pixmap)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_over(painter)

    def show_relief(self, relief: Relief | None) -> None:
        self.relief = relief
        self.update()

    def hurry(self, is_hurried: bool) -> None:
        """A relief that changes at every frame gets a coarser mesh."""
        if is_hurried != self._is_hurried:
            self._is_hurried = is_hurried
            self.update()

    def pixels(self, places: Floats, heights: Floats | None = None) -> Floats:
        """On the surface, unless heights are given. What lies beyond its edge is drawn there."""
        assert self.relief is not None
        at = ((places - np.array(self.relief.rect)[::2]) / np.diff(self.relief.rect)[::2]).clip(0, 1)
        return self._project(self.relief, at, _bilinear(self.relief.heights, at) if heights is None else heights)[0]

    def _zoom(self, diagonal: float) -> float:
        pitch = math.radians(self.pitch)
        tallest = diagonal * math.sin(pitch) + _HEIGHT * math.cos(pitch)
        return max(1, min((self.width() - self.theme.px(70)) / diagonal, (self.height() - self.theme.px(16)) / tallest))

    def _project(self, piece: Relief, at: Floats, heights: Floats | float) -> tuple[Floats, Floats]:
        """Pixels, and how far away each is."""
        span, turn, pitch = np.diff(piece.rect)[::2], math.radians(self.turn), math.radians(self.pitch)
        x, y = ((at - 0.5) * span / span.max()).T
        across, away = x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn)
        zoom = self._zoom(float(np.hypot(*span) / span.max()))
        up = away * math.sin(pitch) + (heights - 0.5) * _HEIGHT * math.cos(pitch)
        return np.column_stack([self.width() / 2 + zoom * across, self.height() / 2 - zoom * up]), away

    def _paint_relief(self, piece: Relief, mesh: int) -> QPixmap:
        theme = self.theme
        at = np.stack(np.meshgrid(*[np.linspace(0, 1, mesh)] * 2), axis=-1).reshape(-1, 2)
        pixels, away = self._project(piece, at, _bilinear(piece.heights, at))
        points = [QPointF(x, y) for x, y in pixels.tolist()]
        firsts = np.arange(mesh * mesh).reshape(mesh, mesh)[:-1, :-1].ravel()
        firsts = firsts[np.argsort(-away[firsts])]
        shades = (_bilinear(piece.shades, at[firsts] + 0.5 / (mesh - 1)) * (SHADES - 1)).astype(int)
        pixmap = blank(theme, QSizeF(self.size()), self.devicePixelRatioF(), theme.surface)
        with smooth_painter(pixmap) as painter:
            self._paint_floor(painter, piece)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, mesh == _FINE_MESH)
            for first, shade in zip(firsts.tolist(), shades.tolist(), strict=True):
                painter.setPen(self._pens[shade])
                painter.setBrush(self._fills[shade])
                painter.drawPolygon([points[first], points[first + 1], points[first + mesh + 1], points[first + mesh]])
        return pixmap

    def _paint_floor(self, painter: QPainter, piece: Relief) -> None:
        theme, corners = self.theme, np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], float)
        floor, away = self._project(piece, corners, 0)
        draw_segments(painter, theme.pen(theme.faint), np.hstack([floor[:-1], floor[1:]]))
        corner, span = np.array(piece.rect)[::2], np.diff(piece.rect)[::2]
        contours = self._project(piece, (piece.lines.reshape(-1, 2) - corner) / span, 0)[0]
        draw_segments(painter, theme.pen(theme.border, 1 / theme.scale), contours.reshape(-1, 4))
        for axis, name in enumerate(self.names):
            edge = min((axis, axis + 2), key=lambda edge: away[edge] + away[edge + 1])
            middle = 0.5 + 1.4 * ((corners[edge] + corners[edge + 1]) / 2 - 0.5)
            low, high = piece.rect[2 * axis : 2 * axis + 2]
            words = QTextDocument()
            words.setDefaultFont(theme.font(0.95))
            words.setHtml(
                f'<center style="color:{theme.muted}">{name}<br>{number(low, 2)} to {number(high, 2)}</center>'
            )
            words.setTextWidth(words.idealWidth())
            box = QRectF(QPointF(), words.size())
            box.moveCenter(QPointF(*self._project(piece, middle[None], 0)[0][0]))
            box.moveBottom(min(box.bottom(), self.height()))
            box.moveLeft(max(0, min(box.left(), self.width() - box.width())))
            painter.translate(box.topLeft())
            words.drawContents(painter)
            painter.translate(-box.topLeft())
