"""Equations with their symbols above and their numbers below, as large as the room allows."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QResizeEvent

from nnviz.messages.backprop_formulas import Equation, Term, decimal
from nnviz.views.backprop.close_up.equation_layout import EquationLayout, Word, leaves, set_out, symbol_size, title_font
from nnviz.views.backprop.close_up.typeset import Typesetter, draw_symbol
from nnviz.views.backprop.painting import LEFT, plate, text_colour, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button


class EquationSheet(Picture):
    """What would be too small on one leaf carries on over the next."""

    followed = Signal(object)  # the Address behind a factor that was clicked

    def __init__(self, theme: Theme, name: str, tip: str) -> None:
        super().__init__(theme, name, tip)
        self.setMouseTracking(True)
        self.equations: Sequence[Equation] = ()
        self.revealed: int | None = None  # how many numbers show; None is all
        self.setting = EquationLayout(1, [], [], 0)
        self.leaves, self.leaf = [slice(0, 0)], 0
        self.turn = icon_button(theme, "chevron-right", "There is more: turn to the next equations, or back", size=22)
        self.turn.setParent(self)
        self.turn.hide()
        self.turn.clicked.connect(lambda: self.turn_to((self.leaf + 1) % len(self.leaves)))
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
            is_new = [each.title for each in equations] != [each.title for each in self.equations]
            self.equations, self._decimals = self._coming
            self.turn_to(self.leaf)
            if is_new:
                self._turn_to_the_latest()

    def count(self, equations: slice = slice(None)) -> int:
        return sum(len(equation.signed_terms()) for equation in self.equations[equations])

    def reveal(self, count: int | None) -> None:
        if count != self.revealed:
            self.revealed = count
            self.turn_to(self.leaf)
            self._turn_to_the_latest()

    def turn_to(self, leaf: int) -> None:
        wording = [
            (each.title, [Word(sign, term.symbol.tex, self._length(term)) for sign, term in each.signed_terms()])
            for each in self.equations
        ]
        is_revealing = self.revealed is not None and self.revealed < self.count()
        if (wording, self.size(), leaf, is_revealing) != self._set_for:
            room = self.size()
            if len(leaves(self.theme, wording, room, is_revealing)) > 1:
                room -= QSize(self.turn.sizeHint().width() + 2, 0)
            self.leaves = leaves(self.theme, wording, room, is_revealing)
            self.leaf = min(leaf, len(self.leaves) - 1)
            self.setting = set_out(self.theme, wording[self.leaves[self.leaf]], room)
            self._set_for = wording, self.size(), self.leaf, is_revealing
            self.turn.setVisible(len(self.leaves) > 1)
            self.turn.setIcon(self.theme.icon("chevron-right" if self.leaf + 1 < len(self.leaves) else "page-first"))
            self.turn.setGeometry(
                room.width() + 2, self.height() // 3, self.width() - room.width() - 2, self.height() // 3
            )
        self.update()

    def numbers(self) -> list[list[str]]:
        """As they are shown. An equation's factors come one by one, and its result last."""
        texts, left = [], self.count() if self.revealed is None else self.revealed
        for equation in self.equations:
            result, *factors = (decimal(term.value, self._decimals) for _, term in equation.signed_terms())
            texts.append([result if left > len(factors) else "?", *factors[:left]] if left > 0 else [])
            left -= len(factors) + 1
        return texts

    def draw(self, painter: QPainter) -> None:
        theme, leaf, (size, titles, slots, _) = self.theme, self.leaves[self.leaf], self.setting
        texts, terms = self.numbers()[leaf], [each.signed_terms() for each in self.equations[leaf]]
        plain, bold, em = theme.font(size), theme.font(size, bold=True), symbol_size(theme, size)
        line = QFontMetricsF(plain).height()
        painter.setFont(title_font(theme, size))
        for equation, box, shown in zip(self.equations[leaf], titles, texts, strict=True):
            if shown:
                write(painter, box, equation.title, theme.muted, LEFT, cut=True)
        for row, place, sign_box, box, axis in slots:
            if place >= len(texts[row]):
                continue
            sign, term = terms[row][place]
            colour, below = text_colour(theme, term.role), QRectF(box.left(), box.bottom() - line, box.width(), line)
            if place == 0:
                plate(painter, below.adjusted(-2, 0, 2, 0), theme.px(4), theme.tint(colour, 0.11))
            draw_symbol(painter, theme, term.symbol.tex, box.center().x(), axis, em, colour)
            painter.setFont(plain if place else bold)
            write(painter, below, texts[row][place], colour)
            for top in (axis - line / 2, below.top()) if sign else ():
                write(painter, QRectF(sign_box.left(), top, sign_box.width(), line), sign, theme.muted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.turn_to(self.leaf)
        self._turn_to_the_latest()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        term = self._term_at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if term and term.link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (term := self._term_at(event)) and term.link:
            self.followed.emit(term.link)

    def _turn_to_the_latest(self) -> None:
        if self.revealed is not None:
            self.turn_to(sum(self.count(slice(leaf.stop)) < self.revealed for leaf in self.leaves))

    def _term_at(self, event: QMouseEvent) -> Term | None:
        slot = next((slot for slot in self.setting.slots if slot.box.contains(event.position())), None)
        return slot and self.equations[self.leaves[self.leaf]][slot.equation].signed_terms()[slot.term][1]

    def _length(self, term: Term) -> int:
        """With room for a sign and for either way of writing it, so that formulas hold still as numbers change."""
        return max(len(decimal(abs(value), self._decimals)) for value in (term.value, 0.5, 1e-9))
