"""The class vectors g(y) among the last layer's features f(x). A class's score is their dot product."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.class_means import Embedding, EmbeddingRequest
from nnviz.messages.description import Description
from nnviz.views.landscape.routes import draw_arrow
from nnviz.views.notation import brief, escaped_name, shortened
from nnviz.views.plotting.chips import draw_chip
from nnviz.views.plotting.markers import class_markers, draw_points
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale, steady
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.labels import plain_label


class FeaturesPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Features and class vectors")
        self.box.setAspectLocked(True)
        self.box.sigResized.connect(self._frame)
        self.embedding: Embedding | None = None
        self._reach = self._longest = 1.0
        self._framed: float | None = None

    @property
    def magnification(self) -> float:
        return float(f"{self._reach / self._longest:.2g}")

    def show_embedding(self, embedding: Embedding) -> None:
        last, self.embedding = self.embedding, embedding
        self._longest = steady(self._longest, float(np.abs(embedding.class_vectors).max()), slack=2.5)
        self._reach = steady(self._reach, float(np.abs(embedding.features).max()), slack=1.7)
        if self._reach != self._framed:
            self._frame()
        if last is None or last.names != embedding.names:
            self.name_axes(*map(escaped_name, embedding.names))
        self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if (embedding := self.embedding) is None:
            return
        theme, classes = self.theme, embedding.data.classes
        markers = class_markers(theme, [theme.tint(colour, 0.6).name() for colour in theme.classes[: len(classes)]])
        draw_points(painter, theme, mapping.pixels(embedding.features), embedding.labels, markers, theme.px(6))
        origin = mapping.pixels(np.zeros(2))
        for name, tip, colour in zip(
            classes, mapping.pixels(self.magnification * embedding.class_vectors), theme.classes, strict=False
        ):
            draw_arrow(painter, theme, origin, tip, colour)
            draw_chip(painter, theme, shortened(name, 14), QPointF(*tip), mapping, away=tip - origin)

    def _frame(self) -> None:
        self._framed = self._reach
        self.show_scales(*[Scale(-1.05 * self._reach, 1.05 * self._reach)] * 2)


class FeaturesView(View):
    name, title, stretch, part = "features", "Features and class vectors", (42, 50), "theory"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plot, self.note = FeaturesPlot(theme), plain_label(font=theme.font(0.9), muted=True, wrap=True)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.note)
        self.embedding = self.subscribe(self._show_embedding)
        self.embedding.ask(EmbeddingRequest())

    @classmethod
    def applies(cls, description: Description) -> bool:
        return bool(description.data.classes)

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def _show_embedding(self, embedding: Embedding) -> None:
        self.plot.show_embedding(embedding)
        self.note.setText(f"Points: f(x). Arrows: g(y) × {brief(self.plot.magnification)}. Both are centred.")
