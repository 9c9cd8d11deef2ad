"""A regression on the map, for any table with a latitude and a longitude."""

import math
import re
from html import escape

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary, Description
from nnviz.messages.frames import Frame
from nnviz.messages.regression import Fit, FitRequest
from nnviz.messages.requests import PointsRequest
from nnviz.messages.results import Points
from nnviz.spec.scene import Scene
from nnviz.views.boundary.picture import shades
from nnviz.views.colouring import as_image, signed_pixels, signed_target
from nnviz.views.data_canvas import DataView
from nnviz.views.notation import brief, number, shortened
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale, round_up
from nnviz.views.theme import Theme
from nnviz.views.view import Feed
from nnviz.views.widgets.buttons import Segments
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.legend import Legend, ramp_entry

_COORDINATES = ((r"lon(g|gitude)?|lng", 360), (r"lat(itude)?", 90))


def coordinates(data: DataSummary) -> tuple[str, str] | None:
    """The names of the longitude and the latitude."""
    found = [
        next((i.name for i in data.inputs if re.fullmatch(name, i.name.lower()) and max(-i.low, i.high) <= most), "")
        for name, most in _COORDINATES
    ]
    return (found[0], found[1]) if all(found) else None


class MapPlot(Plot):
    """Which row each pixel shows is worked out once, so a frame only has to look up the colours."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self._places: Floats = np.empty((0, 2))
        self._colours: Array = np.empty(0, np.uint32)
        self._owners: Array = np.full((1, 1), -1)
        self._mapped: Mapping | None = None
        self.box.sigResized.connect(self._frame_the_places)

    def show_places(self, places: Floats) -> None:
        self._places, self._mapped, self._colours = places, None, np.empty(0, np.uint32)
        self._frame_the_places()

    def show_values(self, shares: Floats) -> None:
        """From −1 to 1."""
        self._colours = np.append(signed_pixels(self.theme, shares, 1.0), np.uint32(QColor(self.theme.well).rgb()))
        self.redraw()

    def row_pointed_at(self) -> int | None:
        if self.pointer is None or self._mapped is None:
            return None
        height, width = self._owners.shape
        row = self._owners[max(0, height - 1 - int(self.pointer.y())), min(width - 1, int(self.pointer.x()))]
        return None if row < 0 else int(row)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if len(self._colours):
            if mapping != self._mapped:
                self._mapped, self._owners = mapping, self._cover(mapping)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawImage(QRectF(0, 0, *self._owners.shape[::-1]), as_image(self._colours.take(self._owners)))

    def _frame_the_places(self) -> None:
        if len(self._places):
            low, high = self._places.min(axis=0), self._places.max(axis=0)
            room = 0.03 * (high - low) + 1e-3
            # A degree of longitude shrinks towards the poles.
            self.box.setAspectLocked(True, max(0.1, math.cos(math.radians((low[1] + high[1]) / 2))))
            self.show_scales(*(Scale(*ends) for ends in zip(low - room, high + room, strict=True)))

    def _cover(self, mapping: Mapping) -> Array:
        """[row, column] from the bottom: the nearest place within a dot's radius, or −1."""
        width, height = max(1, round(mapping.width)), max(1, round(mapping.height))
        radius = np.clip(0.9 * math.sqrt(width * height / len(self._places)), 2.3, 7 * self.theme.scale)
        x = np.rint(mapping.across(self._places[:, 0])).astype(int)
        y = np.rint(height - mapping.down(self._places[:, 1])).astype(int)
        reach = range(-int(radius), int(radius) + 1)
        owners, rows = np.full((height, width), -1), np.arange(len(x))
        for distance, right, up in sorted(((math.hypot(i, j), i, j) for i in reach for j in reach), reverse=True):
            if distance <= radius:
                owners[(y + up).clip(0, height - 1), (x + right).clip(0, width - 1)] = rows
        return owners


class MapView(DataView):
    name, title, stretch = "map", "Map", (64, 63)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.mode = Segments(
            [
                ("predicted", "Predicted", "Colour the left map by what the network predicts for each row"),
                ("actual", "Actual", "Colour the left map by each row's actual value"),
            ]
        )
        self.mode.chosen.connect(lambda mode: self.choose(mapped=mode))
        self.controls.addWidget(self.mode)
        self.plots = MapPlot(theme, "Map of values"), MapPlot(theme, "Map of errors")
        self.legends = Legend(theme), Legend(theme)
        describe(self.legends[1], "Scale of errors", "The prediction minus the actual value")
        grid = QGridLayout()
        grid.setRowStretch(0, 1)
        for column, (plot, legend) in enumerate(zip(self.plots, self.legends, strict=True)):
            grid.addWidget(plot, 0, column)
            grid.addWidget(legend, 1, column)
            plot.pointed.connect(self._show_callout)
        self.body.addLayout(grid, 1)
        self.points = self.subscribe(self._show_points)
        self.fit: Feed[Fit] = self.subscribe(self._show_values)
        self.fit.ask(FitRequest())
        self._placed: DataSummary | None = None

    @classmethod
    def applies(cls, description: Description) -> bool:
        return not description.data.classes and coordinates(description.data) is not None

    def canvases(self) -> list[QWidget]:
        return [plot.viewport() for plot in self.plots]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.mode.show_value(self.options.mapped)
        self._show_values()

    def show_frame(self, frame: Frame) -> None:
        self.points.ask(PointsRequest(coordinates(frame.description.data)))
        super().show_frame(frame)

    def _show_points(self, points: Points) -> None:
        data, shown = points.data, [points.data.inputs[axis].name for axis in points.axes]
        names = coordinates(data)
        if names is None or set(names) != set(shown):
            return
        places = np.vstack([points.train_x, points.test_x])[:, [shown.index(name) for name in names]]
        for plot in self.plots:
            plot.name_axes(*map(escape, names))
            plot.show_places(places)
        total = data.train_rows + data.test_rows
        self.heading.setText(
            shortened(data.targets[0], 20) + (f", {len(places):,} of {total:,} rows" if len(places) < total else "")
        )
        self._placed = data
        self._show_values()

    def _show_values(self, _: object = None) -> None:
        fit = self.fit.result
        if fit is None or fit.data is not self._placed:
            return
        (low, high), ramp = fit.data.target_range, shades(self.theme, 1.0, 3)
        worst = round_up((high - low) / 4 or 1.0, (1, 1.5, 2, 3, 5))
        self.plots[0].show_values(signed_target(fit.data, getattr(fit, self.options.mapped)))
        self.plots[1].show_values((fit.predicted - fit.actual) / worst)
        self.legends[0].show_entries(
            [ramp_entry(f"{self.options.mapped.capitalize()}  {number(low)}", number(high), ramp)]
        )
        self.legends[1].show_entries([ramp_entry(f"Error  {brief(-worst)}", f"+{brief(worst)}", ramp)])
        self._show_callout()

    def _show_callout(self) -> None:
        fit = self.fit.result
        for plot in self.plots:
            if fit and fit.data is self._placed and plot.pointer and (row := plot.row_pointed_at()) is not None:
                actual, predicted = fit.actual[row], fit.predicted[row]
                figures = (("Actual", actual), ("Predicted", predicted), ("Error", predicted - actual))
                title = "<b>A training row</b>" if row < fit.train_count else "<b>A test row</b>"
                text = rows(self.theme, title, [(name, number(value, 4)) for name, value in figures])
                self.callout.show_beside(plot, plot.in_widget(plot.pointer), text)
                return
        self.callout.hide()
