"""Test error against the number of training rows, for the current run and each of its rivals."""

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.frames import CURRENT, Frame
from nnviz.messages.radial import DataNeeded, DataNeededRequest
from nnviz.views.comparisons.others import Others
from nnviz.views.comparisons.sweeps import race_of, suggested
from nnviz.views.landscape.routes import draw_dot
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale, round_up
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import plain_label
from nnviz.views.widgets.legend import Legend, line_entry


class ErrorPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Test error against training rows")
        self.curves: list[tuple[DataNeeded, QColor]] = []
        self.name_axes("training rows", "test error")

    def show_errors(self, curves: list[tuple[DataNeeded, QColor]]) -> None:
        self.curves = curves
        highest = max([0.05, *(error for curve, _ in curves for error in curve.errors + curve.doubts)])
        top = round_up(highest, (1, 2, 2.5, 3, 4, 5, 6, 8))
        self.show_scales(Scale(1.14, 2.47, "log"), Scale(-0.04 * top, 1.04 * top, "percent"))

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        draw_layer(painter, self.grid(mapping))
        for curve, colour in self.curves:
            places = mapping.pixels(np.column_stack([np.log10(curve.rows), curve.errors]))
            reach = mapping.down(curve.errors - curve.doubts) - places[:, 1]
            bars = np.hstack([places, places]) + np.outer(reach, [0, -1, 0, 1])
            draw_segments(painter, self.theme.pen(self.theme.tint(colour, 0.45), 3), bars)
            if len(places) > 1:
                draw_segments(painter, self.theme.pen(colour, 2), joined(places[:, 0], places[:, 1]))
            for place in places:
                draw_dot(painter, self.theme, place, colour, 4)


class DataNeededView(View):
    name, title, stretch, part = "data_needed", "Learning curve", (42, 66), "theory"
    needs = ("data",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.race = text_button("Bases vs network", "Race radial bases against a generic network")
        self.race.clicked.connect(self._race)
        self.controls.addWidget(self.race)
        self.plot, self.legend = ErrorPlot(theme), Legend(theme)
        self.note = plain_label(font=theme.font(0.9), muted=True, wrap=True)
        for part in (self.plot, self.legend, self.note):
            self.body.addWidget(part, part is self.plot)
        self.own = self.subscribe(self._show_own)
        self.others: Others[DataNeeded] = Others(self, self._show, has_legend=False)
        self.own.ask(DataNeededRequest())
        self.others.ask(DataNeededRequest())
        self._frame: Frame | None = None
        self._shown: object = None

    def canvases(self) -> list[QWidget]:
        return []

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        super().show_frame(frame)

    def _show_own(self, result: DataNeeded) -> None:
        self._show()

    def _show(self) -> None:
        frame, own = self._frame, self.own.result
        if frame is None or own is None or not self.others.members:
            return
        results = [
            (m, r) for m, r in [(self.others.members[0], own), *self.others.results()] if m.name in frame.statuses
        ]
        shown = [(member, result.errors.tolist(), frame.statuses[member.name].trained) for member, result in results]
        self.note.setText(_note(frame, own, min(result.draws for _, result in results)))
        if shown == self._shown:
            return
        self._shown = shown
        self.plot.show_errors([(result, member.colour) for member, result in results])
        self.legend.show_entries(
            [line_entry(self.theme, f"{m.label}: {size:,} parameters", m.colour) for m, _, size in shown]
        )

    def _race(self) -> None:
        if self._frame:
            self.intended.emit(race_of({"model.kind": suggested("model.kind", self._frame)}, self._frame.settings))


def _note(frame: Frame, own: DataNeeded, draws: int) -> str:
    if not frame.statuses[CURRENT].settings.data.is_generated or not frame.description.data.classes:
        return "This needs generated classes, of which it can draw any number."
    if not len(own.rows):
        return "Computed while training is paused."
    if draws < 2:
        return f"One draw of rows so far, trained {own.steps} steps."
    return f"The mean of {draws} draws of rows, each trained {own.steps} steps. Bars: ±1 standard error."
