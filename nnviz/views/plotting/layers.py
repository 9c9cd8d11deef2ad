"""Views keep what stands still in pixmaps. For a figure, those pixmaps also remember the strokes that made them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPicture, QPixmap

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_FINE = 8  # pixels to one of the screen's, for the little that no vector format can hold


class CachedLayer(QPixmap):
    """Its pixels are those of any pixmap, so whatever cannot use the strokes still has a picture."""

    def __init__(self, pixels: QPixmap, ratio: float, strokes: tuple[QPicture, ...] = ()) -> None:
        super().__init__(pixels)
        self.ratio, self.strokes = ratio, strokes
        self.needs_pixels = False
        self._fine: QImage | None = None

    def replay(self, painter: QPainter, target: QRectF, source: QRectF, as_pixels: bool = False) -> None:
        """`source` is in the pixmap's own pixels."""
        if as_pixels or self.needs_pixels:
            fine = QRectF(source.topLeft() * _FINE, source.size() * _FINE).toRect()
            painter.save()
            painter.setRenderHints(SMOOTH)
            painter.drawImage(target, self._finely().copy(fine))
            painter.restore()
            return
        painter.save()
        painter.setClipRect(target, Qt.ClipOperation.IntersectClip)
        painter.translate(target.topLeft())
        painter.scale(target.width() / source.width(), target.height() / source.height())
        painter.translate(-source.topLeft())
        self._play(painter)
        painter.restore()

    def _play(self, painter: QPainter) -> None:
        painter.scale(self.ratio, self.ratio)
        for picture in self.strokes:
            painter.drawPicture(0, 0, picture)

    def _finely(self) -> QImage:
        if self._fine is None:
            self._fine = QImage(self.size() * _FINE, QImage.Format.Format_ARGB32_Premultiplied)
            self._fine.fill(Qt.GlobalColor.transparent)
            with QPainter(self._fine) as painter:
                painter.scale(_FINE, _FINE)
                self._play(painter)
        return self._fine


class Recorder(QPainter):
    """Paints on a layer. Use it in a `with` block."""

    def __init__(self, layer: CachedLayer) -> None:
        self._layer, self._picture = layer, QPicture()
        super().__init__(self._picture)

    def setCompositionMode(self, mode: QPainter.CompositionMode) -> None:
        self._layer.needs_pixels = True  # SVG and PDF can only paint over
        super().setCompositionMode(mode)

    def __exit__(self, *_: object) -> None:
        self.end()
        self._layer.strokes += (self._picture,)
        with QPainter(self._layer) as painter:
            painter.drawPicture(0, 0, self._picture)


def copied(pixmap: QPixmap) -> QPixmap:
    """To paint on, leaving the original as it is."""
    return CachedLayer(pixmap, pixmap.ratio, pixmap.strokes) if isinstance(pixmap, CachedLayer) else QPixmap(pixmap)


def draw_layer(painter: QPainter, layer: QPixmap, x: int = 0, y: int = 0) -> None:
    """Views call this in place of `drawPixmap`, which would put pixels in an SVG or a PDF."""
    if isinstance(layer, CachedLayer):
        layer.replay(painter, QRectF(QPointF(x, y), layer.deviceIndependentSize()), QRectF(layer.rect()))
    else:
        painter.drawPixmap(x, y, layer)


def draw_layer_in(painter: QPainter, layer: QPixmap, target: QRectF) -> None:
    """As `draw_layer`, scaled to fill `target`."""
    if isinstance(layer, CachedLayer):
        layer.replay(painter, target, QRectF(layer.rect()))
    else:
        painter.drawPixmap(target, layer, QRectF(layer.rect()))
