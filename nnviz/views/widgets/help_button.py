"""A button that opens a few sentences about a view. Training and the window's keys carry on meanwhile."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QToolButton, QVBoxLayout, QWidget

from nnviz.views.stylesheet import apply_theme
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import style_icon_button
from nnviz.views.widgets.labels import plain_label

QUESTION = "What am I looking at?"
_WIDTH = 390
_MARGIN = 8


class HelpCard(QFrame):
    """It lies over the window and not in its view, so that the view stays in sight while it is read about."""

    clicked = Signal()

    def __init__(self, theme: Theme, text: str, view: QWidget) -> None:
        super().__init__(view.window())
        self.setObjectName("help")
        self._theme, self._view = theme, view
        self.words = plain_label(text, theme.font(1.08), wrap=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.px(14)] * 4)
        column.setSpacing(theme.px(5))
        column.addWidget(plain_label(view.accessibleName(), theme.font(1.12, bold=True)))
        column.addWidget(self.words)
        apply_theme(self, theme)

    def show_near(self, button: QWidget) -> None:
        """On the first side of the view that has room, or else under the button."""
        window, gap = self.window(), self._theme.px(_MARGIN)
        room, view = window.rect(), QRect(self._view.mapTo(window, QPoint()), self._view.size())
        self.ensurePolished()
        width = min(self._theme.px(_WIDTH), room.width())
        height = self.heightForWidth(width)
        left, top = max(0, view.right() + 1 - width), max(0, min(view.top(), room.height() - height))
        corners = [
            (view.right() + gap, top),
            (left, view.top() - gap - height),
            (view.left() - gap - width, top),
            (left, view.bottom() + gap),
        ]
        under = QRect(left, button.mapTo(window, QPoint(0, button.height())).y(), width, height)
        places = (QRect(x, y, width, height) for x, y in corners)
        self.setGeometry(next(filter(room.contains, places), under))
        self.raise_()
        self.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class HelpButton(QToolButton):
    """The card stays open for as long as the button keeps the focus, so that only one is open at a time."""

    def __init__(self, theme: Theme, text: str, view: QWidget) -> None:
        super().__init__(view)
        style_icon_button(self, theme, "help-circle-outline", QUESTION, flat=True, size=15)
        self.setAccessibleDescription(text)
        self._theme, self._text, self._view = theme, text, view
        self.card: HelpCard | None = None
        self.clicked.connect(self._toggle)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease and self._takes(event):
            event.accept()  # ahead of the window's own Esc
            if event.type() == QEvent.Type.KeyPress:
                self._toggle()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While the card is open, it follows its view."""
        if self.card and event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self.card.show_near(self)
        return False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._close()

    def hideEvent(self, event: QHideEvent) -> None:
        self._close()

    def _takes(self, event: QKeyEvent) -> bool:
        """Space plays, so Enter presses."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        return is_enter or (event.key() == Qt.Key.Key_Escape and self.card is not None)

    def _toggle(self) -> None:
        if self.card:
            self._close()
            return
        self.setFocus()
        self.card = HelpCard(self._theme, self._text, self._view)
        self.card.clicked.connect(self._close)
        self.destroyed.connect(self.card.deleteLater)
        self.card.show_near(self)
        for widget in self._and_its_parents():
            widget.installEventFilter(self)

    def _close(self) -> None:
        if card := self.card:
            self.card = None
            card.hide()
            card.deleteLater()
            for widget in self._and_its_parents():
                widget.removeEventFilter(self)

    def _and_its_parents(self) -> list[QWidget]:
        widgets: list[QWidget] = [self]
        while parent := widgets[-1].parentWidget():
            widgets.append(parent)
        return widgets
