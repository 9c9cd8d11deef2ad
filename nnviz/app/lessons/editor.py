"""The pane beside the studio in which a lesson is written."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QListWidget, QScrollArea, QVBoxLayout

from nnviz.app.lessons.author import Author
from nnviz.app.lessons.bar import button_for
from nnviz.app.lessons.form import Form
from nnviz.app.lessons.player import LessonPlayer
from nnviz.spec.lesson import Beat, Place
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button, text_button
from nnviz.views.widgets.labels import describe


def _what_it_does(beat: Beat) -> str:
    if beat.play is not None:
        return f"Play to step {beat.play:,}"
    return "Slow motion" if beat.slow_motion is not None else f"Show step {beat.step:,}"


class Editor(QFrame):
    def __init__(self, theme: Theme, player: LessonPlayer, author: Author, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedWidth(theme.px(310))
        self._player, self._author = player, author
        self._places: list[Place] = []
        self.buttons: dict[str, QAbstractButton] = {
            "add slide": text_button("Add slide", "A new slide of the studio as it is now"),
            "add action": text_button(
                "Add action", "One more press on this slide, which leads to the studio as it is now"
            ),
            "retake": text_button("Retake", "Make the chosen slide or action show the studio as it is now"),
            "up": icon_button(theme, "arrow-up", "Move up"),
            "down": icon_button(theme, "arrow-down", "Move down"),
            "duplicate": icon_button(theme, "content-copy", "Duplicate"),
            "delete": icon_button(theme, "delete-outline", "Delete"),
            "undo": button_for(theme, actions["undo lesson"], "undo"),
            "redo": button_for(theme, actions["redo lesson"], "redo"),
            "save": button_for(theme, actions["save lesson"], "content-save-outline"),
            "done": button_for(theme, actions["done"], "check", "Done"),
        }
        self.buttons["add slide"].setObjectName("primary")
        doings = (
            actions["add slide"].trigger,
            author.add_action,
            author.retake,
            partial(author.move, -1),
            partial(author.move, 1),
            author.duplicate,
            author.delete,
        )
        for button, do in zip(self.buttons.values(), doings, strict=False):
            button.clicked.connect(lambda _=False, do=do: do())
        self.outline, self.form = QListWidget(), Form(theme, player, author)
        describe(self.outline, "Slides", "Slides, and under each its actions. Click one to show it in the studio.")
        self.outline.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.outline.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.outline.currentRowChanged.connect(self._pick)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(self.form)
        scroll.viewport().setObjectName("clear")
        adding, arranging = QHBoxLayout(), QHBoxLayout()
        for index, button in enumerate(self.buttons.values()):
            (adding if index < 3 else arranging).addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.px(9)] * 4)
        column.setSpacing(theme.px(5))
        column.addLayout(adding)
        column.addWidget(self.outline, 3)
        column.addLayout(arranging)
        column.addWidget(scroll, 8)
        player.moved.connect(self.refresh)
        self.refresh()

    def ask_for_a_title(self) -> None:
        self.form.fields["title"].setFocus()
        self.form.fields["title"].selectAll()

    @Slot()
    def refresh(self) -> None:
        lines = {
            Place(index, action): f"        {_what_it_does(beat)}" if action else f"{index + 1}   {slide.title}"
            for index, slide in enumerate(self._player.lesson.slides)
            for action, beat in enumerate(slide.beats)
        }
        outline, self._places = self.outline, list(lines)
        outline.blockSignals(True)
        if outline.count() != len(lines):
            outline.clear()
            outline.addItems(list(lines.values()))
        for row, line in enumerate(lines.values()):
            outline.item(row).setText(line)
        outline.setCurrentRow(self._places.index(self._player.place))
        outline.blockSignals(False)
        self.form.refresh()

    def _pick(self, row: int) -> None:
        if row >= 0 and self._places[row] != self._player.place:
            self._author.pick(self._places[row])
