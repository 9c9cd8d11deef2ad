"""What a race varies, and how each run is doing."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from nnviz.messages.frames import Frame
from nnviz.messages.requests import ScoresRequest
from nnviz.messages.results import Scores
from nnviz.spec.refusal import Refusal
from nnviz.views.comparisons.optimisers import named_lanes
from nnviz.views.comparisons.others import Others
from nnviz.views.comparisons.results_table import ResultRow, ResultsTable
from nnviz.views.comparisons.sweeps import race_of, race_of_optimisers, suggested, sweepable
from nnviz.views.comparisons.wording import setting_name, typed_values, value_text
from nnviz.views.intents import Complain, Follow, Show
from nnviz.views.notation import number, percent
from nnviz.views.stylesheet import apply_theme
from nnviz.views.theme import Theme
from nnviz.views.view import Feed, View
from nnviz.views.widgets.buttons import Choice, icon_button, text_button
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.typed import Field


class ResultsView(View):
    name, title, stretch = "results", "Race results", (42, 40)
    needs = ()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.vary = Choice("Vary", "Train one run for each of several values of a setting", characters=11)
        self.vary.setPlaceholderText("Vary a setting…")
        self.end = text_button("End the race", "Keep the first run, and drop the others")
        self.optimisers = text_button("Race the optimisers", "Start SGD, Momentum, Adam and others from the same point")
        for control in (self.optimisers, self.end, self.vary):
            self.controls.addWidget(control)
        self._lines = QVBoxLayout()
        self._lines.setSpacing(theme.px(3))
        self.fields: dict[str, Field] = {}
        self.table = ResultsTable(theme)
        self.hint = plain_label(
            "Up to six runs can train side by side. Choose a setting to vary, or right-click one in the panel.",
            theme.font(0.9), muted=True, wrap=True,
        )  # fmt: skip
        self.body.addLayout(self._lines)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.hint)
        self._frame: Frame | None = None
        self._columns: dict[str, list[Any]] = {}
        self._shown: object = None
        self.scores: Feed[Scores] = self.subscribe(lambda scores: None)
        self.others: Others[Scores] = Others(self, lambda: None, has_legend=False)
        self.scores.ask(ScoresRequest())
        self.others.ask(ScoresRequest())
        self.vary.chosen.connect(self._add)
        self.end.clicked.connect(lambda: self._race({}))
        self.optimisers.clicked.connect(self._race_optimisers)
        self.table.clicked.connect(lambda name: self.intended.emit(Follow(name)))

    def canvases(self) -> list[QWidget]:
        return [self.table]

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        super().show_frame(frame)
        if self._shown is not self.others.members:
            self._shown = self.others.members
            self._show_setup(frame)
        self._show_table(frame)

    def _show_setup(self, frame: Frame) -> None:
        comparisons = self.scene.comparisons
        first = {key: frame.in_force(key) for key in comparisons.varied}
        lanes = named_lanes([first, *(first | rival for rival in comparisons.rivals)])
        self._columns = {key: [lane[key] for lane in lanes] for key in lanes[0]}
        keys = [key for key in sweepable(frame.settings) if key not in first]
        self.vary.show_choices({key: setting_name(key) for key in keys}, None)
        self.end.setVisible(bool(comparisons.rivals))
        self.optimisers.setVisible(frame.description.has("surface") and not comparisons.rivals)
        self.hint.setVisible(not comparisons.rivals)
        if list(self._columns) != list(self.fields):
            for field in self.fields.values():
                if line := field.parentWidget():
                    line.hide()
                    line.deleteLater()
            self.fields = {key: self._line(key) for key in self._columns}
        for key, values in self._columns.items():
            self.fields[key].show_text(", ".join(value_text(key, value) for value in values))

    def _line(self, key: str) -> Field:
        line, field = QWidget(), Field()
        describe(field, setting_name(key), "One value for each run, separated by commas. Enter restarts the race.")
        field.committed.connect(partial(self._retype, key))
        remove = icon_button(self.theme, "close", "Stop varying this setting", flat=True, size=14)
        remove.clicked.connect(lambda: self._race({k: values for k, values in self._columns.items() if k != key}))
        row = QHBoxLayout(line)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (plain_label(setting_name(key), muted=True), field, remove):
            row.addWidget(part)
        self._lines.addWidget(line)
        apply_theme(self, self.theme)  # on a slide, the theme is not the application's
        return field

    def _show_table(self, frame: Frame) -> None:
        if self.scores.result is None or not self.others.members:
            return
        results = [(self.others.members[0], self.scores.result), *self.others.results()]
        results = [(member, scores) for member, scores in results if member.name in frame.statuses]
        sizes = [frame.statuses[member.name].trained for member, _ in results]
        columns: dict[str, tuple[list[float], Callable[[float], str], Callable[..., float] | None]] = {
            "Loss" if frame.description.has("surface") else "Train loss": (
                [s.train_loss for _, s in results],
                number,
                min,
            ),
            "Test loss": ([s.test_loss for _, s in results], number, min),
            "Test accuracy": ([s.test_accuracy for _, s in results], percent, max),
            "Step": ([s.step for _, s in results], "{:,}".format, None),
            "Parameters": (
                [math.nan if frame.description.has("surface") else size for size in sizes],
                "{:,}".format,
                None,
            ),
        }
        columns = {name: column for name, column in columns.items() if not math.isnan(column[0][0])}
        lines = [
            ResultRow(
                member,
                [form(values[row]) for values, form, _ in columns.values()],
                [bool(best and values[1:] and values[row] == best(values)) for values, _, best in columns.values()],
                frame.statuses[member.name].divergence is not None,
            )
            for row, (member, _) in enumerate(results)
        ]
        self.table.show_lines(list(columns), lines)

    def _add(self, key: str) -> None:
        """The first setting brings values to race. A further one starts the same in every lane, to be retyped."""
        if self._frame:
            self._race({**self._columns, key: suggested(key, self._frame)[: 1 if self._columns else None]})

    def _retype(self, key: str, text: str) -> None:
        try:
            values = typed_values(key, text)
        except Refusal as refusal:
            self.intended.emit(Complain(f"{setting_name(key)}: {refusal}"))
            return
        # Fewer values make fewer lanes.
        self._race(
            {k: old[: len(values)] for k, old in self._columns.items()} | {key: values}
            if values[1:]
            else {**self._columns, key: values}
        )

    def _race_optimisers(self) -> None:
        if self._frame:
            self.intended.emit(race_of_optimisers(self._frame))

    def _race(self, columns: dict[str, list[Any]]) -> None:
        if columns and self._frame:
            self.intended.emit(race_of(columns, self._frame.settings))
        else:
            self.intended.emit(Show("comparisons", self.scene.comparisons.racing(())))
