"""Formats keyboard shortcuts, and shows the pop-up that lists them."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMenu, QVBoxLayout, QWidget

from nnviz.views.theme import Theme
from nnviz.views.widgets.callout import rows

_NOT_ON_LAPTOPS = re.compile(r"Pg|F\d")
_POINTER = [
    ("Change a weight or bias", "Drag it up or down"),
    ("Type a weight or bias", "Double-click it"),
    ("Remove the selected unit", "Delete or Backspace"),
    ("Insert or remove a layer", "Right-click the network"),
    ("See more of a wide layer", "Wheel over it"),
    ("Pan and zoom the map", "Drag, wheel"),
    ("Show all the data again", "Double-click the map"),
    ("Race a setting’s values", "Right-click its control"),
]


def spelt(action: QAction) -> str:
    """An action's shortcut in the platform's notation, such as ⌘L, plus its alternative if laptops lack the key."""
    keys = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()]
    return " or ".join(keys[: 2 if _NOT_ON_LAPTOPS.search(action.shortcut().toString()) else 1])


def show_keys(window: QWidget, theme: Theme, columns: Iterable[Iterable[QMenu]]) -> None:
    """A pop-up with the keys of each column's menus, and the pointer's gestures. A click outside closes it."""
    card = QFrame(window, Qt.WindowType.Popup)
    card.setObjectName("callout")
    card.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    row = QHBoxLayout(card)
    row.setContentsMargins(*[theme.px(20)] * 4)
    row.setSpacing(theme.px(36))
    groups = [[(menu.menuAction().iconText(), list(_keys_in(menu))) for menu in menus] for menus in columns]
    groups[0].append(("Pointer", _POINTER))
    for parts in groups:
        column = QVBoxLayout()
        column.setSpacing(theme.px(14))
        for title, pairs in parts:
            label = QLabel(rows(theme, f"<b>{title}</b>", [(escape(what), escape(how)) for what, how in pairs]))
            label.setFont(theme.font(1.0))
            column.addWidget(label)
        column.addStretch()
        row.addLayout(column)
    card.adjustSize()
    card.move(window.mapToGlobal(window.rect().center() - card.rect().center()))
    card.show()


def _keys_in(menu: QMenu) -> Iterator[tuple[str, str]]:
    for each in (menu, *menu.findChildren(QMenu)):
        yield from ((action.text(), spelt(action)) for action in each.actions() if action.shortcuts())
