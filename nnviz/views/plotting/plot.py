"""A pair of axes round a picture that is painted in pixels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QGraphicsView, QSizePolicy

from nnviz.messages.arrays import Floats
from nnviz.views.plotting.axis import Axis
from nnviz.views.plotting.layers import SMOOTH, copied
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import FARTHEST, blank, smooth_painter
from nnviz.views.theme import Theme


@dataclass(frozen=True)
class Mapping:
    """From positions on the scales to pixels of the picture."""

    x: Scale
    y: Scale
    width: float
    height: float
    ratio: float

    @property
    def size(self) -> QSizeF:
        return QSizeF(self.width, self.height)

    def across(self, x: Any) -> Floats:
        return (x - self.x.low) * (self.width / (self.x.high - self.x.low))  # type: ignore[no-any-return]

    def down(self, y: Any) -> Floats:
        return (self.y.high - y) * (self.height / (self.y.high - self.y.low))  # type: ignore[no-any-return]

    def pixels(self, places: Floats) -> Floats:
        """[..., (x, y)]. What lies far outside the picture is brought within Qt's reach."""
        return np.stack([self.across(places[..., 0]), self.down(places[..., 1])], axis=-1).clip(-FARTHEST, FARTHEST)

    def segments(self, lines: Floats) -> Floats:
        return self.pixels(lines.reshape(-1, 2)).reshape(-1, 4)

    def place(self, pixel: QPointF) -> tuple[float, float]:
        x, y = self.x, self.y
        return x.low + pixel.x() / self.width * (x.high - x.low), y.high - pixel.y() / self.height * (y.high - y.low)


class Plot(pg.GraphicsView):
    """Subclasses paint in `draw`. The picture is no item of the scene, which only has to paint when the axes move."""

    is_opaque = False  # whether `draw` covers every pixel

    pointed = Signal()  # the pointer has moved, or left
    clicked = Signal()

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(background=theme.surface)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontAdjustForAntialiasing)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.theme = theme
        self.pointer: QPointF | None = None  # in the picture's pixels
        self._grid: tuple[Mapping | None, QPixmap] = None, QPixmap()
        self.bottom, self.left = Axis("bottom", theme), Axis("left", theme)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.disableAutoRange()
        # Not a PlotItem, which builds a menu and a form that are never shown.
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(0, theme.px(7), theme.px(14), 0)
        grid.setSpacing(0)
        for item, row, column in ((self.left, 0, 0), (self.box, 0, 1), (self.bottom, 1, 1)):
            grid.addItem(item, row, column)
        self.setCentralItem(grid)
        self._area = QRect()
        for axis in (self.left, self.bottom):
            axis.linkToView(self.box)
        self.box.geometryChanged.connect(self._fit)
        self.box.sigResized.connect(self._fit)
        self.box.sigRangeChanged.connect(self._fit)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self.viewport().update(self._area)

    def redraw_between(self, left: float, right: float) -> None:
        """Only this band, in the picture's pixels."""
        band = QRectF(self._area.left() + left, 0, right - left, self.height())
        self.viewport().update(band.intersected(QRectF(self._area)).toAlignedRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._area.contains(event.rect()):
            super().paintEvent(event)
        if self._area.width() > 1 and self._area.height() > 1:
            with QPainter(self.viewport()) as painter:
                if not self.is_opaque:
                    painter.fillRect(self._area, QColor(self.theme.surface))
                painter.setClipRect(self._area)
                painter.translate(self._area.topLeft())
                painter.setRenderHints(SMOOTH)
                self.draw(painter, self.mapping())

    def mapping(self) -> Mapping:
        (left, right), (bottom, top) = self.box.state["viewRange"]
        rect = self._area
        x, y = Scale(left, right, self.bottom.kind), Scale(bottom, top, self.left.kind)
        return Mapping(x, y, max(1, rect.width()), max(1, rect.height()), self.devicePixelRatioF())

    def show_scales(self, x: Scale, y: Scale) -> None:
        self.bottom.kind, self.left.kind = x.kind, y.kind
        self.box.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self._fit()

    def name_axes(self, x: str, y: str) -> None:
        """In rich text."""
        self.bottom.refresh(self.box.width(), x)
        self.left.refresh(self.box.height(), y)

    def grid(self, mapping: Mapping) -> QPixmap:
        """A copy to paint on, if need be."""
        if mapping != self._grid[0]:
            self._grid = mapping, self._paint_grid(mapping)
        return copied(self._grid[1])

    def _paint_grid(self, mapping: Mapping) -> QPixmap:
        pixmap = blank(self.theme, mapping.size, mapping.ratio, self.theme.surface)
        with smooth_painter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QColor(self.theme.grid))
            for place, _ in self.bottom.ticks(self.box.width()):
                painter.drawLine(QLineF(x := float(mapping.across(place)), 0, x, mapping.height))
            for place, _ in self.left.ticks(self.box.height()):
                is_zero = place == 0 and mapping.y.kind != "log"
                painter.setPen(QColor(self.theme.faint if is_zero else self.theme.grid))
                painter.drawLine(QLineF(0, y := min(float(mapping.down(place)), mapping.height - 1), mapping.width, y))
        return pixmap

    def hide_axes(self) -> None:
        self.centralWidget.setContentsMargins(0, 0, 0, 0)
        for axis in (self.left, self.bottom):
            self.centralWidget.removeItem(axis)
            axis.setParent(self)
            axis.unlinkFromView()

    def contains(self, pixel: QPointF) -> bool:
        return QRectF(QPointF(), self._area.size()).contains(pixel)

    def in_picture(self, point: QPointF) -> QPointF:
        return QPointF(point.toPoint() - self._area.topLeft())

    def in_widget(self, pixel: QPointF) -> QPoint:
        return pixel.toPoint() + self._area.topLeft()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(None if event.buttons() else event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._point_at(event)
        if self.pointer is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(None)

    def _point_at(self, event: QMouseEvent | None) -> None:
        pixel = self.in_picture(event.position()) if event else None
        self.pointer = pixel if pixel is not None and self.contains(pixel) else None
        self.pointed.emit()

    def _fit(self) -> None:
        before, self._area = self._area, self.box.geometry().toRect()
        self.bottom.refresh(self.box.width())
        self.left.refresh(self.box.height())
        self.viewport().update(self._area if self._area == before else self.viewport().rect())
