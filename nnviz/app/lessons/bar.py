"""The bar above a lesson, with the current slide and the navigation buttons."""

from collections.abc import Mapping

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout

from nnviz.app.lessons.player import LessonPlayer
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice, icon_button, text_button


def button_for(theme: Theme, action: QAction, icon: str, text: str = "") -> QAbstractButton:
    keys = action.shortcut().toString()
    tip = f"{action.toolTip()} ({keys})" if keys else action.toolTip()
    button = text_button(text, tip) if text else icon_button(theme, icon, tip)
    button.setIcon(theme.icon(icon))
    button.clicked.connect(action.trigger)
    return button


_BUTTONS = (
    ("return", "arrow-u-left-top", "Back to the slide"),
    ("tinker", "flask-outline", "Tinker"),
    ("edit lesson", "pencil-outline", "Edit"),
    ("blank", "eye-off-outline", "Blank"),
    ("spotlight", "spotlight-beam", "Spotlight"),
    ("swap", "swap-horizontal", "Swap screens"),
    ("leave", "stop", "End"),
    ("close lesson", "close", ""),
)


class LessonBar(QFrame):
    slide_chosen = Signal(object)

    def __init__(self, theme: Theme, player: LessonPlayer, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._player, self._actions = player, actions
        self.slides = Choice("Slide", "Go to any slide", characters=24)
        self.slides.chosen.connect(self.slide_chosen)
        back, on = (
            button_for(theme, actions["previous"], "chevron-left"),
            button_for(theme, actions["next"], "chevron-right"),
        )
        self.buttons = {name: button_for(theme, actions[name], icon, text) for name, icon, text in _BUTTONS}
        row = QHBoxLayout(self)
        row.setContentsMargins(theme.px(8), theme.px(4), theme.px(8), theme.px(4))
        row.setSpacing(theme.px(6))
        for part in (back, on, self.slides, *self.buttons.values()):
            row.addWidget(part, part is self.slides)
        row.insertStretch(3, 1)
        player.moved.connect(self.refresh)

    @Slot()
    def refresh(self) -> None:
        titles = {index: f"{index + 1}   {slide.title}" for index, slide in enumerate(self._player.lesson.slides)}
        self.slides.show_choices(titles, self._player.place.slide)
        for name, button in self.buttons.items():
            button.setVisible(self._actions[name].isEnabled())
