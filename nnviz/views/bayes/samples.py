"""The functions that a sampler has kept, filling in one by one."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.bayes import GalleryRequest, SampleFunctions
from nnviz.messages.requests import PointsRequest
from nnviz.messages.results import DecisionMap, Points
from nnviz.spec.scene import Scene
from nnviz.views.colouring import as_image, prediction_pixels
from nnviz.views.plotting.chips import draw_notice, point_pixels
from nnviz.views.plotting.markers import class_markers, draw_points
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import draw_segments
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.labels import plain_label

PLACES = 30


class Wall(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Sampled functions")
        self._theme = theme
        self.gallery = SampleFunctions(0, None, ())
        self.points: Points | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, maps = self._theme, self.gallery.maps
        across = max((5, 6, 10, 15), key=lambda n: min(self.width() / n, self.height() / math.ceil(PLACES / n)))
        width, height = self.width() / across, self.height() / math.ceil(PLACES / across)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for place in range(PLACES):
                row, column = divmod(place, across)
                box = QRectF(column * width, row * height, width, height).adjusted(2, 2, -2, -2).toRect().toRectF()
                painter.fillRect(box, QColor(theme.grid))
                if place < len(maps):
                    self._paint(painter, maps[place], box)
            if self.gallery.next_step is None:
                draw_notice(painter, theme, "No samples yet.", QRectF(self.rect()))

    def _paint(self, painter: QPainter, sample: DecisionMap, box: QRectF) -> None:
        theme, rect = self._theme, sample.rect
        if len(sample.axes) == 2:
            painter.drawImage(box, as_image(prediction_pixels(theme, sample.data, sample.outputs, 0, 0.5)))
        mapping = Mapping(Scale(rect.left, rect.right), Scale(rect.bottom, rect.top), box.width(), box.height(), 1)
        lines = mapping.segments(sample.lines).clip(0, [box.width(), box.height()] * 2)
        draw_segments(painter, theme.pen(theme.ink, 1.1), lines + np.array([box.left(), box.top()] * 2))
        if self.points and self.points.data.classes and len(pixels := point_pixels(self.points, mapping)):
            markers = class_markers(theme, theme.classes[: len(self.points.data.classes)])
            corner, size = np.array([box.left(), box.top()]), max(3, round(min(box.width(), box.height()) / 10))
            draw_points(painter, theme, pixels + corner, self.points.train_y, markers, size)


class SamplesView(View):
    name, title, stretch, part = "samples", "Sampled functions", (34, 50), "theory"
    needs = ("posterior",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.wall, self.note = Wall(theme), plain_label(font=theme.font(0.95), muted=True)
        self.body.addWidget(self.wall, 1)
        self.body.addWidget(self.note)
        self.gallery, self.points = self.subscribe(self._show_gallery), self.subscribe(self._show_points)

    def canvases(self) -> list[QWidget]:
        return [self.wall]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.gallery.ask(GalleryRequest(scene.boundary.inputs, PLACES))
        self.points.ask(PointsRequest(scene.boundary.inputs))

    def _show_points(self, points: Points) -> None:
        self.wall.points = points
        self.wall.update()

    def _show_gallery(self, gallery: SampleFunctions) -> None:
        last, self.wall.gallery = self.wall.gallery, gallery
        if (gallery.maps, gallery.next_step) != (last.maps, last.next_step):
            count = f"Last {PLACES} of {gallery.kept:,}" if gallery.kept > PLACES else f"{gallery.kept} so far"
            self.note.setText(f"{count}; next at step {gallery.next_step:,}" if gallery.next_step else "")
            self.wall.update()
