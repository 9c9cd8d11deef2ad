"""Draws many lines or sprites in one call, from numpy arrays of pixel positions."""

from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.views.plotting.layers import SMOOTH, CachedLayer, Recorder
from nnviz.views.theme import Theme

# Qt 6.12's rasteriser works in fixed point, and is slow or wrong on lines that run far off the widget.
FARTHEST = 30_000.0
_UNSEEN = 0.3  # pixels
_FEW_SPRITES = 3  # each use of a sheet’s strokes repeats all of them


class _Batch:
    """Qt's own structures, in memory that numpy can fill. Finding their address is slow, so it is kept."""

    def __init__(self, kind: type, fields: int) -> None:
        self._array = PrimitiveArray(kind, fields)
        self._rows: Floats = np.empty((0, fields))
        self.first: Any = None

    def rows(self, count: int) -> Floats:
        if count > len(self._rows):
            self._array.resize(2 * count)
            self._rows, self.first = self._array.ndarray(), self._array.drawargs()[0]
        return self._rows[:count]


_LINES, _FRAGMENTS = _Batch(QLineF, 4), _Batch(QPainter.PixmapFragment, 10)


def draw_segments(painter: QPainter, pen: QPen, segments: Floats) -> None:
    """[segment, (x1, y1, x2, y2)]."""
    if count := len(segments):
        _LINES.rows(count)[:] = segments
        painter.setPen(pen)
        painter.drawLines(_LINES.first, count)


def joined(x: Floats, y: Floats) -> Floats:
    """Paths, along the last axis, as separate segments: a wide polyline takes five times as long (QTBUG-27545)."""
    segments = np.empty((*y.shape[:-1], y.shape[-1] - 1, 4))
    for field, ends in enumerate((x[:-1], y[..., :-1], x[1:], y[..., 1:])):
        segments[..., field] = ends
    return segments.clip(-FARTHEST, FARTHEST)


def thinned(x: Floats, y: Floats, width: float) -> tuple[Floats, Floats]:
    """Curves [point, curve] over a rising x, with at most two points in each column of this width.

    They are each curve's lowest and highest there, so no spike is lost. The ends of the curves stay where they are.
    """
    is_first = np.diff(x // width, prepend=-np.inf) != 0
    is_first[[1, -1]] = True
    first = np.flatnonzero(is_first)
    last = np.append(first[1:], len(x)) - 1
    low, high, is_rising = np.fmin.reduceat(y, first), np.fmax.reduceat(y, first), y[first] <= y[last]
    extremes = np.empty_like(y)
    extremes[first], extremes[last] = np.where(is_rising, low, high), np.where(is_rising, high, low)
    kept = np.union1d(first, last)
    return x[kept], extremes[kept]


def simplified(x: Floats, y: Floats) -> Floats:
    """The segments of curves [curve, point] over a rising x, without the corners that are too slight to see."""
    is_kept = np.ones(y.shape, bool)
    for stride in (1, 2, 4):
        middle = np.arange(stride, len(x) - stride, 2 * stride)
        left, right = middle - stride, middle + stride
        chord = y[:, left] + (y[:, right] - y[:, left]) * ((x[middle] - x[left]) / (x[right] - x[left]))
        is_kept[:, middle] = ~(np.abs(chord - y[:, middle]) < _UNSEEN)
        if stride > 1:
            is_kept[:, middle] |= is_kept[:, middle - stride // 2] | is_kept[:, middle + stride // 2]
    curve, point = is_kept.nonzero()
    corners = np.column_stack([x[point], y[is_kept]]).clip(-FARTHEST, FARTHEST)
    segments: Floats = np.hstack([corners[:-1], corners[1:]])[curve[:-1] == curve[1:]]
    return segments


def draw_sprites(
    painter: QPainter,
    theme: Theme,
    sheet: QPixmap,
    centres: Floats,
    source: tuple[Array | float, Array | float, float, float],
    scale: Array | float,
    degrees: Array | float = 0.0,
) -> None:
    """`source` is each sprite's left, top, width and height on the sheet, in its pixels."""
    if len(centres):
        fields = _FRAGMENTS.rows(len(centres))
        fields[:, :2] = centres
        for field, value in enumerate((*source, scale, scale, degrees, 1.0), start=2):
            fields[:, field] = value
        if theme.is_figure:
            _draw_one_by_one(painter, sheet, fields.tolist())
        else:
            painter.drawPixmapFragments(_FRAGMENTS.first, len(centres), sheet)


def _draw_one_by_one(painter: QPainter, sheet: QPixmap, sprites: list[list[float]]) -> None:
    """Each is cut out first: a vector file would otherwise hold the whole sheet for every one."""
    for x, y, left, top, width, height, scale, _, degrees, _ in sprites:
        source = QRectF(left, top, width, height)
        target = QRectF(-width * scale / 2, -height * scale / 2, width * scale, height * scale)
        painter.save()
        painter.translate(x, y)
        painter.rotate(degrees)
        if isinstance(sheet, CachedLayer):
            sheet.replay(painter, target, source, as_pixels=sheet.width() > _FEW_SPRITES * width)
        else:
            painter.drawImage(target, sheet.copy(source.toRect()).toImage())
        painter.restore()


def blank(theme: Theme, size: QSizeF, ratio: float, colour: str | None = None) -> QPixmap:
    """A pixmap to paint on in logical pixels: opaque in a colour, or clear. For a figure it keeps its strokes too."""
    pixmap = QPixmap((size * ratio).toSize().expandedTo(QSizeF(1, 1).toSize()))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(colour) if colour else Qt.GlobalColor.transparent)
    if not theme.is_figure:
        return pixmap
    layer = CachedLayer(pixmap, ratio)
    if colour:
        with Recorder(layer) as painter:
            painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(colour))
    return layer


def smooth_painter(pixmap: QPixmap) -> QPainter:
    painter = Recorder(pixmap) if isinstance(pixmap, CachedLayer) else QPainter(pixmap)
    painter.setRenderHints(SMOOTH)
    return painter
