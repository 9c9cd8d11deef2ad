"""Loss and accuracy against steps."""

from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.requests import CurvesRequest, ScoresRequest
from nnviz.messages.results import Curves, Scores, Track
from nnviz.spec.scene import Scene
from nnviz.views.notation import number, percent
from nnviz.views.plotting.curves import CurvePlot, Group
from nnviz.views.plotting.scales import Kind
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.legend import Legend, line_entry

TRAIN_LOSS, TEST_LOSS, PENALTY, TRAIN_ACCURACY, TEST_ACCURACY, TOTAL = range(6)
_NAMES = ("Training loss", "Test loss", "Penalty", "Training accuracy", "Test accuracy", "Loss + penalty")


def _with_total(scores: Floats) -> Floats:
    """What training minimises goes last."""
    return np.concatenate([scores, scores[..., [TRAIN_LOSS]] + scores[..., [PENALTY]]], axis=-1)


class _Pane:
    """Some of the scores: their curves, over their present values."""

    def __init__(self, theme: Theme, name: str, scores: tuple[int, ...], widest: str) -> None:
        self._theme, self._name, self._scores, self._widest = theme, name, scores, widest
        self.shown: list[int] = []
        self._alone: str | None = None
        self.plot, self.legend = CurvePlot(theme, name), Legend(theme)
        self.plot.hide()
        self.legend.hide()

    def show_curves(self, curves: Curves, applies: list[bool], kinds: tuple[Kind, Kind], alone: str | None) -> None:
        """In a race, or on a surface, one curve stands `alone` under that name."""
        theme, track = self._theme, curves.track
        shown = [score for score in self._scores if applies[score]]
        if (shown, alone) != (self.shown, self._alone):
            self.shown, self._alone = shown, alone
            looks = [("Train", theme.ink), ("Test", theme.ink if alone else theme.test), ("Penalty", theme.penalty)]
            styles = dict(zip(self._scores, [*looks, ("Train + penalty", theme.faint)], strict=False))
            self.legend.show_entries([line_entry(theme, *styles[score], self._widest) for score in shown])
            groups = [Group(theme.pen(styles[score][1], 2), [i], True) for i, score in enumerate(shown)]
            self.plot.show_groups(groups[::-1])
            self.plot.name_axes("step", alone or self._name)
            self.plot.setVisible(bool(shown))
            self.legend.setVisible(bool(shown) and not alone)
        if shown:
            track = track.mapped(lambda values: (_with_total(values) if TOTAL in shown else values)[:, shown])
            self.plot.show_track((track.history_id, kinds), track, kinds, with_zero=kinds[1] == "linear")


class LossView(View):
    name, title, stretch = "loss", "Loss and accuracy", (56, 37)
    needs = ()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.log_loss = text_button("Log y", "Draw the loss on a logarithmic scale", checkable=True)
        self.log_steps = text_button("Log x", "Draw the steps on a logarithmic scale", checkable=True)
        self.log_loss.clicked.connect(lambda on: self.choose(log_loss=on))
        self.log_steps.clicked.connect(lambda on: self.choose(log_steps=on))
        self.controls.addWidget(self.log_loss)
        self.controls.addWidget(self.log_steps)
        self.losses = _Pane(theme, "loss", (TRAIN_LOSS, TEST_LOSS, PENALTY, TOTAL), "0.00888")
        self.accuracies = _Pane(theme, "accuracy", (TRAIN_ACCURACY, TEST_ACCURACY), "100.0%")
        self._panes = panes = QGridLayout()
        panes.setVerticalSpacing(0)
        panes.setRowStretch(0, 1)
        panes.setColumnStretch(0, 3)
        for column, pane in enumerate((self.losses, self.accuracies)):
            panes.addWidget(pane.plot, 0, column)
            panes.addWidget(pane.legend, 1, column, Qt.AlignmentFlag.AlignTop)
            pane.plot.pointed.connect(self._show_callout)
        self.body.addLayout(panes, 1)
        self.curves, self.scores = self.subscribe(self._show_curves), self.subscribe(self._show_scores)
        self.beside: list[tuple[str, Track]] = []  # other runs, by label
        self._sampled: int | None = None  # the rows that the curves are of, if not all
        self.curves.ask(CurvesRequest())
        self.scores.ask(ScoresRequest())

    def canvases(self) -> list[QWidget]:
        return [self.losses.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.log_loss.setChecked(scene.loss.log_loss)
        self.log_steps.setChecked(scene.loss.log_steps)
        if self.curves.result and self.scores.result:
            self._show_curves(self.curves.result)

    def _show_curves(self, curves: Curves) -> None:
        values, options = curves.track.values, self.scene.loss
        shown_before = self.losses.shown, self.accuracies.shown, self._sampled
        self._sampled = curves.sampled
        applies = (~np.isnan(values[-1])).tolist()
        whole = curves.track.whole
        applies[PENALTY] = bool(values[:, PENALTY].any() or (whole and whole.values[:, PENALTY].any()))
        applies.append(applies[PENALTY])
        names: tuple[str | None, str | None] = None, None
        if self.scene.experiment.model.kind == "surface":
            names = "<i>f</i>", None
        elif self.scene.comparisons.rivals:
            accuracy = TEST_ACCURACY if applies[TEST_ACCURACY] else TRAIN_ACCURACY
            applies = [is_on and score in (TRAIN_LOSS, accuracy) for score, is_on in enumerate(applies)]
            names = "training loss", _NAMES[accuracy].lower()
        steps: Kind = "log_steps" if options.log_steps else "steps"
        self.losses.show_curves(curves, applies, (steps, "log" if options.log_loss else "linear"), names[0])
        self.accuracies.show_curves(curves, applies, (steps, "percent"), names[1])
        if (share := 2 * bool(self.accuracies.shown)) != self._panes.columnStretch(1):
            self._panes.setColumnStretch(1, share)
        if self.scores.result and shown_before != (self.losses.shown, self.accuracies.shown, self._sampled):
            self._show_scores(self.scores.result)
        self._show_callout()

    def _show_scores(self, scores: Scores) -> None:
        losses = _with_total(np.array(scores.values))
        self.losses.legend.show_values([number(losses[score]) for score in self.losses.shown])
        self.accuracies.legend.show_values([percent(scores.values[score]) for score in self.accuracies.shown])
        title = self.title if self.accuracies.shown else "Loss"
        sampled = self._sampled or scores.sampled
        self.heading.setText(f"{title}, on {sampled:,} rows" if sampled else title)

    def _show_callout(self) -> None:
        curves, is_shown = self.curves.result, False
        for pane in (self.losses, self.accuracies):
            nearest = pane.plot.nearest() if pane.shown else None
            pane.plot.mark(nearest and (nearest[0], list(range(len(pane.shown)))))
            if nearest and curves and pane.plot.pointer is not None:
                step, values = curves.track.row(nearest[0])
                values = _with_total(values)
                pairs = [(_NAMES[score], number(values[score], 4)) for score in self.losses.shown]
                pairs += [(_NAMES[score], percent(values[score])) for score in self.accuracies.shown]
                score, form = (TRAIN_LOSS, number) if pane is self.losses else (pane.shown[0], percent)
                for label, track in self.beside:
                    part = track.whole if track.whole and step > track.steps[-1] else track
                    if (row := int(part.steps.searchsorted(step))) < len(part.steps) and part.steps[row] == step:
                        pairs.append((escape(label), form(part.values[row, score])))
                hint = f"On a fixed sample of {curves.sampled:,} rows" if curves.sampled else ""
                text = rows(self.theme, f"<b>Step {step:,}</b>", pairs, hint)
                self.callout.show_beside(pane.plot, pane.plot.in_widget(pane.plot.pointer), text)
                is_shown = True
        self.callout.setVisible(is_shown)
