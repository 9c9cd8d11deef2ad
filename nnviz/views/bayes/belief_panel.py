"""One way of predicting: its map, and its value at each probe."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from nnviz.messages.bayes import BeliefMapRequest, Believed, Probed, ProbeRequest
from nnviz.messages.description import Rect
from nnviz.messages.results import Points
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.view_options import Belief, Probe
from nnviz.views.boundary.picture import BoundaryPlot
from nnviz.views.landscape.routes import draw_dot
from nnviz.views.notation import number, shortened
from nnviz.views.plotting.chips import draw_chip, draw_notice, point_pixels
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.strokes import draw_segments
from nnviz.views.view import View
from nnviz.views.widgets.labels import describe, plain_label

TITLES: dict[Belief, tuple[str, str]] = {
    "optimum": ("Most probable (MAP)", "The prediction of the one set of weights at the posterior's peak"),
    "samples": ("Monte Carlo average", "The average of the predictions of the sampled sets of weights"),
    "laplace": (
        "Laplace approximation",
        "The average prediction, taking the posterior to be a Gaussian around its peak",
    ),
    "exact": ("Exact average", "The average prediction over the whole posterior, by numerical integration"),
}


class BeliefPanel(QWidget):
    def __init__(self, view: View, belief: Belief) -> None:
        super().__init__()
        self._view, self._belief, theme = view, belief, view.theme
        self.probes: Sequence[Probe] = ()
        self._home: Rect | None = None
        self.plot, caption = BoundaryPlot(theme), plain_label(TITLES[belief][0], theme.font(1.1))
        describe(caption, *TITLES[belief])
        caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # the panels keep equal widths
        self.plot.hide_axes()
        self.plot.line_width = 1.1
        self.plot.box.setMouseEnabled(False, False)
        self.plot.box.sigResized.connect(self._ask_for_the_map)
        self.plot.add_overlay(self._draw_samples, self._draw_probes)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.px(2))
        column.addWidget(caption)
        column.addWidget(self.plot, 1)
        self.map, self.probed = view.subscribe(self._show_map), view.subscribe(self._show_probed)

    def show_points(self, points: Points, home: Rect, probes: Sequence[Probe]) -> None:
        inputs, is_renamed = self._view.scene.boundary.inputs, [p.name for p in probes] != [p.name for p in self.probes]
        self.probes = probes
        if points is not self.plot.points or home != self._home:
            self.plot.show_points(points, 0, with_test=False)
            self._home = home
            self._ask_for_the_map()
        self.probed.ask(ProbeRequest(self._belief, inputs, tuple(probe.at for probe in probes)) if probes else None)
        if is_renamed:  # a probe that has only moved is drawn with its new value
            self.plot.redraw()

    def drop_old_reasons(self) -> None:
        """Why there was no map no longer holds after an edit. Kept, it would fade the view until a slow map came."""
        for feed in (self.map, self.probed):
            if feed.is_outdated and isinstance(feed.result, Unavailable):
                feed.result, feed.is_outdated = None, False
                self.plot.redraw()

    def values(self) -> list[str]:
        """One for each probe: the last class's probability, the likeliest of several, or a target with its doubt."""
        probed, points = self.probed.result, self.plot.points
        if not isinstance(probed, Probed) or points is None or len(probed.means) != len(self.probes):
            return [""] * len(self.probes)
        if len(points.data.classes) > 2:
            return [f"{shortened(points.data.classes[row.argmax()], 12)} {row.max():.2f}" for row in probed.means]
        if points.data.classes:
            return [f"{row[-1]:.3f}" for row in probed.means]
        doubts = [f" ± {number(sd, 2)}" if sd and not math.isnan(sd) else "" for sd in probed.deviations[:, 0]]
        return [number(mean) + doubt for mean, doubt in zip(probed.means[:, 0], doubts, strict=True)]

    def _ask_for_the_map(self) -> None:
        if (points := self.plot.points) and self._home:
            self.plot.show_rect(self._home, self._home, points.data.shared_unit and len(points.axes) == 2)
            self.map.ask(BeliefMapRequest(self._belief, self._view.scene.boundary.inputs, self.plot.visible_rect()))

    def _show_map(self, believed: Believed | Unavailable) -> None:
        if isinstance(believed, Believed):
            self.plot.show_map(believed.map)
        else:
            self.plot.clear_map()

    def _show_probed(self, probed: Probed | Unavailable) -> None:
        self.plot.redraw()

    def _draw_samples(self, painter: QPainter, mapping: Mapping) -> None:
        theme, believed = self._view.theme, self.map.result
        if isinstance(believed, Believed) and self._view.scene.theory.sample_lines:
            draw_segments(
                painter,
                theme.pen(theme.tint(theme.gradient, 0.55), 1 / theme.scale),
                mapping.segments(believed.sample_lines),
            )

    def _draw_probes(self, painter: QPainter, mapping: Mapping) -> None:
        theme = self._view.theme
        if not isinstance(result := self.map.result, Believed):
            draw_notice(
                painter, theme, result.reason if result else "Computing…", QRectF(0, 0, mapping.width, mapping.height)
            )
            return
        points = point_pixels(self.plot.points, mapping)
        for probe, value in zip(self.probes, self.values(), strict=True):
            at = np.array([mapping.across(probe.at[0]), mapping.down(probe.at[1])])
            draw_dot(painter, theme, at, QColor(theme.ink), 6, QColor(theme.surface))
            draw_chip(painter, theme, f"{probe.name}  {value}".strip(), QPointF(*at), mapping, 1.05, avoid=points)
