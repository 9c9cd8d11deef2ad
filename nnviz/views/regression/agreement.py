"""A regression's predictions against the actual values, with its errors beside those of least squares."""

import math
from html import escape

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.messages.description import Description
from nnviz.messages.regression import Fit, FitRequest, LeastSquares, LeastSquaresRequest
from nnviz.spec.scene import Scene
from nnviz.views.boundary.picture import curve_marker
from nnviz.views.data_canvas import DataView, outline
from nnviz.views.holding import scales_hold
from nnviz.views.notation import pretty, shortened
from nnviz.views.plotting.markers import draw_points, marker_entry
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.theme import Theme
from nnviz.views.view import Feed
from nnviz.views.widgets.buttons import Segments
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.legend import Entry, Legend, line_entry
from nnviz.views.widgets.live_table import LiveTable, figure

_MOST_DRAWN = 900


class AgreementPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Predicted against actual")
        self.places = np.empty((0, 2))
        self._is_test, self._times = np.empty(0, int), 1.0
        self._scales, self._is_residual = (Scale(0, 0), Scale(0, 0)), False

    def show_fit(self, fit: Fit, is_residual: bool) -> None:
        rows = np.arange(0, len(fit.actual), -(-len(fit.actual) // _MOST_DRAWN))
        actual, predicted = fit.actual[rows], fit.predicted[rows]
        self.places = np.column_stack([actual, actual - predicted if is_residual else predicted])
        self._is_test, self._is_residual = (rows >= fit.train_count).astype(int), is_residual
        low, high = fit.data.target_range
        room = 0.06 * (high - low) or 1.0
        across = Scale(low - room, high + room)
        # The range moves in jumps, and leaves out the wildest hundredth.
        middle, least = (0, (high - low) / 8 + room) if is_residual else ((low + high) / 2, (high - low) / 2 + room)
        distances = np.sort(np.abs(self.places[:, 1] - middle))
        times = max(1.0, float(distances[int(0.99 * len(distances))]) / least)
        if not (scales_hold.get() and self._times / 2 < times <= self._times):
            self._times = 1.3 ** math.ceil(math.log(times, 1.3))
        scales = across, Scale(middle - self._times * least, middle + self._times * least)
        if scales != self._scales:
            self._scales = scales
            self.show_scales(*scales)
        self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        theme = self.theme
        size = float(
            np.clip(0.3 * np.sqrt(mapping.width * mapping.height / (len(self.places) + 1)), theme.px(5), theme.px(12))
        )
        centres = np.column_stack([mapping.across(self.places[:, 0]), mapping.down(self.places[:, 1])])
        draw_points(
            painter, theme, centres, self._is_test, [curve_marker(theme, False), curve_marker(theme, True)], size
        )
        ends = mapping.down(np.array([mapping.x.low, mapping.x.high]) * (not self._is_residual))
        painter.setPen(theme.pen(theme.ink, 1.5))
        painter.drawLine(QLineF(0, ends[0], mapping.width, ends[1]))
        outline(painter, theme, mapping)


class AgreementView(DataView):
    name, title, stretch = "agreement", "Predicted vs actual", (42, 70)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.mode = Segments(
            [
                ("predicted", "Predicted", "Each row's prediction against its actual value"),
                ("residual", "Residual", "Each row's actual value minus its prediction"),
            ]
        )
        self.mode.chosen.connect(lambda mode: self.choose(agreement=mode))
        self.controls.addWidget(self.mode)
        self.plot, self.legend, self.errors = (
            AgreementPlot(theme),
            Legend(theme),
            LiveTable(theme, "Errors", live=3, zooms=(0.75, 1), widest="−0.88888"),
        )
        describe(
            self.errors,
            "Errors",
            "Mean squared error, mean absolute error, and the fraction of the variance that is explained, in the "
            "target's own units. Least squares is the best linear fit to the training rows.",
        )
        self.errors.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for part in (self.plot, self.legend, self.errors):
            self.body.addWidget(part, part is self.plot)
        self.fit: Feed[Fit] = self.subscribe(self._show)
        self.reference: Feed[LeastSquares] = self.subscribe(self._show)
        self._worded: object = None

    @classmethod
    def applies(cls, description: Description) -> bool:
        return not description.data.classes

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.mode.show_value(self.options.agreement)
        self.fit.ask(FitRequest(scene.boundary.target))
        self.reference.ask(LeastSquaresRequest(scene.boundary.target))
        self._show()

    def _show(self, _: object = None) -> None:
        if (fit := self.fit.result) is None:
            return
        is_residual, reference = self.options.agreement == "residual", self.reference.result
        self.plot.show_fit(fit, is_residual)
        if (key := (fit.data, is_residual, self.scene.boundary.target)) != self._worded:
            self._worded = key
            self._show_words(fit, is_residual)
        parts = ("train", "test")[: 1 + bool(fit.data.test_rows)]
        rows = [(f"Network, {part}", errors) for part, errors in zip(parts, fit.errors, strict=False)]
        if reference and reference.data == fit.data:
            rows += [(f"Least squares, {part}", errors) for part, errors in zip(parts, reference.errors, strict=False)]
        self.errors.setFixedHeight((1 + 2 * len(parts)) * self.errors.plain_line)
        self.errors.show_rows(
            ("On a subset" if fit.is_sampled else "On all rows", "MSE", "MAE", "R²"),
            len(rows),
            lambda row: (rows[row][0], *(figure(value) for value in rows[row][1])),
        )

    def _show_words(self, fit: Fit, is_residual: bool) -> None:
        theme, data = self.theme, fit.data
        target = escape(shortened(pretty(data.targets[min(self.scene.boundary.target, len(data.targets) - 1)]), 30))
        self.plot.name_axes(f"actual {target}", "residual" if is_residual else "predicted")
        entries = [
            line_entry(theme, "Perfect fit", theme.ink, width=2),
            marker_entry(theme, "Train", curve_marker(theme, False)),
        ]
        entries += [marker_entry(theme, "Test", curve_marker(theme, True))] if data.test_rows else []
        if (drawn := len(self.plot.places)) < (rows := data.train_rows + data.test_rows):
            entries.append(Entry(f"{drawn:,} of {rows:,} points drawn"))
        self.legend.show_entries(entries)
