"""Fields that values are typed into."""

import math
import re

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from nnviz.spec.refusal import Refusal, quoted


def typed_number(text: str, whole: bool = False) -> float:
    """Takes a decimal comma, a typeset minus, and for a whole number "10,000", "10.000" or "10k"."""
    plain = "".join(text.replace("−", "-").split()).lower()
    if whole and re.fullmatch(r"\d{1,3}([,.']\d{3})+", plain):
        plain = re.sub(r"\D", "", plain)
    elif re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", plain):
        raise Refusal(
            f"{quoted(text)} could be {plain.replace(',', '.')} or {plain.replace(',', '')}: type one of those."
        )
    try:
        value = float(re.sub("k$", "e3", plain).replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or (whole and not value.is_integer()):
        raise Refusal(f"{quoted(text)} is not a {'whole ' if whole else ''}number.")
    return int(value) if whole else value


def typed_widths(text: str) -> tuple[int, ...]:
    """ "8, 4" or "8-4"; "8x6" for six layers of eight; "none"."""
    plain = re.sub(r"\s*[x×*]\s*", "x", text.lower()).replace("none", "")
    terms = [re.fullmatch(r"(\d{1,12})(?:x(\d{1,3}))?", term) for term in re.split(r"[\s,;\[\]-]+", plain) if term]
    if not all(terms):
        raise Refusal(f'{quoted(text)} is not a list of widths, such as "8-4".')
    widths = tuple(int(term[1]) for term in terms if term for _ in range(int(term[2] or 1)))
    return () if widths == (0,) else widths


class Field(QLineEdit):
    """Shows a value until the user types. Enter, or leaving, commits; Esc takes it back."""

    committed = Signal(str)
    left = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._shown = ""

    def show_text(self, text: str) -> None:
        self._shown = text
        if not (self.hasFocus() and self.isModified()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # ahead of the window's own Esc
            if event.type() == QEvent.Type.KeyPress:
                self.setText(self._shown)
                self._finish()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self._select_if_untouched)  # after the click has placed the cursor

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish()

    def _select_if_untouched(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def _finish(self) -> None:
        text, was_typed = self.text(), self.isModified()
        self.setText(self._shown)  # the new value comes back through show_text, if it is accepted
        self.clearFocus()  # so that Space plays again
        if was_typed:
            self.committed.emit(text)
        self.left.emit()
