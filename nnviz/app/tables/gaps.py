"""The preview's questions about missing values: is -999 one, and is NA?"""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from nnviz.data.inputs import code_for_missing
from nnviz.data.reader.cells import is_missing
from nnviz.data.table import Table
from nnviz.spec.data import DataSpec
from nnviz.views.notation import shortened, unmarked
from nnviz.views.theme import Theme
from nnviz.views.widgets.flow_layout import FlowLayout
from nnviz.views.widgets.labels import describe

_MOST_BOXES = 8


class Gaps(QWidget):
    chosen = Signal(str, object)  # a key of [data], and its new value

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._flow = FlowLayout(theme.px(14))
        self.setLayout(self._flow)
        self._codes: tuple[Table | None, dict[str, float]] = None, {}

    def show_table(self, data: DataSpec, table: Table | None) -> None:
        for box in self.boxes.values():
            box.hide()
            box.deleteLater()
        self.boxes = {}
        columns = table.usable if table and data.is_own_table else []
        if table is not self._codes[0]:
            self._codes = table, {c.name: code for c in columns if (code := code_for_missing(c)) is not None}
        missing, declared = data.missing or {}, data.categories or ()
        for name, code in (self._codes[1] | missing).items():
            others = {key: value for key, value in missing.items() if key != name}
            toggled = others if name in missing else {**missing, name: code}
            self._add(name, f"{code:g} in {shortened(name, 20)} is missing", name in missing, "missing", toggled)
        for column in columns:
            name, is_declared = column.name, column.name in declared
            if word := next(filter(is_missing, column.categories), "") if is_declared else column.gap_word:
                names = tuple(each for each in declared if each != name) if is_declared else (*declared, name)
                self._add(
                    name, f"{word} in {shortened(name, 20)} is missing", not is_declared, "categories", names or None
                )
        self.setVisible(bool(self.boxes))

    def _add(self, column: str, text: str, is_on: bool, key: str, toggled: object) -> None:
        if len(self.boxes) < _MOST_BOXES:
            self.boxes[column] = box = QCheckBox(unmarked(text))
            box.setChecked(is_on)
            describe(box, text, "Untick it to keep these cells as values")
            box.clicked.connect(lambda: self.chosen.emit(key, toggled))
            self._flow.addWidget(box)
