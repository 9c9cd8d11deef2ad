"""A single neuron: its sigmoid as a surface, and on the plane its a = 0, ±1 lines and weight vector."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.bayes import Tilt, TiltRequest
from nnviz.messages.description import Description
from nnviz.messages.frames import Frame
from nnviz.messages.requests import MapRequest, PointsRequest
from nnviz.messages.results import DecisionMap, Points
from nnviz.spec.scene import Scene
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.picture import shades
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.landscape.routes import draw_arrow
from nnviz.views.landscape.solid import SHADES, Relief, Solid
from nnviz.views.notation import brief, escaped_name
from nnviz.views.plotting.chips import draw_chip, point_pixels
from nnviz.views.plotting.markers import class_markers, draw_points
from nnviz.views.plotting.plot import Mapping
from nnviz.views.theme import Theme
from nnviz.views.view import Feed, View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.hint import Hint


def is_one_neuron(description: Description) -> bool:
    is_single = (
        description.has("dense layers") and description.shape.widths[1:] == (1,) and description.output == "sigmoid"
    )
    return is_single and bool(description.data.classes) and len(description.data.inputs) > 1


class SigmoidView(View):
    name, title, stretch, part = "sigmoid", "The neuron's output", (54, 63), "theory"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.solid = Solid(theme, shades(theme, 0.75, SHADES), self._draw_points)
        self.solid.turned.connect(lambda turn, pitch: self.choose(turn=turn, pitch=pitch))
        self.body.addWidget(self.solid, 1)
        self.body.addWidget(
            Hint(
                theme, "Height is the output, from 0 to 1. Each point is at the height of its label.", "Drag to rotate."
            )
        )
        self.map, self.points = self.subscribe(self._show_map), self.subscribe(self._show_points)

    @classmethod
    def applies(cls, description: Description) -> bool:
        return is_one_neuron(description)

    def canvases(self) -> list[QWidget]:
        return [self.solid]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.solid.turn, self.solid.pitch = scene.theory.turn, scene.theory.pitch
        self.solid.update()
        self.map.ask(MapRequest(scene.boundary.inputs, detail=0.25))
        self.points.ask(PointsRequest(scene.boundary.inputs))

    def show_frame(self, frame: Frame) -> None:
        self.solid.hurry(frame.playing)
        super().show_frame(frame)

    def _show_map(self, decision: DecisionMap) -> None:
        if len(decision.axes) == 2 and decision.data.classes:
            outputs = decision.outputs[:, :, 0].clip(0, 1)
            self.solid.show_relief(Relief(decision.rect, outputs, outputs, decision.lines))

    def _show_points(self, points: Points) -> None:
        self.solid.names = tuple(escaped_name(points.data.inputs[axis].name) for axis in points.axes)
        self.solid.update()

    def _draw_points(self, painter: QPainter) -> None:
        if (points := self.points.result) and len(points.axes) == 2 and len(points.data.classes) == 2:
            x, y = points.train_x[:500], points.train_y[:500]
            markers, size = class_markers(self.theme, self.theme.classes[:2]), self.theme.px(12 if len(x) < 60 else 7)
            draw_points(painter, self.theme, self.solid.pixels(x, y.astype(float)), y, markers, size)


class NeuronLines(BoundaryOverlay):
    part = "theory"

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.button = text_button(
            "a = 0, ±1", "Draw the weight vector w, and where the weighted sum a is 0 and ±1", True
        )
        self.button.clicked.connect(lambda on: self.choose(neuron_lines=on))
        view.controls.addWidget(self.button)
        self.button.hide()
        self.tilt: Feed[Tilt] = view.subscribe(self.redraw)

    def show_scene(self, scene: Scene) -> None:
        self.button.setChecked(scene.theory.neuron_lines)
        self._ask()

    def show_frame(self, frame: Frame) -> None:
        data = frame.description.data
        # With features such as x², the sum is no plane.
        is_flat = len(data.inputs) > 1 and all(
            data.inputs[axis].name in data.features for axis in data.axes(self.view.scene.boundary.inputs)
        )
        is_flat = (
            is_flat
            and len(data.features) == len(data.inputs)
            and not set(data.features) - {item.name for item in data.inputs}
        )
        if (applies := is_one_neuron(frame.description) and is_flat) == self.button.isHidden():
            self.button.setVisible(applies)
            self._ask()

    def _ask(self) -> None:
        is_wanted = self.button.isChecked() and not self.button.isHidden()
        self.tilt.ask(TiltRequest(self.view.scene.boundary.inputs) if is_wanted else None)
        self.redraw()

    def draw_on_top(self, painter: QPainter, mapping: Mapping) -> None:
        theme, tilt = self.theme, self.tilt.result
        if tilt is None:
            return
        # In pixels, a = here + slope · (pixel − middle), and the lines are at right angles to the slope.
        middle = np.array([mapping.width, mapping.height]) / 2
        slope = tilt.slope * [mapping.x.high - mapping.x.low, mapping.y.low - mapping.y.high] / (2 * middle)
        here, steepness = tilt.at_origin + tilt.slope @ mapping.place(QPointF(*middle)), float(np.hypot(*slope))
        if not steepness or abs(here / steepness) > 1e4 or 1 / steepness > 1e4:
            return
        normal = slope / steepness
        along, reach = np.array([-normal[1], normal[0]]), float(np.hypot(*middle))
        painter.setPen(theme.pen(theme.muted, 1.1))
        feet = {a: middle + normal * (a - here) / steepness for a in (-1, 0, 1)}
        for a in (-1, 1):
            painter.drawLine(QLineF(*(feet[a] - reach * along), *(feet[a] + reach * along)))
        is_true_to_scale = self.plot.points is not None and self.plot.points.data.shared_unit
        weights = mapping.pixels(tilt.slope) - mapping.pixels(np.zeros(2))
        tip = feet[0] + (
            weights if is_true_to_scale and np.hypot(*weights) < min(middle) else normal * 0.7 * min(middle)
        )
        draw_arrow(painter, theme, feet[0], tip, theme.ink)
        points = point_pixels(self.plot.points, mapping)
        chips = [(f"a = {brief(a)}", feet[a] + a * 0.8 * min(middle) * along, a * normal) for a in (-1, 1)]
        for text, at, away in chips + ([("w", tip, normal)] if np.hypot(*(tip - feet[0])) > theme.px(8) else []):
            if (at > 0).all() and (at < 2 * middle).all():
                draw_chip(painter, theme, text, QPointF(*at), mapping, 0.95, avoid=points, away=away)
