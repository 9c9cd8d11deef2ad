"""Draws many lines or sprites in one call, from numpy arrays of pixel positions."""

from functools import cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.views.plotting.layers import SMOOTH, Layer, Recorder, is_recording

# Qt's rasteriser works in fixed point, and is slow or wrong on lines that run far off the widget.
FARTHEST = 30_000.0
_FEW_SPRITES = 3  # each use of a sheet’s strokes repeats all of them


@cache
def _buffer(kind: type, fields: int) -> PrimitiveArray:
    return PrimitiveArray(kind, fields)


def draw_segments(painter: QPainter, pen: QPen, segments: Floats) -> None:
    """[segment, (x1, y1, x2, y2)]."""
    if len(segments):
        lines = _buffer(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())


def joined(x: Floats, y: Floats) -> Floats:
    """Paths, along the last axis, as separate segments: stroking a wide polyline takes five times as long."""
    segments = np.empty((*y.shape[:-1], y.shape[-1] - 1, 4))
    for field, ends in enumerate((x[:-1], y[..., :-1], x[1:], y[..., 1:])):
        segments[..., field] = ends
    return segments.clip(-FARTHEST, FARTHEST)


def draw_sprites(
    painter: QPainter,
    sheet: QPixmap,
    centres: Floats,
    source: tuple[Array | float, Array | float, float, float],
    scale: Array | float,
    degrees: Array | float = 0.0,
) -> None:
    """`source` is each sprite's left, top, width and height on the sheet, in its pixels."""
    if len(centres):
        fragments = _buffer(QPainter.PixmapFragment, 10)
        fragments.resize(len(centres))
        fields = fragments.ndarray()
        fields[:, :2] = centres
        for field, value in enumerate((*source, scale, scale, degrees, 1.0), start=2):
            fields[:, field] = value
        if is_recording():
            _draw_one_by_one(painter, sheet, fields.tolist())
        else:
            painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]


def _draw_one_by_one(painter: QPainter, sheet: QPixmap, sprites: list[list[float]]) -> None:
    """Each is cut out first: a vector file would otherwise hold the whole sheet for every one."""
    for x, y, left, top, width, height, scale, _, degrees, _ in sprites:
        source = QRectF(left, top, width, height)
        target = QRectF(-width * scale / 2, -height * scale / 2, width * scale, height * scale)
        painter.save()
        painter.translate(x, y)
        painter.rotate(degrees)
        if isinstance(sheet, Layer):
            sheet.replay(painter, target, source, as_pixels=sheet.width() > _FEW_SPRITES * width)
        else:
            painter.drawImage(target, sheet.copy(source.toRect()).toImage())
        painter.restore()


def blank(size: QSizeF, ratio: float, colour: str | None = None) -> QPixmap:
    """A pixmap to paint on in logical pixels: opaque in a colour, or clear."""
    pixmap = QPixmap((size * ratio).toSize().expandedTo(QSizeF(1, 1).toSize()))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(colour) if colour else Qt.GlobalColor.transparent)
    if not is_recording():
        return pixmap
    layer = Layer(pixmap, ratio)
    if colour:
        with Recorder(layer) as painter:
            painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(colour))
    return layer


def smooth_painter(pixmap: QPixmap) -> QPainter:
    painter = Recorder(pixmap) if isinstance(pixmap, Layer) else QPainter(pixmap)
    painter.setRenderHints(SMOOTH)
    return painter
