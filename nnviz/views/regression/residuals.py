"""A regression's residuals, and the line of least squares, on the boundary's plane."""

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.frames import Frame
from nnviz.messages.regression import Fit, FitRequest, LeastSquares, LeastSquaresRequest
from nnviz.spec.scene import Scene
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.strokes import FARTHEST, draw_segments, joined
from nnviz.views.view import Feed
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.flow_layout import FlowLayout

_MOST_RESIDUALS = 300


class Residuals(BoundaryOverlay):
    """For a curve: how far each training point is from it, and the curve of least squares."""

    part = "real_data"

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.fit: Feed[Fit] = view.subscribe(self.redraw)
        self.reference: Feed[LeastSquares] = view.subscribe(self.redraw)
        self.residuals = text_button("Residuals", "Join each training point to its prediction", checkable=True)
        self.least_squares = text_button("Least squares", "Draw the best linear fit, dashed", checkable=True)
        self.residuals.clicked.connect(lambda on: self.choose(residuals=on))
        self.least_squares.clicked.connect(lambda on: self.choose(least_squares=on))
        self._row = QWidget()
        flow = FlowLayout(view.theme.px(6))
        self._row.setLayout(flow)
        for button, icon, colour in (
            (self.residuals, "arrow-expand-vertical", view.theme.warning),
            (self.least_squares, "dots-horizontal", view.theme.forward),
        ):
            button.setObjectName("chip")
            button.setIcon(view.theme.icon(icon, colour))
            flow.addWidget(button)
        view.body.addWidget(self._row)
        self._row.hide()
        self._is_a_curve = False

    def show_frame(self, frame: Frame) -> None:
        data = frame.description.data
        if (is_a_curve := not data.classes and len(data.inputs) == 1) != self._is_a_curve:
            self._is_a_curve = is_a_curve
            self.show_scene(self.view.scene)

    def show_scene(self, scene: Scene) -> None:
        options, target = scene.real_data, scene.boundary.target
        is_shown = self._is_a_curve and self.is_beside("agreement")
        before = self.fit.request, self.reference.request
        self._row.setVisible(is_shown)
        self.residuals.setChecked(options.residuals)
        self.least_squares.setChecked(options.least_squares)
        self.fit.ask(FitRequest(target) if is_shown and options.residuals else None)
        self.reference.ask(LeastSquaresRequest(target) if is_shown and options.least_squares else None)
        if before != (self.fit.request, self.reference.request):
            self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        points, fit, reference, theme = self.plot.points, self.fit.result, self.reference.result, self.theme
        if points and fit and fit.data == points.data:
            rows = slice(0, fit.train_count, -(-fit.train_count // _MOST_RESIDUALS))
            x = mapping.across(points.train_x[rows, 0])
            segments = np.column_stack([x, mapping.down(fit.actual[rows]), x, mapping.down(fit.predicted[rows])])
            width = 2.0 if len(x) <= 40 else 1 / theme.scale
            draw_segments(painter, theme.pen(theme.warning, width), segments.clip(-FARTHEST, FARTHEST))
        if points and reference and reference.data == points.data:
            x = np.arange(0, mapping.width + theme.px(8), theme.px(8))
            places = mapping.x.low + x / mapping.width * (mapping.x.high - mapping.x.low)
            y = np.interp(places, reference.curve[:, 0], reference.curve[:, 1], left=np.nan, right=np.nan)
            dashes = joined(x, mapping.down(y))[::2]
            draw_segments(painter, theme.pen(theme.forward, 2.4), dashes[~np.isnan(dashes).any(axis=1)])
