"""The MAP regions under the learned boundary. Their centres can be dragged, and their priors wheeled."""

import math

import numpy as np
from PySide6.QtGui import QColor, QPainter

from nnviz.messages.arrays import Floats
from nnviz.messages.class_means import Regions, RegionsRequest
from nnviz.messages.frames import Frame
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.scene import Scene
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.intents import Set
from nnviz.views.landscape.routes import draw_dot
from nnviz.views.notation import percent
from nnviz.views.plotting.drag_handles import DragHandles
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.strokes import draw_segments
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.legend import Entry, Legend, line_entry

_PRIOR_A_NOTCH = 1.25


class RegionsOverlay(BoundaryOverlay):
    part = "theory"

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        tip = "Colour the plane as the best classifier would. Drag a centre; the wheel over one changes its prior."
        self.button = text_button("MAP", tip, checkable=True)
        self.button.clicked.connect(lambda on: self.choose(regions=on))
        self.legend = Legend(view.theme)
        self.legend.show_entries(
            [
                Entry("Bayes error", widest_value="88.8%"),
                line_entry(view.theme, "MAP, in colour", view.theme.muted),
                line_entry(view.theme, "Learned", view.theme.ink),
            ]
        )
        view.controls.addWidget(self.button)
        view.body.addWidget(self.legend)
        self.button.hide()
        self.legend.hide()
        self.regions = view.subscribe(self._show_regions)
        self.grips = DragHandles(view.plot, self._places, has_wheel=True)
        self.grips.dragged.connect(self._move)
        self.grips.wheeled.connect(self._weigh)
        view.range_changed.connect(self._ask)

    @property
    def _shown(self) -> Regions | None:
        return self.regions.result if isinstance(self.regions.result, Regions) else None

    def show_scene(self, scene: Scene) -> None:
        self.button.setChecked(scene.theory.regions)
        self._ask()

    def show_frame(self, frame: Frame) -> None:
        if (
            applies := frame.settings.data.has_a_density and len(frame.description.data.inputs) > 1
        ) == self.button.isHidden():
            self.button.setVisible(applies)
            self._ask()

    def _ask(self) -> None:
        view, is_wanted = self.view, self.button.isChecked() and not self.button.isHidden()
        self.regions.ask(RegionsRequest(view.scene.boundary.inputs, view.plot.visible_rect()) if is_wanted else None)
        if is_wanted == self.legend.isHidden():
            self.legend.setVisible(is_wanted)
            view.plot.show_background(None)

    def _show_regions(self, regions: Regions | Unavailable) -> None:
        self.plot.show_background(regions.map if isinstance(regions, Regions) else None)
        if isinstance(regions, Regions):
            self.legend.show_values(["…" if math.isnan(regions.bayes_error) else percent(regions.bayes_error)])

    def _places(self) -> Floats | None:
        return self._shown.centres[:, self._shown.map.axes] if self._shown else None

    def _move(self, which: int, x: float, y: float) -> None:
        view = self.view
        if regions := self._shown:
            if view.scene.boundary.zoom is None:  # or the picture would follow the data from under the pointer
                view.keep_zoom(self.grips.gesture)
            centres = regions.centres.copy()
            centres[which, regions.map.axes] = float(f"{x:.4g}"), float(f"{y:.4g}")
            view.intended.emit(Set({"data.centres": centres.tolist()}, self.grips.gesture))

    def _weigh(self, which: int, notches: float) -> None:
        if regions := self._shown:
            priors = regions.priors.copy()
            priors[regions.labels[which]] *= _PRIOR_A_NOTCH**notches
            shares = [max(1e-4, float(f"{prior:.3g}")) for prior in priors / priors.sum()]
            self.view.intended.emit(Set({"data.priors": shares}, "prior"))

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if regions := self._shown:
            draw_segments(painter, self.theme.pen(self.theme.muted, 1.2), mapping.segments(regions.map.lines))

    def draw_on_top(self, painter: QPainter, mapping: Mapping) -> None:
        """A centre's area is its class's prior."""
        theme = self.theme
        if regions := self._shown:
            sizes = np.clip(8 * np.sqrt(regions.priors * len(regions.priors)), 3.5, 16)
            for at, label in zip(mapping.pixels(regions.centres[:, regions.map.axes]), regions.labels, strict=True):
                draw_dot(painter, theme, at, QColor(theme.classes[label]), sizes[label], QColor(theme.ink))
