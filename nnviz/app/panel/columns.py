"""Chooses the network's input columns and its target."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from nnviz.app.panel.rows import Labelled
from nnviz.data.table_summary import split_in_words
from nnviz.messages.commands import Restart
from nnviz.messages.description import DataSummary
from nnviz.spec.editing import with_target
from nnviz.views.intents import Complain, Intent, Set
from nnviz.views.notation import pretty, tooltip
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice, text_button
from nnviz.views.widgets.flow_layout import FlowLayout
from nnviz.views.widgets.labels import plain_label

_MOST_CHIPS = 16
_LONGEST_NOTES = 130  # characters; the preview has room for the rest


class Columns(QWidget):
    def __init__(self, theme: Theme, intend: Callable[[Intent], None]) -> None:
        super().__init__()
        self._theme, self._intend = theme, intend
        self._data: DataSummary | None = None
        self._is_own_table = False
        self.target = Choice("Target")
        self.target.chosen.connect(self._choose_target)
        self._target_row = Labelled(
            theme, "Target", "The column to predict. Changing it restarts the run.", self.target
        )
        self._target_row.hide()
        self.chips: dict[str, QPushButton] = {}
        self._flow = FlowLayout(theme.px(3))
        self.notes = plain_label(font=theme.font(0.9), muted=True, wrap=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, theme.px(3), 0, 0)
        column.setSpacing(theme.px(5))
        column.addWidget(self._target_row)
        column.addLayout(self._flow)
        column.addWidget(self.notes)

    def show_data(self, data: DataSummary, is_own_table: bool) -> None:
        self._data, self._is_own_table = data, is_own_table
        self._target_row.setVisible(bool(data.offered_targets))
        self.target.show_choices({name: name for name in data.offered_targets}, data.targets[0])
        if (offered := data.offered[:_MOST_CHIPS]) != tuple(self.chips):
            for chip in self.chips.values():
                chip.hide()
                chip.deleteLater()
            self.chips = {name: self._chip(name) for name in offered}
        for name, chip in self.chips.items():
            chip.setChecked(name in data.chosen)
        fitting = sum(length <= _LONGEST_NOTES for length in accumulate(map(len, data.notes)))
        notes = [split_in_words(data), *data.notes[:fitting]]
        unseen = {"note": len(data.notes) - fitting, "input": len(data.offered) - len(offered)}
        if more := [f"{count:,} more {what}{'s' if count > 1 else ''}" for what, count in unseen.items() if count]:
            notes.append(f"Edit › Review this table has {' and '.join(more)}.")
        self.notes.setText(" ".join(notes))
        self.notes.setToolTip(tooltip(" ".join(data.notes[:20])) if data.notes else "")
        self.notes.setVisible(bool(data.offered_targets) or not data.offered or bool(data.notes))

    def _chip(self, name: str) -> QPushButton:
        text = self.fontMetrics().elidedText(pretty(name), Qt.TextElideMode.ElideMiddle, self._theme.px(210))
        chip = text_button(text, f"Use {pretty(name)} as an input feature", checkable=True)
        chip.setObjectName("chip")
        chip.clicked.connect(partial(self._toggle, name))
        self._flow.addWidget(chip)
        return chip

    def _toggle(self, name: str) -> None:
        assert self._data is not None
        chosen = [
            each for each in self._data.offered
            if (self.chips[each].isChecked() if each in self.chips else each in self._data.chosen)
        ]  # fmt: skip
        if chosen and self._is_own_table and name not in chosen:
            # Restart, because a column used by earlier steps would have to be stored in every slide and saved run.
            self._intend(Restart({"data.features": chosen}))
        elif chosen:
            self._intend(Set({"data.features": chosen}))
        else:
            self.chips[name].setChecked(True)
            self._intend(Complain("The network needs at least one input."))

    def _choose_target(self, name: str) -> None:
        if self._data and name != self._data.targets[0]:
            data = self._data
            values = with_target(name, data.targets[0], None if data.chosen == data.offered else data.chosen)
            self._intend(Set({f"data.{key}": value for key, value in values.items()}))
