"""A row of the panel for each field of the spec that has a Control."""

import re
from collections.abc import Callable
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from nnviz.app.number_slider import NumberSlider
from nnviz.messages.frames import Frame
from nnviz.spec.fields import Control
from nnviz.spec.names import MAX_LAYERS, label
from nnviz.spec.refusal import quoted
from nnviz.spec.settings import Settings
from nnviz.views.intents import Complain, Intent, Set
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.typed import Field

LABEL_WIDTH = 87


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
            editor = NumberSlider(theme, control.label, tip, control.slider, whole=_admits(field.annotation, int))
            editor.chosen.connect(self._choose)
            editor.refused.connect(lambda reason: intend(Complain(reason)))
        elif _admits(field.annotation, bool):
            editor = QCheckBox(control.label)
            editor.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            editor.clicked[bool].connect(self._choose)  # type: ignore[index]
        elif spec.choices(name):
            editor = Choice(control.label, tip)
            editor.chosen.connect(self._choose)
        else:
            editor = Field()
            editor.setPlaceholderText("none")
            editor.committed.connect(self._choose_widths)
            tip += ' Type "8, 4", or "8x6" for six layers of eight.'
        super().__init__(theme, control.label, tip, editor)
        self.key, self.control, self._intend = key, control, intend
        self._choices: dict[Any, str] = {choice: label(choice) for choice in spec.choices(name)}
        self._value: Any = None

    def applies(self, settings: Settings) -> bool:
        return self.control.applies(settings.get(self.key.partition(".")[0]))

    def is_unusual(self, frame: Frame) -> bool:
        spec, name = Settings.owner(self.key)
        return bool(frame.settings.get(self.key) != spec.model_fields[name].default)

    def show_frame(self, frame: Frame) -> None:
        self._value = value = _in_force(self.key, frame)
        editor = self.editor
        if isinstance(editor, NumberSlider):
            editor.show_value(value)
        elif isinstance(editor, QCheckBox):
            editor.setChecked(value)
        elif isinstance(editor, Choice):
            if isinstance(value, tuple) and len(set(value)) == 1:
                value = value[0]
            editor.show_choices(self._choices | ({} if value in self._choices else {value: "Mixed"}), value)
        elif isinstance(editor, Field):
            editor.show_text(", ".join(map(str, value)))

    def _choose(self, value: Any) -> None:
        if isinstance(self.editor, NumberSlider):
            self._intend(Set({self.key: value}, self.editor.slider.gesture))
        elif value != self._value:
            self._intend(Set({self.key: value}))

    def _choose_widths(self, text: str) -> None:
        plain = re.sub(r"\s*[x×*]\s*", "x", text.lower()).replace("none", "")
        terms = [re.fullmatch(r"(\d{1,12})(?:x(\d{1,3}))?", term) for term in re.split(r"[\s,;\[\]-]+", plain) if term]
        if not all(terms):
            self._intend(
                Complain(f'Layers: {quoted(text)} is not a list of up to {MAX_LAYERS} widths, such as "8, 4".')
            )
            return
        widths = tuple(int(term[1]) for term in terms if term for _ in range(int(term[2] or 1)))
        self._choose(() if widths == (0,) else widths)


def _admits(annotation: object, kind: type) -> bool:
    return annotation is kind or any(_admits(part, kind) for part in get_args(annotation))


def _in_force(key: str, frame: Frame) -> Any:
    """A key's value, with any default that depends on the data filled in."""
    section, _, name = key.partition(".")
    data = frame.description.data
    from_the_data = {
        "data.task": data.task,
        "data.test_fraction": round(data.test_rows / (data.test_rows + data.train_rows), 2),
        "objective.loss": frame.description.loss,
    }
    if (value := frame.settings.get(key)) is not None or section not in ("data", "objective"):
        return value
    return from_the_data[key] if key in from_the_data else getattr(frame.settings.data.filled(), name)
