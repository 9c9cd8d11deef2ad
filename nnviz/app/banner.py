"""A non-modal banner that shows a message, with buttons for any remedies."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QSizePolicy

from nnviz.app.message import Message
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button, text_button
from nnviz.views.widgets.labels import plain_label

_NEWS_MS = 4000


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._theme = theme
        self.message: Message | None = None
        self._sign, self.words = QLabel(), plain_label(font=theme.font(1.05), wrap=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons: list[QPushButton] = []
        dismiss = icon_button(theme, "close", "Dismiss (Esc)", flat=True)
        dismiss.clicked.connect(self.dismissed)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(theme.px(12), theme.px(6), theme.px(8), theme.px(6))
        self._row.setSpacing(theme.px(10))
        for part in (self._sign, self.words, dismiss):
            self._row.addWidget(part, part is self.words)
        self._fading = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._fading.timeout.connect(self.dismissed)
        self.hide()

    def show_message(self, message: Message | None) -> None:
        self.message = message
        self._fading.stop()
        self.setVisible(message is not None)
        while self.buttons:
            self.buttons[-1].hide()
            self.buttons.pop().deleteLater()
        if message is None:
            return
        theme = self._theme
        sign = theme.icon("alert-circle", theme.warning) if message.is_alarm else theme.icon("information-outline")
        self._sign.setPixmap(sign.pixmap(theme.px(20)))
        self.words.setText(message.text)
        self.words.updateGeometry()
        self.setProperty("alarm", message.is_alarm)
        self.style().polish(self)
        for text, action in message.actions:
            self.buttons.append(button := text_button(text, text))
            button.setObjectName("primary")
            button.clicked.connect(lambda _=False, action=action: action())
            self._row.insertWidget(self._row.count() - 1, button)
        if not (message.is_alarm or message.actions or message.stays):
            self._fading.start()
