"""Rings the rows of one cell of the confusion matrix on the boundary's plane."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from nnviz.messages.confusion import Confusion, ConfusionRequest
from nnviz.spec.scene import Scene
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.plotting.markers import Marker, draw_points
from nnviz.views.plotting.plot import Mapping
from nnviz.views.view import Feed


class MarkedMistakes(BoundaryOverlay):
    """Rings the points of the confusion matrix's chosen cell."""

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.confusion: Feed[Confusion] = view.subscribe(self.redraw)

    def show_scene(self, scene: Scene) -> None:
        options, was_shown = scene.real_data, self.confusion.result is not None
        is_wanted = options.cell is not None and self.is_beside("confusion")
        self.confusion.ask(ConfusionRequest(options.part, options.cell) if is_wanted else None)
        if was_shown and not is_wanted:
            self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        confusion, points, theme = self.confusion.result, self.plot.points, self.theme
        if confusion and confusion.cell and points and confusion.data == points.data:
            centres = self.plot.pixels_of(confusion.inputs[:, points.axes], confusion.actual, mapping)
            ring = Marker(0, QColor(Qt.GlobalColor.transparent), QColor(theme.ink))
            draw_points(painter, theme, centres, np.zeros(len(centres), int), [ring], theme.px(17))
