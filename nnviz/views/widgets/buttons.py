"""Buttons and choosers. Their signals fire for the user's doing alone, never for a setter."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QStyledItemDelegate,
    QToolButton,
)

from nnviz.views.notation import unmarked
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe


def text_button(text: str, tip: str, checkable: bool = False) -> QPushButton:
    button = QPushButton(unmarked(text))
    button.setCheckable(checkable)
    button.setAutoDefault(True)  # Space plays, so Enter presses
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(button, text or tip, tip)
    return button


def icon_button(theme: Theme, icon: str, tip: str, flat: bool = False, size: float = 17) -> QToolButton:
    button = QToolButton()
    style_icon_button(button, theme, icon, tip, flat, size)
    return button


def style_icon_button(button: QToolButton, theme: Theme, icon: str, tip: str, flat: bool, size: float) -> None:
    button.setIcon(theme.icon(icon, theme.muted if flat else None))
    button.setIconSize(QSize(theme.px(size), theme.px(size)))
    button.setMinimumWidth(theme.px(size) + 2 * theme.px(2) + 5)  # its usual width: a crowded row would squeeze it to 0
    button.setObjectName("flat" if flat else "")
    describe(button, tip)


class Segments(QFrame):
    """One of a few choices, all in sight."""

    chosen = Signal(str)

    def __init__(self, choices: Iterable[tuple[str, str, str]]) -> None:
        """Each choice is a value, its text and its tooltip."""
        super().__init__()
        self.setObjectName("segments")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        self.buttons = {value: text_button(text, tip, checkable=True) for value, text, tip in choices}
        group = QButtonGroup(self)
        for button in self.buttons.values():
            group.addButton(button)
            button.clicked.connect(self._announce)
            row.addWidget(button)

    def show_value(self, value: str) -> None:
        self.buttons[value].setChecked(True)

    def _announce(self) -> None:
        self.chosen.emit(next(value for value, button in self.buttons.items() if button.isChecked()))


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str, tip: str | None = None, characters: int = 6) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(16)
        self._choices: dict[Any, str] = {}
        self.activated.connect(self._announce)

    def show_choices(self, choices: dict[Any, str], value: Any) -> None:
        if choices != self._choices:
            self._choices = choices
            self.clear()
            self.addItems(list(choices.values()))
        self.setCurrentIndex(list(choices).index(value) if value in choices else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 2 * self.height())
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a control must not change it

    def _announce(self, index: int) -> None:
        self.chosen.emit(list(self._choices)[index])
