"""The fields in which a lesson's words, controls and timing are set."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMenu, QPlainTextEdit, QVBoxLayout, QWidget

from nnviz.app.lessons.author import Author
from nnviz.app.lessons.player import LessonPlayer
from nnviz.messages.lesson_checks import check_text
from nnviz.spec.lesson import TIMELINE, TO_THE_END, has_slow_motion
from nnviz.spec.lesson_form import MAX_SUMMARY, MAX_TITLE, SETTINGS
from nnviz.spec.lesson_reading import at_fault
from nnviz.spec.refusal import Refusal
from nnviz.stage.registry import VIEWS
from nnviz.views.comparisons.wording import setting_name
from nnviz.views.notation import unmarked
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.typed import Field, typed_number

_MARKUP = " Use **bold**, *italic*, $y = wx$ for a formula, and {test_accuracy} or {step} for a live number."
# Each field's label, tooltip and height in lines. A height of 0 means a numeric field.
_FIELDS = {
    "lesson.title": ("Lesson", "The lesson’s title", 1),
    "lesson.summary": ("Summary", "A line on what the lesson teaches", 1),
    "lesson.credit": ("Credit", "Whose ideas these are. It is shown on the first and last slides.", 1),
    "title": ("Title", "The slide’s title", 1),
    "text": ("Text", "A few words for the audience." + _MARKUP, 3),
    "question": ("Question", "Asks the room to predict. Add an action to reveal the answer." + _MARKUP, 2),
    "notes": ("Notes", "For the lecturer’s eyes only." + _MARKUP, 2),
    "answer": ("Answer", "Shown once this action has played." + _MARKUP, 4),
    "step": ("From step", "The step at which this begins", 0),
    "play": ("Play to", "The step to train to, in sight. Leave it empty to stand still.", 0),
    "seconds": ("Seconds", "How long that takes, if the machine can keep up", 0),
}


class Prose(QPlainTextEdit):
    textEdited = Signal(str)

    def __init__(self, theme: Theme, lines: int) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(theme.px(17 * lines + 12))
        self.textChanged.connect(lambda: self.textEdited.emit(self.text()))

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.blockSignals(True)
        self.setPlainText(text)
        self.blockSignals(False)


class Form(QWidget):
    def __init__(self, theme: Theme, player: LessonPlayer, author: Author) -> None:
        super().__init__()
        self.setObjectName("clear")
        self._player, self._author = player, author
        self._rows, column = QFormLayout(), QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self._rows)
        column.addStretch()
        self._rows.setSpacing(theme.px(4))
        self.fault = plain_label(wrap=True)
        self.fault.setObjectName("fault")
        self.controls = text_button("None", "The controls that the slide offers")
        self.controls.setAccessibleName("Controls on the slide")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._list_controls)
        self.controls.setMenu(self.menu)
        self.slow_motion = QCheckBox("Slow motion, a stage a press")
        describe(self.slow_motion, "Slow motion", "Each press of the clicker shows the next stage of the update")
        self.slow_motion.clicked.connect(self._set_slow_motion)
        self.fields: dict[str, Any] = {}
        for key in (*list(_FIELDS)[3:], *list(_FIELDS)[:3]):
            name, tip, lines = _FIELDS[key]
            self.fields[key] = field = Prose(theme, lines) if lines > 1 else QLineEdit() if lines else Field()
            describe(field, name, tip)
            if isinstance(field, Field):
                field.committed.connect(partial(self._set_number, key))
            else:
                field.textEdited.connect(partial(author.write, key))
            if isinstance(field, QLineEdit):
                field.setMaxLength(MAX_TITLE if key.endswith("title") else MAX_SUMMARY)
            self._rows.addRow(plain_label(name, muted=True), field)
            if key == "answer":
                self._rows.addRow(self.fault)
                self._rows.addRow(plain_label("Controls", muted=True), self.controls)
            elif key == "seconds":
                self._rows.addRow("", self.slow_motion)

    def refresh(self) -> None:
        lesson, slide, beat, is_action = (
            self._player.lesson,
            self._player.slide,
            self._player.beat,
            self._player.place.beat > 0,
        )
        texts = {key: getattr(lesson, key.partition(".")[2]) for key in _FIELDS if key.startswith("lesson.")}
        texts |= {key: getattr(slide, key) for key in ("title", "text", "question", "notes")} | {"answer": beat.text}
        for key, text in texts.items():
            if self.fields[key].text() != text:
                self.fields[key].setText(text)
            self._rows.setRowVisible(self.fields[key], is_action == (key == "answer"))
        for key in ("step", "play", "seconds"):
            self.fields[key].show_text("" if (value := getattr(beat, key)) is None else f"{value:,.10g}")
        self._rows.setRowVisible(self.fields["seconds"], beat.play is not None)
        self._rows.setRowVisible(self.controls, not is_action)
        self._rows.setRowVisible(self.slow_motion, has_slow_motion(beat.scene))
        self.slow_motion.setChecked(beat.slow_motion is not None)
        names = [_control_name(key) for key in slide.controls]
        self.controls.setText(
            unmarked(f"{names[0]} and {len(names) - 1} more" if names[1:] else "".join(names) or "None")
        )
        self._show_fault()

    def _show_fault(self) -> None:
        self.fault.setText("")
        try:
            for key, text in self._player.slide.texts().items():
                with at_fault(key.capitalize()):
                    check_text(text)
        except Refusal as refusal:
            self.fault.setText(str(refusal))
        self._rows.setRowVisible(self.fault, bool(self.fault.text()))

    def _list_controls(self) -> None:
        slide = self._player.slide
        settings = [key for key in SETTINGS if slide.scene.experiment.has_control(key)]
        views = [name for name in VIEWS if any(beat.scene.layout.shows(name) for beat in slide.beats)]
        self.menu.clear()
        for key in dict.fromkeys((TIMELINE, *views, *settings, *slide.controls)):
            others = tuple(each for each in slide.controls if each != key)
            toggled = others if key in slide.controls else (*others, key)
            item = self.menu.addAction(_control_name(key), partial(self._author.write, "controls", toggled))
            item.setCheckable(True)
            item.setChecked(key in slide.controls)

    def _set_slow_motion(self, is_on: bool) -> None:
        self._author.time_beat(slow_motion=TO_THE_END if is_on else None, play=None)

    def _set_number(self, key: str, text: str) -> None:
        with self._author.trying(), at_fault(_FIELDS[key][0]):
            value = None if key == "play" and not text.strip() else typed_number(text, whole=key != "seconds")
            self._author.time_beat(**{key: value}, **({"slow_motion": None} if key == "play" and value else {}))


def _control_name(key: str) -> str:
    titles: dict[str, str] = {name: f"{view.title}: its buttons" for name, view in VIEWS.items()}
    return "Timeline" if key == TIMELINE else titles.get(key) or setting_name(key)
