"""A slide's text, with its question and answer on a card. It keeps room for every answer, so nothing jumps."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.frames import Frame
from nnviz.spec.lesson import Slide
from nnviz.views.lessons.words import Words
from nnviz.views.theme import Theme

_SIZES = (1.75, 1.6, 1.42)  # the largest that fits is used
_TEXT_SHARES = (0.5, 0.44, 0.56, 0.38, 0.62, 0.32)  # of the width, beside the card


class SlideText(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._pad, self._gap = theme, theme.px(11), theme.px(16)
        self.text = Words(theme, "Text", _SIZES[-1])
        self.question = Words(theme, "Question", _SIZES[-1], bold=True)
        self.answer = Words(theme, "Answer", _SIZES[-1])
        self.parts = (self.text, self.question, self.answer)
        for part in self.parts:
            part.setParent(self)
        self._slide: Slide | None = None
        self._is_upright, self._card, self._band_size = False, QRect(), _SIZES[-1]

    def show_slide(self, slide: Slide, answer: str, is_upright: bool) -> None:
        self._slide, self._is_upright = slide, is_upright
        for part, text in zip(self.parts, (slide.text, slide.question, answer), strict=True):
            part.show_text(text)
        self._place()

    def show_frame(self, frame: Frame) -> None:
        before = self.answer.used_height
        for part in self.parts:
            part.show_frame(frame)
        if self.answer.used_height != before:
            self.update()

    def fit_a_band(self, width: int, usual_height: int) -> int:
        """Picks the largest font that fits a horizontal band, and returns the height that the text needs."""
        for size in _SIZES[1:]:
            self._band_size = size
            self._set_size(size)
            if (height := max(self._band_heights(self._text_width(width), width))) <= usual_height:
                break
        self._place()
        return height

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self.question.text() or self.answer.text()):
            return
        theme, card = self._theme, QRectF(self._card)
        card.setHeight(min(card.height(), self._card_height(self.question.height(), self.answer.used_height)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(theme.ink if self.question.text() else theme.faint, 1.2))
            painter.setBrush(QColor(theme.surface))
            painter.drawRoundedRect(card.adjusted(2, 2, -2, -2), theme.px(10), theme.px(10))

    def _set_size(self, size: float) -> None:
        for part in self.parts:
            part.set_size(size)

    def _heights(self, text_width: int, card_width: int) -> tuple[int, int, int]:
        """The heights of the text, the question and the longest answer."""
        if (slide := self._slide) is None:
            return 0, 0, 0
        inside = card_width - 3 * self._pad
        answer = max(self.answer.height_of(beat.text, inside) for beat in slide.beats)
        return self.text.height_of(slide.text, text_width), self.question.height_of(slide.question, inside), answer

    def _card_height(self, question: int, answer: int) -> int:
        return (
            question + answer + 2 * self._pad + self._pad // 2 * bool(question and answer) if question + answer else 0
        )

    def _band_heights(self, text_width: int, width: int) -> tuple[int, int]:
        text, question, answer = self._heights(text_width, width - text_width - self._gap * bool(text_width))
        return text, self._card_height(question, answer)

    def _text_width(self, width: int) -> int:
        text, card = self._band_heights(width // 2, width)
        if not (text and card):
            return width if text else 0
        return min((round(width * share) for share in _TEXT_SHARES), key=lambda w: max(self._band_heights(w, width)))

    def _place(self) -> None:
        width, height, pad = self.width(), self.height(), self._pad
        self._set_size(self._band_size)
        text_width = width if self._is_upright else self._text_width(width)
        left = 0 if self._is_upright or not text_width else text_width + self._gap
        for size in _SIZES if self._is_upright else (self._band_size,):
            self._set_size(size)
            text, question, answer = self._heights(text_width, width - left)
            card, top = self._card_height(question, answer), 0
            if text + card + self._gap <= height:
                break
        if self._is_upright:
            text = round(text * min(1, (height - self._gap) / max(1, text + card)))
            top = text + self._gap * bool(text)
        self.text.setGeometry(0, 0, text_width, text if self._is_upright else height)
        self._card = QRect(left, top, width - left, min(card, height - top))
        inside = self._card.adjusted(3 * pad // 2, pad, -3 * pad // 2, -pad)
        question = round(question * min(1, inside.height() / max(1, card - 2 * pad)))
        self.question.setGeometry(inside.left(), inside.top(), inside.width(), question)
        self.answer.setGeometry(inside.adjusted(0, question + pad // 2 * bool(question), 0, 0))
        self.update()
