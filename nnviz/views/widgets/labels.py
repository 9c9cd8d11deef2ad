from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QLabel, QWidget

from nnviz.views.notation import tooltip


def plain_label(text: str = "", font: QFont | None = None, muted: bool = False, wrap: bool = False) -> QLabel:
    """Shows its text as it is: a name from a user's file is never taken for markup."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    if font:
        label.setFont(font)
    if muted:
        label.setObjectName("muted")
    return label


def describe(widget: QWidget, name: str, tip: str | None = None) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(tip or name))
