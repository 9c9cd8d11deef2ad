"""The card that lists the keys."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from nnviz.views.theme import Theme
from nnviz.views.widgets.callout import rows

_POINTER = (
    ("Change a weight or bias", "Drag it up or down"),
    ("Type a weight or bias", "Double-click it"),
    ("Remove the selected unit", "Delete"),
    ("Insert or remove a layer", "Right-click the network"),
    ("See more of a wide layer", "Wheel over it"),
    ("Pan and zoom the map", "Drag, wheel"),
    ("Show all the data again", "Double-click the map"),
)


def show_keys(window: QWidget, theme: Theme, actions: Iterable[QAction]) -> None:
    """A pop-up: a click outside, or Esc, closes it."""
    card = QFrame(window, Qt.WindowType.Popup)
    card.setObjectName("callout")
    card.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (action.text(), action.shortcut().toString(native)) for action in actions if not action.shortcut().isEmpty()
    ]
    columns = QHBoxLayout(card)
    columns.setContentsMargins(*[theme.px(20)] * 4)
    columns.setSpacing(theme.px(36))
    half = (len(keys) + 1) // 2
    for title, pairs in (("Keys", keys[:half]), ("&nbsp;", keys[half:]), ("Pointer", _POINTER)):
        text = rows(theme, f"<b>{title}</b>", [(escape(what), escape(how)) for what, how in pairs])
        column = QLabel(text)
        column.setFont(theme.font(1.0))
        columns.addWidget(column, alignment=Qt.AlignmentFlag.AlignTop)
    card.adjustSize()
    card.move(window.mapToGlobal(window.rect().center() - card.rect().center()))
    card.show()
