"""The last layer's weights beside the class means of its inputs, and how their correlation has gone."""

import math

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.class_means import Means, MeansRequest
from nnviz.messages.description import Description
from nnviz.spec.scene import Scene
from nnviz.views.landscape.routes import draw_dot
from nnviz.views.notation import number, pretty
from nnviz.views.plotting.curves import CurvePlot, Group
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import Segments
from nnviz.views.widgets.legend import Entry, Legend, line_entry

_MOST_DIMENSIONS = 4
_THEORY = {"raw": "Class means", "regulated": "Class means", "corrected": "inv(Cov) × class means"}


class DimensionPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Weights and means of one dimension")
        self._both: Floats = np.zeros((2, 0))
        self._scale = Scale()

    def show_values(self, classes: tuple[str, ...], weights: Floats, means: Floats) -> None:
        self._both, scale = np.array([means, weights]), self._scale.fitted("linear", np.append([0.0], [means, weights]))
        if (scale, classes) != (self._scale, self.bottom.categories):
            self._scale, self.bottom.categories = scale, classes
            self.show_scales(Scale(-0.4, len(classes) - 0.6), scale)
            self.name_axes("class", "")
        self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        theme, x = self.theme, mapping.across(np.arange(self._both.shape[1]))
        draw_layer(painter, self.grid(mapping))
        for values, colour, width in zip(self._both, (theme.forward, theme.ink), (4, 2), strict=True):
            if len(values) and not np.isnan(values).any():
                draw_segments(painter, theme.pen(colour, width), joined(x, mapping.down(values)))
                for place in np.column_stack([x, mapping.down(values)]):
                    draw_dot(painter, theme, place, QColor(colour), width + 1.8)


class MeansView(View):
    name, title, stretch, part = "means", "Weights and class means", (58, 63), "theory"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.forms = Segments(
            [
                ("raw", "Raw", "The weights and the means as they are"),
                ("regulated", "Standardised", "Each to mean 0 and variance 1 under the class frequencies"),
                ("corrected", "Corrected", "Standardised, after multiplying the means by the inverse covariance"),
            ]
        )
        self.forms.chosen.connect(lambda form: self.choose(means=form))
        self.controls.addWidget(self.forms)
        self.legend, self._grid, self.over_time = (
            Legend(theme),
            QGridLayout(),
            CurvePlot(theme, "Correlation over time"),
        )
        self.over_time.name_axes("step", "correlation")
        self.body.addWidget(self.legend)
        self.body.addLayout(self._grid, 2)
        self.body.addWidget(self.over_time, 1)
        self.plots, self.captions, self._cells = [], [], []
        for place in range(_MOST_DIMENSIONS):
            self._cells.append(cell := QWidget())
            self.captions.append(Legend(theme, 1.05))
            self.plots.append(DimensionPlot(theme))
            column = QVBoxLayout(cell)
            column.setContentsMargins(0, theme.px(4), 0, 0)
            column.setSpacing(theme.px(4))
            column.addWidget(self.captions[-1])
            column.addWidget(self.plots[-1], 1)
            self._grid.addWidget(cell, *divmod(place, 2))
        self.means = self.subscribe(self._show_means)
        self._count = 0

    @classmethod
    def applies(cls, description: Description) -> bool:
        return bool(description.data.classes)

    def canvases(self) -> list[QWidget]:
        return [self.over_time.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.forms.show_value(scene.theory.means)
        self.means.ask(MeansRequest(scene.theory.means, _MOST_DIMENSIONS))

    def _show_means(self, means: Means) -> None:
        theme, count = self.theme, len(means.names)
        colours = [theme.layer_colour(dimension, count) for dimension in range(count)]
        if count != self._count:
            self._count = count
            self.over_time.show_groups([Group(theme.pen(colour, 2), [i], True) for i, colour in enumerate(colours)])
            for place, cell in enumerate(self._cells):
                cell.setVisible(place < count)
        for i, name in enumerate(means.names):
            correlation = means.correlations[i]
            self.plots[i].show_values(means.classes, means.weights[:, i], means.means[:, i])
            self.captions[i].show_entries([line_entry(theme, f"{pretty(name)}: correlation", colours[i], "−0.888")])
            self.captions[i].show_values(["–" if math.isnan(correlation) else f"{correlation:.3f}".replace("-", "−")])
        entries = [Entry("H-score", widest_value="0.00888"), line_entry(theme, "Weights", theme.ink, width=2)]
        entries.append(line_entry(theme, _THEORY[self.scene.theory.means], theme.forward, width=4))
        self.legend.show_entries(
            entries + ([Entry(f"{count} of {means.dimensions:,} dimensions drawn")] if count < means.dimensions else [])
        )
        self.legend.show_values([number(means.h_score)])
        track = means.over_time
        self.over_time.show_curves(track.history_id, track.steps, track.values, ("steps", "linear"), True)
