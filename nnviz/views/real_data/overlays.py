"""What the views of real data add to the boundary's picture, while they are in the layout with it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.frames import Frame
from nnviz.messages.real_data import (
    Confusion,
    ConfusionRequest,
    Fit,
    FitRequest,
    LeastSquares,
    LeastSquaresRequest,
    input_grid,
)
from nnviz.spec.scene import Scene, ViewName
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.intents import Show
from nnviz.views.plotting.markers import Marker, draw_points
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme
from nnviz.views.view import Addon, Feed
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.flow import Flow

_MOST_RESIDUALS = 300
_FAR = 30_000


class OnTheBoundary(Addon):
    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.view = view
        view.plot.overlays.append(self.draw)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        raise NotImplementedError

    def choose(self, gesture: object = None, /, **options: object) -> None:
        self.view.intended.emit(Show("real_data", self.view.scene.real_data.but(**options), gesture))

    def is_beside(self, name: ViewName) -> bool:
        """Also while the boundary fills the window."""
        layout = self.view.scene.layout
        return layout.but(enlarged=None).shows(name) if layout.enlarged else layout.shows(name)

    def redraw(self, _: object = None) -> None:
        self.view.plot.redraw()


def grid_colour(theme: Theme) -> QColor:
    return theme.tint(theme.muted, 0.75)


def draw_grid(painter: QPainter, theme: Theme, mapping: Mapping, grid: Floats) -> None:
    """`grid` is [line, point, (x, y)]. A pen of one pixel takes a fifth of the time of any wider one."""
    pixels = np.stack([mapping.across(grid[..., 0]), mapping.down(grid[..., 1])], axis=-1).clip(-_FAR, _FAR)
    segments = np.concatenate([pixels[:, :-1], pixels[:, 1:]], axis=-1).reshape(-1, 4)
    draw_segments(painter, theme.pen(grid_colour(theme), (2 if len(grid) == 1 else 1) / theme.scale), segments)


class InputGrid(OnTheBoundary):
    """The grid that the hidden space bends, as it starts out."""

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self._is_shown = False

    def show_scene(self, scene: Scene) -> None:
        if (is_shown := scene.real_data.grid and self.is_beside("hidden")) != self._is_shown:
            self._is_shown = is_shown
            self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if self._is_shown and (points := self.view.plot.points) and len(points.axes) == 2:
            draw_grid(painter, self.view.theme, mapping, input_grid(points.data.extent(points.axes), 2)[:, [0, -1]])


class MarkedMistakes(OnTheBoundary):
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
        confusion, points, theme = self.confusion.result, self.view.plot.points, self.view.theme
        if confusion and confusion.cell and points and confusion.data == points.data:
            places = confusion.inputs[:, points.axes]
            up = places[:, 1] if len(points.axes) == 2 else confusion.actual / (len(points.data.classes) - 1)
            centres = np.column_stack([mapping.across(places[:, 0]), mapping.down(up)])
            ring = Marker(0, QColor(Qt.GlobalColor.transparent), QColor(theme.ink))
            draw_points(painter, centres, np.zeros(len(centres), int), [ring], theme.px(17))


class Residuals(OnTheBoundary):
    """For a curve: how far each training point is from it, and the curve of least squares."""

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.fit: Feed[Fit] = view.subscribe(self.redraw)
        self.reference: Feed[LeastSquares] = view.subscribe(self.redraw)
        self.residuals = text_button("Residuals", "Join each training point to its prediction", checkable=True)
        self.least_squares = text_button("Least squares", "Draw the best linear fit, dashed", checkable=True)
        self.residuals.clicked.connect(lambda on: self.choose(residuals=on))
        self.least_squares.clicked.connect(lambda on: self.choose(least_squares=on))
        self._row = QWidget()
        flow = Flow(view.theme.px(6))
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
        points, fit, reference, theme = self.view.plot.points, self.fit.result, self.reference.result, self.view.theme
        if points and fit and fit.data == points.data:
            rows = slice(0, fit.train_count, -(-fit.train_count // _MOST_RESIDUALS))
            x = mapping.across(points.train_x[rows, 0])
            segments = np.column_stack([x, mapping.down(fit.actual[rows]), x, mapping.down(fit.predicted[rows])])
            width = 2.0 if len(x) <= 40 else 1 / theme.scale
            draw_segments(painter, theme.pen(theme.warning, width), segments.clip(-_FAR, _FAR))
        if points and reference and reference.data == points.data:
            x = np.arange(0, mapping.width + theme.px(8), theme.px(8))
            places = mapping.x.low + x / mapping.width * (mapping.x.high - mapping.x.low)
            y = np.interp(places, reference.curve[:, 0], reference.curve[:, 1], left=np.nan, right=np.nan)
            dashes = joined(x, mapping.down(y))[::2]
            draw_segments(painter, theme.pen(theme.forward, 2.4), dashes[~np.isnan(dashes).any(axis=1)])
