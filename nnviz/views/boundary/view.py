"""The boundary's controls, legend and requests."""

from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnviz.messages.description import Description, Input, Rect
from nnviz.messages.frames import Frame
from nnviz.messages.images import has_digits
from nnviz.messages.requests import MapRequest, PointsRequest, PredictionRequest
from nnviz.messages.results import Points, Prediction
from nnviz.spec.scene import Scene
from nnviz.views.boundary.picture import BoundaryPlot
from nnviz.views.boundary.words import ABOUT_THE_SLICE, at_value, held_at, legend_entries
from nnviz.views.notation import escaped_name, number, output_names, pretty, tooltip
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import Choice, icon_button, text_button
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.labels import plain_label
from nnviz.views.widgets.legend import Legend

_MOST_LISTED = 7


class BoundaryView(View):
    name, title, stretch = "boundary", "Decision boundary", (42, 63)
    needs = ("data",)

    range_changed = Signal()  # after the view has asked for its new map

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.fit = icon_button(theme, "fit-to-screen-outline", "Show all the data again (or double-click the plot)")
        self.test_points = text_button("Test set", "Draw the held-out test points", checkable=True)
        self.target = Choice("Target", "Which target is drawn", characters=2)
        for control in (self.fit, self.target, self.test_points):
            self.controls.addWidget(control)
        self.across = Choice("x axis", "The input on the horizontal axis", characters=3)
        self.up = Choice("y axis", "The input on the vertical axis", characters=3)
        self._choosers = QWidget()
        choosers = QHBoxLayout(self._choosers)
        choosers.setContentsMargins(0, 0, 0, 0)
        for widget in (self.up, plain_label("against", muted=True), self.across):
            choosers.addWidget(widget, isinstance(widget, Choice))
        self.plot, self.legend = BoundaryPlot(theme), Legend(theme)
        self.held = plain_label(font=theme.font(0.9), muted=True, wrap=True)
        for part in (self._choosers, self.plot, self.legend, self.held):
            self.body.addWidget(part, part is self.plot)
        for optional in (self._choosers, self.held, self.target):
            optional.hide()

        self.fit.clicked.connect(lambda: self.choose(zoom=None))
        self.plot.fit_wanted.connect(self.fit.click)
        self.test_points.clicked.connect(lambda on: self.choose(test_points=on))
        self.target.chosen.connect(lambda target: self.choose(target=target))
        self.across.chosen.connect(lambda axis: self._choose_axis(0, axis))
        self.up.chosen.connect(lambda axis: self._choose_axis(1, axis))
        self.plot.box.sigRangeChangedManually.connect(lambda: self.keep_zoom("zoom"))
        self.plot.box.sigRangeChanged.connect(self._ask_for_map)
        self.plot.box.sigRangeChanged.connect(self.range_changed)
        self.plot.box.sigResized.connect(self._frame_the_data)
        self.plot.pointed.connect(self._ask_for_prediction)
        self.points, self.map = self.subscribe(self._show_points), self.subscribe(self.plot.show_map)
        self.prediction = self.subscribe(self._show_prediction)
        self._outputs: list[str] = []
        self._frame: Frame | None = None

    @classmethod
    def applies(cls, description: Description) -> bool:
        return not has_digits(description.data)  # the plane of two pixels says nothing

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        before, options = self.scene.boundary, scene.boundary
        super().show_scene(scene)
        self.test_points.setChecked(options.test_points)
        self.fit.setVisible(options.zoom is not None)
        self.points.ask(PointsRequest(options.inputs))
        if self.points.result and options.but(zoom=None) != before.but(zoom=None):
            self._show_points(self.points.result)
        elif options.zoom != before.zoom and options.zoom != self.plot.visible_rect():
            self._frame_the_data()

    def show_frame(self, frame: Frame) -> None:
        is_new = self._frame is None or frame.description is not self._frame.description
        self._frame = frame
        if is_new and (outputs := output_names(frame.description)) != self._outputs:
            self._outputs = outputs
            if self.points.result and self.points.result.data == frame.description.data:
                self._show_points(self.points.result)
        super().show_frame(frame)

    def keep_zoom(self, gesture: object) -> None:
        """Holds the axes where they are, so that they no longer follow the data."""
        self.choose(gesture, zoom=tuple(self.plot.visible_rect()))

    def _show_points(self, points: Points) -> None:
        data, axes, options = points.data, points.axes, self.scene.boundary
        target = min(options.target, len(data.targets) - 1)
        self.heading.setText(self.title if data.classes else "Fitted curve" if len(axes) == 1 else "Fitted surface")
        self.test_points.setVisible(data.test_rows > 0)
        self.target.setVisible(len(data.targets) > 1)
        self.target.show_choices(dict(enumerate(map(pretty, data.targets))), target)
        self._choosers.setVisible(len(data.inputs) > 2)
        for chooser, axis in zip((self.across, self.up), axes, strict=False):
            chooser.show_choices({i: pretty(item.name) for i, item in enumerate(data.inputs)}, axis)
        self._show_held([item for i, item in enumerate(data.inputs) if i not in axes])
        self.legend.show_entries(legend_entries(self.theme, points, self._outputs, target, options.test_points))

        shown = [data.inputs[axis] for axis in axes]
        self.plot.bottom.categories, self.plot.left.categories = (
            shown[0].categories,
            shown[-1].categories * (len(axes) - 1),
        )
        up = shown[1].name if len(axes) == 2 else "probability" if data.classes else data.targets[target]
        self.plot.name_axes(escaped_name(shown[0].name), escaped_name(up))
        self.plot.show_points(points, target, options.test_points)
        if options.zoom != self.plot.visible_rect():
            self._frame_the_data()
        self._ask_for_map()

    def _show_held(self, held: list[Input]) -> None:
        self.held.setText(held_at(held))
        self.held.setToolTip(tooltip(ABOUT_THE_SLICE))
        self.held.setVisible(bool(held))

    def _frame_the_data(self) -> None:
        if points := self.points.result:
            home, zoom = points.data.extent(points.axes), self.scene.boundary.zoom
            self.plot.show_rect(Rect(*zoom) if zoom else home, home, points.data.shared_unit and len(points.axes) == 2)
            self._ask_for_map()

    def _ask_for_map(self) -> None:
        if self.points.result:
            options, mapping = self.scene.boundary, self.plot.mapping()
            self.map.ask(
                MapRequest(options.inputs, self.plot.visible_rect(), mapping.width / mapping.height, options.target)
            )

    def _ask_for_prediction(self) -> None:
        pointer = self.plot.pointer
        if pointer is None:
            self.prediction.ask(None)
            self.callout.hide()
        else:
            self.prediction.ask(PredictionRequest(self.scene.boundary.inputs, self.plot.mapping().place(pointer)))

    def _show_prediction(self, prediction: Prediction) -> None:
        points, pointer = self.points.result, self.plot.pointer
        if points is None or pointer is None:
            return
        outputs = list(zip(self._outputs, prediction.outputs.tolist(), strict=False))
        if len(outputs) > _MOST_LISTED:
            outputs = sorted(outputs, key=lambda pair: -pair[1])[:_MOST_LISTED]
        place = ", ".join(
            at_value(points.data.inputs[axis], at) for axis, at in zip(points.axes, prediction.at, strict=False)
        )
        form = "{:.3f}".format if points.data.classes else lambda value: number(value, 4)
        text = rows(self.theme, escape(place), [(escape(name), f"<b>{form(value)}</b>") for name, value in outputs])
        self.callout.show_beside(self.plot, self.plot.in_widget(pointer), text)

    def _choose_axis(self, position: int, axis: int) -> None:
        if points := self.points.result:
            axes = list(points.axes)
            if axis == axes[1 - position]:
                axes.reverse()
            axes[position] = axis
            self.choose(inputs=[points.data.inputs[each].name for each in axes], zoom=None)
