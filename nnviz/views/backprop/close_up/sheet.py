"""Equations with their symbols above and their numbers below, as large as the room allows."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QResizeEvent

from nnviz.messages.backprop_formulas import Equation, Term, as_operand, decimal, trimmed
from nnviz.views.backprop.close_up.equation_layout import (
    EquationLayout,
    Word,
    pages,
    set_out,
    sign_width,
    symbol_size,
    title_font,
)
from nnviz.views.backprop.close_up.typeset import Typesetter, draw_symbol
from nnviz.views.backprop.painting import LEFT, draw_number, plate, text_colour, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button


class EquationSheet(Picture):
    """What would be too small on one page carries on over the next."""

    followed = Signal(object)  # the Address behind a factor that was clicked
    pointed_at = Signal(object)  # a term's Part, or None

    def __init__(self, theme: Theme, name: str, tip: str) -> None:
        super().__init__(theme, name, tip)
        self.setMouseTracking(True)
        self.equations: Sequence[Equation] = ()
        self.revealed: int | None = None  # how many numbers show; None is all
        self.setting = EquationLayout(1, [], [], 0)
        self.pages, self.page = [slice(0, 0)], 0
        self.turn = icon_button(theme, "chevron-right", "There is more: turn to the next equations, or back", size=22)
        self.turn.setParent(self)
        self.turn.hide()
        self.turn.clicked.connect(lambda: self.turn_to((self.page + 1) % len(self.pages)))
        self.pointed: object = None
        self._decimals = 4
        self._coming: tuple[Sequence[Equation], int] = ((), 4)
        self._set_for: object = None
        self._typesetter = Typesetter(self)
        self._typesetter.finished.connect(lambda: self.show_equations(*self._coming))

    @property
    def is_ready(self) -> bool:
        return bool(self.equations) and self.equations is self._coming[0]

    def show_equations(self, equations: Sequence[Equation], decimals: int) -> None:
        if (equations, decimals) == self._coming and self.is_ready:
            return
        self._coming = equations, decimals
        if self._typesetter.has([term.symbol.tex for each in equations for _, term in each.signed_terms()]):
            is_new = [each.result.symbol for each in equations] != [each.result.symbol for each in self.equations]
            self.equations, self._decimals = self._coming
            self.turn_to(0 if is_new else self.page)
            if is_new:
                self._turn_to_the_latest()

    def count(self, equations: slice = slice(None)) -> int:
        return sum(len(equation.signed_terms()) for equation in self.equations[equations])

    def reveal(self, count: int | None) -> None:
        if count != self.revealed:
            self.revealed = count
            self.turn_to(self.page)
            self._turn_to_the_latest()

    def turn_to(self, page: int) -> None:
        wording = [(title, self._words(each)) for title, each in zip(self._titles(), self.equations, strict=True)]
        is_revealing = self.revealed is not None and self.revealed < self.count()
        if (wording, self.size(), page, is_revealing) != self._set_for:
            room = self.size()
            if len(pages(self.theme, wording, room, is_revealing)) > 1:
                room -= QSize(self.turn.sizeHint().width() + 2, 0)
            self.pages = pages(self.theme, wording, room, is_revealing)
            self.page = min(page, len(self.pages) - 1)
            self.setting = set_out(self.theme, wording[self.pages[self.page]], room)
            self._set_for = wording, self.size(), self.page, is_revealing
            self.turn.setVisible(len(self.pages) > 1)
            self.turn.setIcon(self.theme.icon("chevron-right" if self.page + 1 < len(self.pages) else "page-first"))
            self.turn.setGeometry(
                room.width() + 2, self.height() // 3, self.width() - room.width() - 2, self.height() // 3
            )
        self.update()

    def show_pointed(self, part: object) -> None:
        if part != self.pointed:
            self.pointed = part
            self.update()

    def numbers(self) -> list[list[str]]:
        """As they are shown. An equation's symbols come together, its numbers one by one, and its result last."""
        texts, left = [], self.count() if self.revealed is None else self.revealed
        for equation in self.equations:
            result, *factors = (self._text(sign, term) for sign, term in equation.signed_terms())
            known = [text if place < left else "?" for place, text in enumerate([*factors, result])]
            texts.append([known[-1], *known[:-1]] if left > 0 else [])
            left -= len(known)
        return texts

    def draw(self, painter: QPainter) -> None:
        theme, page, (size, titles, slots, _) = self.theme, self.pages[self.page], self.setting
        texts, equations = self.numbers()[page], self.equations[page]
        terms = [each.signed_terms() for each in equations]
        plain, bold, em = theme.font(size), theme.font(size, bold=True), symbol_size(theme, size)
        metrics = QFontMetricsF(plain)
        line = metrics.height()
        painter.setFont(title_font(theme, size))
        for title, box, shown in zip(self._titles()[page], titles, texts, strict=True):
            if shown:
                write(painter, box, title, theme.muted, LEFT, cut=True)
        for row, place, sign_box, box, axis in slots:
            if not texts[row]:
                continue
            (sign, term), text = terms[row][place], texts[row][place]
            colour, below = text_colour(theme, term.role), QRectF(box.left(), box.bottom() - line, box.width(), line)
            if term.part is not None and term.part == self.pointed:
                plate(
                    painter,
                    box.adjusted(-3, -1, 3, 2),
                    theme.px(6),
                    theme.tint(theme.test, 0.1),
                    theme.test,
                    theme.px(2),
                )
            draw_symbol(painter, theme, term.symbol.tex, box.center().x(), axis, em, colour)
            painter.setFont(plain if place else bold)
            if text == "?":
                write(painter, below, text, theme.faint)
            else:
                if place == 0 and term.role != "gradient":
                    plate(painter, below, theme.px(4), theme.tint(colour, 0.13))
                draw_number(painter, theme, below, text, term.value, term.role)
            painter.setFont(plain)
            closing = equations[row].closing if place == len(terms[row]) - 1 else ""
            for top in (axis - line / 2, below.top()):
                write(painter, QRectF(sign_box.left(), top, sign_box.width(), line), sign, theme.ink)
                write(
                    painter,
                    QRectF(box.right(), top, sign_width(metrics.horizontalAdvance, closing), line),
                    closing,
                    theme.ink,
                )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.turn_to(self.page)
        self._turn_to_the_latest()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        term = self._term_at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if term and term.link else Qt.CursorShape.ArrowCursor)
        self._point(term.part if term else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def _point(self, part: object) -> None:
        if part != self.pointed:
            self.show_pointed(part)
            self.pointed_at.emit(part)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (term := self._term_at(event)) and term.link:
            self.followed.emit(term.link)

    def _turn_to_the_latest(self) -> None:
        if self.revealed is not None:
            self.turn_to(sum(self.count(slice(page.stop)) < self.revealed for page in self.pages))

    def _term_at(self, event: QMouseEvent) -> Term | None:
        slot = next((slot for slot in self.setting.slots if slot.box.contains(event.position())), None)
        return slot and self.equations[self.pages[self.page]][slot.equation].signed_terms()[slot.term][1]

    def _titles(self) -> list[str]:
        """A title is not repeated."""
        return [title if title != last else "" for last, title in pairwise(["", *(e.title for e in self.equations)])]

    def _text(self, sign: str, term: Term) -> str:
        """A gradient is in a box, which does for brackets."""
        text = trimmed(term.value, self._decimals)
        return text if term.role == "gradient" else as_operand(sign, text)

    def _words(self, equation: Equation) -> list[Word]:
        words = [Word(sign, term.symbol.tex, self._length(sign, term)) for sign, term in equation.signed_terms()]
        return [*words[:-1], words[-1]._replace(closing=equation.closing)]

    def _length(self, sign: str, term: Term) -> int:
        """A computed number has room for a sign and all its decimals, so that formulas hold still as it changes."""
        if len(text := self._text(sign, term)) < self._decimals + 2 and term.role != "gradient":
            return max(2, len(text))
        longest = max(len(decimal(abs(value), self._decimals)) for value in (term.value, 0.5, 1e-9))
        return max(longest + (term.role == "gradient"), len(self._text(sign, term)) - 1)
