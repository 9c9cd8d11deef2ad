"""Chooses the data: a picture of each generator, and a button for each real set."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QPixmap
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QSizePolicy, QWidget

from nnviz.data.generators import generate
from nnviz.spec.data import PASTED, SOURCES, DataSpec
from nnviz.spec.names import BUNDLED, GENERATORS, POINTS, label
from nnviz.spec.settings import Settings
from nnviz.spec.view_options import DataViewOptions
from nnviz.views.intents import Intent, Set, Show
from nnviz.views.notation import unmarked
from nnviz.views.plotting.strokes import blank, draw_segments, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button

TYPE_A_TABLE = "type a table"  # the name of the window's action
_OWN = "Your own table…"
_ABOUT = {
    "iris": "Fisher's 150 irises: three species from four measurements",
    "penguins": "344 Palmer penguins of three species",
    "california": "House values in 20,640 Californian districts",
    "mnist": "70,000 handwritten digits, on a 784-30-10 network",
}
# Settings that make each data set look good when it is first chosen.
_SUITED: dict[str, dict[str, object]] = {
    "clusters": {"data.standardize": True},
    "iris": {"data.standardize": True},  # the default, but setting it keeps its control visible
    "penguins": {"data.standardize": True, "data.features": ("bill_length_mm", "flipper_length_mm")},
    "california": {"data.standardize": True},
    POINTS: {"data.x": ((-4.0, -4.0), (4.0, 4.0)), "data.y": (0.0, 1.0)},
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
    pixmap = blank(theme, QSizeF(side, side), ratio)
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
        across, side = (5, theme.px(44)) if is_tall else (7, theme.px(30))
        for place, (source, generator) in enumerate(GENERATORS.items()):
            self.buttons[source] = button = text_button("", f"{label(source)} ({generator.task})", checkable=True)
            button.setObjectName("thumbnail")
            button.setIcon(QIcon(thumbnail(theme, source, side, self.devicePixelRatioF())))
            button.setIconSize(QSize(side, side))
            grid.addWidget(button, *divmod(place, across))
        for button in self.buttons.values():
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.buttons |= {source: text_button(label(source), _ABOUT[source], checkable=True) for source in BUNDLED}
        self.buttons[POINTS] = text_button("Draw", "Start from two points, and spray your own", checkable=True)
        self.typed = text_button("Type…", "Type or paste a small table", checkable=True)
        self.typed.clicked.connect(self._ask_for_text)
        self.table = text_button(_OWN, "Train on a CSV file or a spreadsheet", checkable=True)
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.table.clicked.connect(self._ask_for_a_table)
        for line in ([self.buttons[source] for source in BUNDLED], [self.buttons[POINTS], self.typed, self.table]):
            row = QHBoxLayout()
            for button in line:
                button.setMinimumWidth(1)
                button.setStyleSheet("QPushButton { padding-left: 0; padding-right: 0; }")
                row.addWidget(button, button.fontMetrics().horizontalAdvance(button.text()) + theme.px(14))
            grid.addLayout(row, grid.rowCount(), 0, 1, across)
        for source, button in self.buttons.items():
            button.clicked.connect(partial(self._choose, source))

    def show_source(self, source: str, title: str) -> None:
        self._current = source
        self._check()
        is_own = self.table.isChecked()
        text = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, int(0.85 * self.table.width()))
        self.table.setText(unmarked(text) if is_own else _OWN)

    def _check(self) -> None:
        for source, button in self.buttons.items():
            button.setChecked(source == self._current)
        self.typed.setChecked(self._current == PASTED)
        self.table.setChecked(self._current not in SOURCES)

    def _ask_for_text(self) -> None:
        self._check()
        if action := self.window().findChild(QAction, TYPE_A_TABLE):
            action.trigger()

    def _ask_for_a_table(self) -> None:
        self._check()
        self.table_wanted.emit()

    def _choose(self, source: str) -> None:
        self._check()  # undo the click: the button is checked once the run has changed
        if source != self._current or source == POINTS:
            fresh = {f"data.{name}": None for name in DataSpec.model_fields}
            left_behind = {"model.dtype": Settings().model.dtype} if self._current == "mnist" else {}
            self._intend(Set({**fresh, "data.source": source, **left_behind, **_SUITED.get(source, {})}))
            if source == POINTS:
                self._intend(Show("real_data", DataViewOptions(tool="spray")))
