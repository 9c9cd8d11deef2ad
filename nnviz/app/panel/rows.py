"""A row of the panel for each field of the spec that has a Control."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QWidget

from nnviz.app.number_slider import NumberSlider
from nnviz.messages.frames import Frame
from nnviz.spec.fields import Control
from nnviz.spec.names import SAMPLERS, SEARCHES, label
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.views.bayes.sampling import start_sampling
from nnviz.views.comparisons.sweeps import can_sweep, race_of, suggested
from nnviz.views.intents import Complain, Intent, Set
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.typed import Field, typed_widths

LABEL_WIDTH = 92


class Labelled(QWidget):
    def __init__(self, theme: Theme, name: str, tip: str, editor: QWidget) -> None:
        super().__init__()
        self.editor = editor
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.px(4))
        if not isinstance(editor, QCheckBox):
            caption = plain_label(name, muted=True)
            caption.setFixedWidth(theme.px(LABEL_WIDTH))
            describe(caption, name, tip)
            row.addWidget(caption)
        describe(editor, name, tip)
        row.addWidget(editor, 1)


class Row(Labelled):
    def __init__(self, theme: Theme, key: str, control: Control, intend: Callable[[Intent], None]) -> None:
        spec, name = Settings.owner(key)
        field = spec.model_fields[name]
        tip = (field.description or "") + (" Changing it restarts the run." if Settings.restarts(key) else "")
        editor: NumberSlider | QCheckBox | Field | Choice
        if control.slider:
            editor = NumberSlider(theme, control.label, tip, control.slider, whole=spec.admits(name, int))
            editor.chosen.connect(self._choose)
            editor.refused.connect(lambda reason: intend(Complain(reason)))
        elif spec.admits(name, bool):
            editor = QCheckBox(control.label)
            editor.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            editor.clicked[bool].connect(self._choose)  # type: ignore[index]
        elif spec.choices(name):
            editor = Choice(control.label, tip)
            editor.chosen.connect(self._choose)
        else:
            editor = Field()
            editor.committed.connect(self._choose_text)
            if key == "model.hidden":
                editor.setPlaceholderText("none")
                tip += ' Type "8, 4", or "8x6" for six layers of eight.'
        super().__init__(theme, control.label, tip, editor)
        self.key, self.control, self._intend = key, control, intend
        self._choices: dict[Any, str] = {
            choice: label(choice) for choice in spec.choices(name) if choice not in ("surface", "module")
        }
        self._value: Any = None
        self._frame: Frame | None = None
        for child in self.findChildren(QWidget) if can_sweep(key) else ():
            child.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # leaves the menu to this row

    def is_unusual(self, frame: Frame) -> bool:
        spec, name = Settings.owner(self.key)
        return bool(frame.settings.get(self.key) != spec.model_fields[name].default)

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        self._value = value = frame.in_force(self.key)
        editor = self.editor
        if isinstance(editor, NumberSlider):
            editor.show_value(value)
        elif isinstance(editor, QCheckBox):
            editor.setChecked(value)
        elif isinstance(editor, Choice):
            if isinstance(value, tuple) and len(set(value)) == 1:
                value = value[0]
            editor.show_choices(
                self._choices
                | ({} if value in self._choices else {value: label(value) if isinstance(value, str) else "Mixed"}),
                value,
            )
        elif isinstance(editor, Field):
            editor.show_text(value if isinstance(value, str) else ", ".join(map(str, value)))

    def _choose(self, value: Any) -> None:
        if isinstance(self.editor, NumberSlider):
            self._intend(Set({self.key: value}, self.editor.slider.gesture))
        elif self.key == "training.method" and value in SAMPLERS and self._frame:
            self._intend(start_sampling(value, self._frame))
        elif self.key == "training.method" and value in SEARCHES:
            self._intend(Set({self.key: value, "training.batch_size": "all"}))
        elif value != self._value:
            self._intend(Set({self.key: value}))

    def _choose_text(self, text: str) -> None:
        try:
            self._choose(typed_widths(text) if self.key == "model.hidden" else text)
        except Refusal as refusal:
            self._intend(Complain(f"{self.control.label}: {refusal}"))

    def _offer_a_sweep(self, at: QPoint) -> None:
        if (frame := self._frame) is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Race several values of this setting", lambda: self.sweep(frame))
        menu.popup(at)

    def sweep(self, frame: Frame) -> None:
        self._intend(race_of({self.key: suggested(self.key, frame)}, frame.settings))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if can_sweep(self.key):
            self._offer_a_sweep(event.globalPos())
