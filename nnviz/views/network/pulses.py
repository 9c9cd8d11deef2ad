"""Gradients as pulses that run backwards along the edges. A pulse's area is in proportion to its gradient."""

from functools import lru_cache
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap

from nnviz.messages.arrays import Floats
from nnviz.views.network.geometry import Geometry
from nnviz.views.network.wires import widest_wire
from nnviz.views.plotting.layers import draw_layer_in
from nnviz.views.plotting.scales import steady
from nnviz.views.plotting.strokes import blank, draw_sprites, smooth_painter
from nnviz.views.theme import Theme

_CROSSING_SECONDS = 1.0
_AT_REST = 0.42  # how far along its edge a pulse stands when nothing moves: off-centre, where fewer edges cross
_LENGTH = 3.4  # in heads


@lru_cache(maxsize=8)
def _comet(theme: Theme, head: int) -> QPixmap:
    """Flying to the left."""
    pixmap = blank(theme, QSizeF(_LENGTH * head + 2, head + 2), 1)
    centre = QPointF(1 + head / 2, 1 + head / 2)
    clear, edge = QColor(theme.gradient), QPointF(0, 0.45 * head)
    clear.setAlphaF(0.13)
    with smooth_painter(pixmap) as painter:
        # Ever shorter veils make the tail fade. A gradient would lose its transparency in Qt 6.12's PDF.
        for share in np.linspace(1, 0.4, 8):
            tail = QPainterPath(centre - edge)
            tail.lineTo(share * _LENGTH * head, centre.y())
            tail.lineTo(centre + edge)
            painter.fillPath(tail, clear)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.gradient))
        painter.drawEllipse(centre, head / 2, head / 2)
    return pixmap


def widest_pulse(geometry: Geometry) -> int:
    return round(min(2 * widest_wire(geometry) + 5 * geometry.theme.scale, geometry.theme.px(15)))


def draw_legend_pulse(painter: QPainter, box: QRectF, theme: Theme, head: int) -> None:
    comet = _comet(theme, 2 * head)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    size = QSizeF(comet.size()) / 2
    draw_layer_in(painter, comet, QRectF(QPointF(box.left(), box.center().y() - size.height() / 2), size))


class GradientPulses:
    """Batch gradients change too fast to follow, so a moving pulse keeps the size that it set out with."""

    def __init__(self) -> None:
        self.limit = 1e-9
        self._sizes: Floats = np.empty(0)
        self._latest: Floats = np.empty(0)
        self.biases: Floats = np.empty(0)
        self._latest_biases: Floats = np.empty(0)
        self._set_out: float | None = None
        self.is_playing = False
        self._held: float | None = None  # crossings made, by a clip's clock

    @property
    def are_moving(self) -> bool:
        return self._set_out is not None and self._held is None

    def hold(self, seconds: float) -> None:
        """Takes the pulses off the wall clock, and stands them where they are after this long."""
        before, self._held = self._held, _AT_REST + seconds / _CROSSING_SECONDS
        if before is None or not seconds or int(before) != int(self._held):
            self._load()

    def show_gradients(self, weights: Floats, biases: Floats, is_playing: bool, has_stepped: bool) -> None:
        self._latest, self._latest_biases = weights, biases
        if (
            not ((is_playing and self.is_playing) or (self._held or 0) > _AT_REST)
            or self._sizes.shape != weights.shape
            or self.biases.shape != biases.shape
        ):
            self._load()
        if has_stepped and not is_playing and not self.is_playing:
            self._set_out = perf_counter()
        self.set_playing(is_playing)

    def set_playing(self, is_playing: bool) -> None:
        if is_playing != self.is_playing:
            self.is_playing = is_playing
            self._set_out = perf_counter() - _AT_REST * _CROSSING_SECONDS if is_playing else None
            self._load()

    def draw(self, painter: QPainter, geometry: Geometry) -> None:
        along, head, ratio = self._along(), widest_pulse(geometry), painter.device().devicePixelRatioF()
        scales = np.sqrt(np.minimum(self._sizes / self.limit, 1))
        visible = scales * head >= 2.5
        edges = geometry.edges[visible]
        run = edges[:, 2:] - edges[:, :2]
        comet = _comet(geometry.theme, round(head * ratio))
        degrees = np.degrees(np.arctan2(run[:, 1], run[:, 0]))
        source = (0, 0, comet.width(), comet.height())
        draw_sprites(
            painter, geometry.theme, comet, edges[:, 2:] - along * run, source, scales[visible] / ratio, degrees
        )

    def _along(self) -> float:
        if self._held is not None:
            return self._held % 1
        if self._set_out is None:
            return _AT_REST
        along = (perf_counter() - self._set_out) / _CROSSING_SECONDS
        if not self.is_playing and along >= _AT_REST:
            self._set_out = None
            return _AT_REST
        if along >= 1:
            self._set_out += int(along) * _CROSSING_SECONDS
            self._load()
        return along % 1

    def _load(self) -> None:
        self._sizes, self.biases = np.abs(self._latest), self._latest_biases
        if self._sizes.size:
            self.limit = steady(self.limit, float(self._sizes.max()), slack=5)
