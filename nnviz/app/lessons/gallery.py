"""The bundled lessons, a card each."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QBrush, QPainter, QPaintEvent, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from nnviz.app.lessons.bar import button_for
from nnviz.assets import asset
from nnviz.messages.lesson_checks import catalogue
from nnviz.spec.lesson import Lesson
from nnviz.views.lessons.words import Words
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button
from nnviz.views.widgets.flow_layout import FlowLayout
from nnviz.views.widgets.labels import describe, plain_label

THUMBNAIL = QSize(640, 400)
_LECTURE_MINUTES = 20  # a lesson this long or longer is listed as a lecture
_NARROWEST, _WORDS_HEIGHT = 190, 132
_catalogue = cache(catalogue)


def thumbnail_path(name: str, theme: Theme) -> Path:
    return asset("lessons", "thumbnails", f"{name}-{theme.name}.jpg")


class Card(QPushButton):
    def __init__(self, theme: Theme, name: str, lesson: Lesson) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, lesson.title, lesson.credit or lesson.summary)
        self._theme, self.picture = theme, QPixmap(str(thumbnail_path(name, theme)))
        title, summary = Words(theme, "Title", 1.12, bold=True), Words(theme, "Summary", 0.95, colour=theme.muted)
        title.show_text(lesson.title)
        title.setFixedHeight(theme.px(38))
        summary.show_text(lesson.summary)
        self.copy = icon_button(theme, "pencil-outline", f"Edit a copy of “{lesson.title}”", flat=True, size=15)
        last_line = QHBoxLayout()
        last_line.addWidget(plain_label(f"{len(lesson.slides)} slides · {lesson.minutes} min", theme.font(0.95)), 1)
        last_line.addWidget(self.copy)
        self._column = QVBoxLayout(self)
        self._column.setSpacing(theme.px(3))
        self._column.addWidget(title)
        self._column.addWidget(summary, 1)
        self._column.addLayout(last_line)

    def fit(self, width: int) -> None:
        px, height = self._theme.px, width * THUMBNAIL.height() // THUMBNAIL.width()
        self._column.setContentsMargins(px(11), height + px(4), px(7), px(5))
        self.setStyleSheet(f"#lesson {{ min-height: {height + px(_WORDS_HEIGHT) - 4}px; }}")
        self.setFixedSize(width, height + px(_WORDS_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.picture.isNull():
            return
        inset, ratio = self._theme.px(5), self.devicePixelRatioF()
        width = round((self.width() - 2 * inset) * ratio)
        picture = self.picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        brush = QBrush(picture)
        brush.setTransform(QTransform.fromTranslate(inset, inset).scale(1 / ratio, 1 / ratio))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(brush)
            painter.drawRoundedRect(QRectF(inset, inset, width / ratio, picture.height() / ratio), inset, inset)


class Gallery(QScrollArea):
    chosen = Signal(str, bool)  # a lesson's name, and whether to edit a copy of it

    def __init__(self, theme: Theme, actions: Mapping[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._theme = theme
        content = QWidget()
        content.setObjectName("clear")
        self.setWidget(content)
        self.viewport().setObjectName("clear")
        column = QVBoxLayout(content)
        column.setContentsMargins(theme.px(10), theme.px(4), theme.px(10), 0)
        column.setSpacing(theme.px(7))
        self.cards = {name: Card(theme, name, lesson) for name, lesson in _catalogue().items()}
        self._shelves: list[list[Card]] = []
        for is_long, title in ((False, "Short lessons"), (True, "Lectures")):
            heading, files = QHBoxLayout(), FlowLayout(theme.px(10))
            heading.addWidget(plain_label(title, theme.font(1.5, bold=True)), 1)
            if not is_long:
                heading.addWidget(button_for(theme, actions["open"], "folder-open-outline", "Open a file…"))
                heading.addWidget(button_for(theme, actions["new lesson"], "plus", "Write your own"))
                heading.addWidget(button_for(theme, actions["close gallery"], "close"))
            names = [
                name for name, each in _catalogue().items() if ((each.minutes or 0) >= _LECTURE_MINUTES) == is_long
            ]
            self._shelves.append([self.cards[name] for name in names])
            for name in names:
                files.addWidget(self.cards[name])
                self.cards[name].clicked.connect(partial(self._choose, name, False))
                self.cards[name].copy.clicked.connect(partial(self._choose, name, True))
            column.addLayout(heading)
            column.addLayout(files)
            column.addSpacing(theme.px(6))
        column.addStretch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        gap = self._theme.px(10)
        room = self.width() - self._theme.px(30) + gap
        for cards in filter(None, self._shelves):
            across = max(1, min(len(cards), room // (self._theme.px(_NARROWEST) + gap)))
            for card in cards:
                card.fit(room // across - gap)
        super().resizeEvent(event)

    def _choose(self, name: str, to_edit: bool, *_: object) -> None:
        self.chosen.emit(name, to_edit)
