"""Chooses the data: a picture of each generator, and a button for each real set."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from nnviz.data.generators import generate
from nnviz.spec.data import DataSpec
from nnviz.spec.names import BUNDLED, GENERATORS, label
from nnviz.spec.settings import Settings
from nnviz.views.intents import Intent, Set
from nnviz.views.plotting.strokes import blank, draw_segments, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button

_GRID = 12  # columns, which thumbnails and buttons both divide
_ABOUT = {
    "iris": "Fisher's 150 irises: three species from four measurements",
    "penguins": "344 Palmer penguins of three species",
    "california": "House values in 20,640 Californian districts",
    "mnist": "70,000 handwritten digits, on a 784-30-10 network",
}
# What makes the first sight of a set a good one.
_SUITED: dict[str, dict[str, object]] = {
    "clusters": {"data.standardize": True},
    "penguins": {"data.features": ("bill_length_mm", "flipper_length_mm")},
    "mnist": {"model.hidden": (30,), "model.activation": "tanh", "model.dtype": "float32"},
}


def thumbnail(theme: Theme, source: str, side: int, ratio: float) -> QPixmap:
    is_curve = GENERATORS[source].inputs == 1
    x, y = generate(DataSpec(source=source, samples=120 if is_curve else 420), 0)
    places = np.column_stack([x[:, 0], y]) if is_curve else x
    low, span = places.min(axis=0), np.ptp(places, axis=0)
    pixels = side / 2 + ((places - low) / span - 0.5) * side * np.array([0.86, -0.6 if is_curve else -0.86])
    kinds = np.ones(len(y)) if is_curve else y if GENERATORS[source].task == "classification" else y > 0
    is_surface = not is_curve and GENERATORS[source].task == "regression"
    strengths = np.ceil(4 * np.abs(y) / np.abs(y).max()) / 4 if is_surface else np.ones(len(y))
    pixmap = blank(QSizeF(side, side), ratio)
    with smooth_painter(pixmap) as painter:
        for strength, kind in np.unique(np.column_stack([strengths, kinds]), axis=0):
            dots = pixels[(kinds == kind) & (strengths == strength)]
            pen = theme.pen(theme.tint(theme.classes[int(kind)], strength), 2.6 if is_surface else 1.5)
            draw_segments(painter, pen, np.hstack([dots, dots + 0.01]))
    return pixmap


class Sources(QWidget):
    table_wanted = Signal()

    def __init__(self, theme: Theme, intend: Callable[[Intent], None], is_tall: bool) -> None:
        super().__init__()
        self._intend, self._current = intend, ""
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.px(3))
        self.buttons: dict[str, QPushButton] = {}
        across, side = (4, theme.px(52)) if is_tall else (6, theme.px(34))
        for place, (source, generator) in enumerate(GENERATORS.items()):
            self.buttons[source] = button = text_button("", f"{label(source)} ({generator.task})", checkable=True)
            button.setObjectName("thumbnail")
            button.setIcon(QIcon(thumbnail(theme, source, side, self.devicePixelRatioF())))
            button.setIconSize(QSize(side, side))
            grid.addWidget(button, place // across, place % across * _GRID // across, 1, _GRID // across)
        self.table = text_button("Your own table…", "Train on a CSV file or a spreadsheet", checkable=True)
        self.table.clicked.connect(self._ask_for_a_table)
        self.buttons |= {source: text_button(label(source), _ABOUT[source], checkable=True) for source in BUNDLED}
        first_row = grid.rowCount()
        for place, button in enumerate([*(self.buttons[source] for source in BUNDLED), self.table]):
            row, column = divmod(4 * place, _GRID)
            grid.addWidget(button, first_row + row, column, 1, _GRID - column if button is self.table else 4)
        for column in range(_GRID):
            grid.setColumnStretch(column, 1)
        for button in (*self.buttons.values(), self.table):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for source, button in self.buttons.items():
            button.clicked.connect(partial(self._choose, source))

    def show_source(self, source: str, title: str) -> None:
        self._current = source
        self._check()
        is_own = source not in self.buttons
        text = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, int(0.85 * self.table.width()))
        self.table.setText(text.replace("&", "&&") if is_own else "Your own table…")

    def _check(self) -> None:
        for source, button in self.buttons.items():
            button.setChecked(source == self._current)
        self.table.setChecked(self._current not in self.buttons)

    def _ask_for_a_table(self) -> None:
        self._check()
        self.table_wanted.emit()

    def _choose(self, source: str) -> None:
        self._check()  # the button follows the run, once the run has followed the button
        if source != self._current:
            fresh = {f"data.{name}": None for name in DataSpec.model_fields}
            left_behind = {"model.dtype": Settings().model.dtype} if self._current == "mnist" else {}
            self._intend(Set({**fresh, "data.source": source, **left_behind, **_SUITED.get(source, {})}))
