"""Paints a slide's words. Nothing in them is ever taken for rich text, so they can load nothing."""

import math
import re

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.frames import Frame, Query
from nnviz.messages.lesson_numbers import LiveNumber, live_number
from nnviz.spec.lesson_text import Paragraph, Span, marked, paragraphs
from nnviz.spec.refusal import Refusal
from nnviz.views.backprop.close_up.typeset import draw_symbol
from nnviz.views.lessons.text_layout import AXIS, FORMULA_SIZE, TextLayout, set_out
from nnviz.views.notation import brief, number
from nnviz.views.theme import Theme

AWAITED = "…"
_SHRINKING = (1.0, 0.92, 0.84, 0.76, 0.68, 0.6, 0.5, 0.4)


class Words(QWidget):
    """Text that has too little room is set smaller."""

    def __init__(self, theme: Theme, name: str, size: float, bold: bool = False, colour: str | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._theme, self._size, self._bold, self._colour = theme, size, bold, QColor(colour or theme.ink)
        self._text: tuple[Paragraph, ...] = ()
        self._numbers: dict[str, LiveNumber] = {}
        self._page: TextLayout | None = None
        self.values: dict[str, str] = {}

    @property
    def used_height(self) -> int:
        return math.ceil(self._set().height)

    def text(self) -> str:
        """As it reads now, with each formula as its TeX."""
        return "\n".join("".join(map(self._reading, paragraph.spans)) for paragraph in self._text)

    def show_text(self, text: str) -> None:
        if paragraphs(text) != self._text:
            self._text, self._numbers, self.values = paragraphs(text), numbers_in(text), {}
            self._renew()

    def set_size(self, size: float) -> None:
        if size != self._size:
            self._size = size
            self._renew()

    def show_frame(self, frame: Frame) -> None:
        values = {name: written(live, live.value(frame)) for name, live in self._numbers.items()}
        if values != self.values:
            self.values = values
            self._renew()

    def height_of(self, text: str, width: int) -> int:
        """With room for numbers of a usual length."""
        page = set_out(paragraphs(text), self._theme, self._size, width, self._bold, _usual_digits)
        return math.ceil(page.height)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._page = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self._colour)
            painter.translate(1, 0)  # an italic letter leans out of its box
            for (span, font, width, *_), left, baseline in self._set().pieces:
                if span.kind == "formula":
                    em = round(font.pixelSize() * FORMULA_SIZE)
                    draw_symbol(
                        painter, self._theme, span.text, left + width / 2, baseline - AXIS * em, em, self._colour
                    )
                else:
                    painter.setFont(font)
                    painter.drawText(QPointF(left, baseline), self._reading(span))

    def _reading(self, span: Span) -> str:
        return self._digits(span.text) if span.kind == "number" else span.text

    def _digits(self, name: str) -> str:
        return self.values.get(name, AWAITED)

    def _renew(self) -> None:
        self._page = None
        self.setAccessibleDescription(self.text())
        self.update()

    def _set(self) -> TextLayout:
        for share in _SHRINKING if self._page is None else ():
            page = set_out(self._text, self._theme, self._size * share, self.width(), self._bold, self._digits)
            self._page = page
            if page.height <= self.height() + 1 and not page.is_too_wide:
                break
        assert self._page is not None
        return self._page


def numbers_in(text: str) -> dict[str, LiveNumber]:
    """While a lesson is being written, its text may name numbers that do not exist."""
    numbers = {}
    for name in marked(text, "number"):
        try:
            numbers[name] = live_number(name)
        except Refusal:
            continue
    return numbers


def queries_in(text: str) -> set[Query]:
    return {live.query for live in numbers_in(text).values() if live.query}


def written(live: LiveNumber, value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return AWAITED if value is None else value
    if not math.isfinite(value):
        return "–"
    if live.form and abs(value) < 1e9:
        return re.sub(r"^-(?=[0.]*%?$)", "", format(value, live.form)).replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else brief(value) if "." in live.name else number(value)


def _usual_digits(name: str) -> str:
    decimals = re.search(r"\.(\d)f$", name)
    return "−0." + "0" * int(decimals[1]) if decimals else "00.00%"
