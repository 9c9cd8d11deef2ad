"""Most probable, Monte Carlo, Laplace and exact predictions, side by side."""

from functools import partial
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QWidget

from nnviz.messages.bayes import MOST_EXACT_PARAMETERS
from nnviz.messages.description import Rect
from nnviz.messages.frames import Frame
from nnviz.messages.requests import PointsRequest
from nnviz.messages.results import Points
from nnviz.spec.names import SAMPLERS, label
from nnviz.spec.scene import Scene
from nnviz.spec.view_options import MAX_PROBES, Probe
from nnviz.views.bayes.belief_panel import TITLES, BeliefPanel
from nnviz.views.bayes.sampling import make_a_posterior, start_sampling
from nnviz.views.notation import output_names
from nnviz.views.plotting.drag_handles import DragHandles
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.hint import Hint
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.typed import Field

_SAMPLERS = {
    "langevin": "Draw weights from the posterior by Langevin Monte Carlo: gradient descent plus noise",
    "hmc": "Draw weights from the posterior by Hamiltonian Monte Carlo, which explores it faster than Langevin",
}
_ROOM = 0.3  # round the data, for a probe to be far from it


class PredictionsView(View):
    name, title, stretch, part = "predictions", "Predictions", (50, 50), "theory"
    needs = ("posterior",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.prior = text_button(
            "Add a prior",
            "Put a Gaussian prior on the weights and sum the loss over the data, which defines a posterior",
        )
        self.samplers = {name: text_button(f"Sample with {label(name)}", _SAMPLERS[name]) for name in SAMPLERS}
        self.sample_lines = text_button(
            "Show samples", "Draw the boundaries or curves of some sampled weights", checkable=True
        )
        for control in (self.prior, *self.samplers.values(), self.sample_lines):
            self.controls.addWidget(control)
        row = QHBoxLayout()
        row.setSpacing(theme.px(8))
        self.body.addLayout(row, 1)
        self.panels = {belief: BeliefPanel(self, belief) for belief in TITLES}
        for panel in self.panels.values():
            row.addWidget(panel, 1)
            grips = DragHandles(
                panel.plot, lambda: np.array([probe.at for probe in self.probes]).reshape(-1, 2), can_add=True
            )
            grips.dragged.connect(partial(self._move, grips))
            grips.added.connect(self._add)
            grips.menu_wanted.connect(self._offer_menu)
        self.hint = Hint(theme)
        self.body.addWidget(self.hint)
        self.field = Field(self)
        describe(self.field, "Name of the point")
        self.field.setMaxLength(12)
        self.field.hide()
        self.field.left.connect(self.field.hide)
        self.field.committed.connect(self._rename)
        self.prior.clicked.connect(lambda: self._frame and self._intend(make_a_posterior(self._frame)))
        for name, button in self.samplers.items():
            button.clicked.connect(
                lambda _=False, name=name: self._frame and self._intend(start_sampling(name, self._frame))
            )
        self.sample_lines.clicked.connect(lambda on: self.choose(sample_lines=on))
        self.points = self.subscribe(self._show_points)
        self.probes: tuple[Probe, ...] = ()
        self._frame: Frame | None = None
        self._renamed = 0

    def canvases(self) -> list[QWidget]:
        return []

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.sample_lines.setChecked(scene.theory.sample_lines)
        self._show_panels()
        self.points.ask(PointsRequest(scene.boundary.inputs))
        if self.points.result:
            self._show_points(self.points.result)

    def show_frame(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if last is None or last.settings is not frame.settings:
            is_sampler = frame.settings.training.is_sampler
            self.prior.setVisible(bool(frame.settings.posterior_needs().keys() - {"training.batch_size"}))
            self.sample_lines.setVisible(is_sampler)
            for name, button in self.samplers.items():
                button.setVisible(name != frame.settings.training.method)
            self._show_panels()
            outputs, is_plane = output_names(frame.description), len(frame.description.data.inputs) > 1
            lines = f"Contours: {outputs[0]} = 0.12, 0.27, 0.5, 0.73, 0.88." * (
                is_plane and outputs[0].startswith("P(") and not outputs[1:]
            )
            self.hint.say(
                lines,
                "Drag a named point to read its prediction; double-click to add one; right-click to rename or remove.",
            )
        super().show_frame(frame)
        for panel in self.panels.values():
            panel.drop_old_reasons()

    def _show_panels(self) -> None:
        can_integrate = self._frame is None or self._frame.statuses["current"].trained <= MOST_EXACT_PARAMETERS
        shown = [belief for belief in self.scene.theory.beliefs if belief != "exact" or can_integrate] or ["optimum"]
        for belief, panel in self.panels.items():
            panel.setVisible(belief in shown)

    def _intend(self, intent: object) -> bool:
        self.intended.emit(intent)
        return True

    def _show_points(self, points: Points) -> None:
        left, right, bottom, top = points.data.extent(points.axes)
        across, up = _ROOM * (right - left), _ROOM * (top - bottom) * (len(points.axes) == 2)
        near = Probe(name="A", at=(0.65 * left + 0.35 * right, 0.42 * bottom + 0.58 * top))
        far = Probe(name="B", at=(left - across / 2, top + up / 2 if up else 0.1 * bottom + 0.9 * top))
        self.probes = (near, far) if self.scene.theory.probes is None else self.scene.theory.probes
        home = Rect(left - across, right + across, bottom - up, top + up)
        # A lesson's probe may lie further out. A dragged one is always within the picture already.
        plot = next(panel.plot for panel in self.panels.values() if not panel.isHidden())
        shown = plot.visible_rect() if plot.points is points else home
        if any(
            not (shown.left <= x <= shown.right and shown.bottom <= y <= shown.top)
            for x, y in (p.at for p in self.probes)
        ):
            xs, ys = np.array([probe.at for probe in self.probes]).T
            home = Rect(
                *map(
                    float,
                    (
                        min(home.left, xs.min() - across / 3),
                        max(home.right, xs.max() + across / 3),
                        min(home.bottom, ys.min() - up / 3),
                        max(home.top, ys.max() + up / 3),
                    ),
                )
            )
        elif plot.points is points:
            home = self._home
        self._home: Rect = home
        for panel in self.panels.values():
            panel.show_points(points, home, self.probes)

    def _move(self, grips: DragHandles, which: int, x: float, y: float) -> None:
        probes = [probe.but(at=(x, y)) if i == which else probe for i, probe in enumerate(self.probes)]
        self.choose(grips.gesture, probes=probes)

    def _add(self, x: float, y: float) -> None:
        name = next(letter for letter in ascii_uppercase if letter not in [probe.name for probe in self.probes])
        self.choose(probes=[*self.probes, Probe(name=name, at=(x, y))][-MAX_PROBES:])

    def _offer_menu(self, which: int, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", partial(self.ask_for_a_name, which, self.mapFromGlobal(at)))
        menu.addAction("Remove", lambda: self.choose(probes=self.probes[:which] + self.probes[which + 1 :]))
        menu.popup(at)

    def ask_for_a_name(self, which: int, at: QPoint) -> None:
        if which >= len(self.probes):  # it has gone while its menu was open
            return
        self._renamed, width = which, self.theme.px(110)
        self.field.setGeometry(min(at.x(), self.width() - width), at.y(), width, self.field.sizeHint().height())
        self.field.show_text(self.probes[which].name)
        self.field.show()
        self.field.raise_()
        self.field.setFocus()

    def _rename(self, text: str) -> None:
        if text.strip():
            self.choose(
                probes=[p.but(name=text.strip()) if i == self._renamed else p for i, p in enumerate(self.probes)]
            )
