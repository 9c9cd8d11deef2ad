"""Turns a stage's equations into a script: each operand travels to its calculation, and each result to its place."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from nnviz.messages.backprop_formulas import Equation, Product, Quantity, Term, as_operand
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.spec.address import Address
from nnviz.views.backprop.animation.layout import NetworkLayout
from nnviz.views.backprop.animation.script import FOR_EVER, Card, Script, Text, Trip
from nnviz.views.backprop.animation.wire_labels import WireLabels, label_size, label_width, row_in
from nnviz.views.backprop.painting import squeezed

_BEFORE_THE_ADDITION = 0.5  # the share of a unit's turn that its multiplications take
_SMALLEST_NOTE = 0.66  # as a share of the units' type


class Span(NamedTuple):
    """A stretch of the stage's time."""

    since: float
    until: float

    def at(self, share: float) -> float:
        return self.since + share * (self.until - self.since)

    def part(self, start: float, end: float) -> Span:
        return Span(self.at(start), self.at(end))


def wires_of(layout: NetworkLayout, equations: Sequence[Equation]) -> list[Address]:
    parts = (term.part for equation in equations for _, term in equation.signed_terms())
    wires = (part for part in parts if isinstance(part, Address) and part.input is not None)
    return [wire for wire in dict.fromkeys(wires) if layout.shows(wire)]


class ScriptWriter:
    def __init__(self, layout: NetworkLayout, labels_for: Callable[[list[Address]], WireLabels | None]) -> None:
        self._layout, self._labels_for = layout, labels_for
        self._decimals = max(2, layout.style.decimals)
        self._loose = label_size(layout, max(1.0, layout.style.size))  # for a card that has no place of its own

    def write(self, stage: AnimationStage, equations: Sequence[Equation]) -> Script:
        self._script = script = Script()
        if stage.kind in ("batch", "update"):
            return script
        # A slope's own formula is for the close-up.
        equations = [
            e for e in equations if not (isinstance(e.result.part, Quantity) and e.result.part.kind == "slope")
        ]
        script.wires = wires_of(self._layout, equations)
        script.parts = [term.part for equation in equations for _, term in equation.signed_terms() if term.part]
        self._labels, self._losses = self._labels_for(script.wires), dict[object, QPointF]()
        whole = Span(0, 1)
        if stage.kind == "sample":
            self._enter(equations, whole)
        elif stage.kind in ("sum", "back"):
            for turn, equation in enumerate(equations):
                self._sum_of_products(equation, whole.part(turn / len(equations), (turn + 1) / len(equations)))
        elif stage.kind == "weights":
            units = [list(group) for _, group in groupby(equations, lambda each: _address(each.result).unit)]
            for turn, group in enumerate(units):
                self._gradients(group, whole.part(turn / len(units), (turn + 1) / len(units)))
        else:
            self._in_the_units(equations, whole)
        return script

    def _enter(self, equations: Sequence[Equation], span: Span) -> None:
        for term in (equation.result for equation in equations if not self._layout.has_image):
            if isinstance(term.part, Quantity) and term.part.kind == "a" and (end := self._point(term)) is not None:
                self._deliver(term, [QPointF(-self._layout.cell / 2, end.y())], span.part(0, 0.8))

    def _sum_of_products(self, equation: Equation, span: Span) -> None:
        """Each product is made on its wire. Then they are added where the wires meet."""
        products, result = equation.products, equation.result
        multiplying = span.part(0, _BEFORE_THE_ADDITION if len(products) > 1 else 0.7)
        routes = []
        for place, product in enumerate(products):
            term, wire = _term_of(product, result), self._wire_of(product.factors[-1])
            if wire and len(product.factors) == 2:
                card = self._card_on(wire, place, len(products), span)
                start = self._multiply(card, wire, product.factors, term, multiplying, travelling=1)
                routes.append((term, [start, self._end_of(wire, result)]))
            else:
                routes.append((term, [self._point(product.factors[0]) or self._elsewhere(result)]))
        if len(routes) > 1:
            self._add(routes, result, span.part(_BEFORE_THE_ADDITION, 1))
        else:
            self._deliver(result, routes[0][1], span.part(0.7, 1))

    def _gradients(self, equations: Sequence[Equation], span: Span) -> None:
        """The gradient at a unit's sum goes down each wire, and meets that wire's input."""
        for place, equation in enumerate(equations):
            factors, wire = equation.products[0].factors, self._wire_of(equation.result)
            if wire:
                card = self._card_on(wire, place, len(equations), span)
                self._multiply(card, wire, factors, equation.result, span.part(0, 0.85), travelling=2)
            elif len(factors) == 1 and (start := self._point(factors[0])):
                self._deliver(equation.result, [start], span.part(0, 0.55))

    def _in_the_units(self, equations: Sequence[Equation], span: Span) -> None:
        sums = [
            each for each in equations if each.written is None and len(each.products) > 1 and not _is_difference(each)
        ]
        first = span.part(0, 0.6) if sums and len(sums) < len(equations) else span
        for equation in equations:
            if equation in sums:
                terms = [_term_of(product, equation.result) for product in equation.products]
                starts = [
                    self._point(product.factors[0]) or self._elsewhere(equation.result) for product in equation.products
                ]
                routes = [(term, [start]) for term, start in zip(terms, starts, strict=True)]
                turn, turns = sums.index(equation), len(sums)
                rest = span if first is span else span.part(0.6, 1)
                self._add(routes, equation.result, rest.part(turn / turns, (turn + 1) / turns))
            else:
                self._in_a_line(equation, first)

    def _multiply(
        self, card: Card, wire: Address, factors: Sequence[Term], product: Term, span: Span, travelling: int
    ) -> QPointF:
        """Writes a multiplication in a column. The first `travelling` factors come to it. Gives the product's place."""
        labels = self._labels or self._loose
        lines = [("", factors[0]), ("×", factors[1]), ("=", product)]
        shown = [0, 1, 2][-labels.rows :] if labels.rows > 1 or travelling == 2 else [1]
        top = card.box.bottom() - 2 - len(shown) * labels.line
        if labels.rows >= 3:  # with no row of its own, the name gives way to the first factor
            name = QRectF(card.box.left(), card.box.top() + 2, card.box.width(), labels.line)
            until = FOR_EVER if labels.rows == 4 else span.at(0.5)
            card.texts.append(Text(name, (factors[1] if travelling == 1 else product).symbol, until=until))
        for row, (sign, term) in enumerate(lines):
            position = min(max(0, row - shown[0]), len(shown) - 1)
            sign_box, box = row_in(card.box, top + position * labels.line, labels)
            since = span.at(0.8 if row == 2 else 0.58) if row == 2 or row < travelling else card.since
            if row in shown:
                card.texts.extend([Text(sign_box, sign, since), Text(box, self._text(term), since, term)])
            if row < travelling and (start := self._point(term)):
                self._travel(term, [start, self._end_of(wire, term), box.center()], span.part(0, 0.58), card.font)
        self._script.cards.append(card._replace(rule=card.box.bottom() - 2 - labels.line if len(shown) > 1 else None))
        return box.center()

    def _add(self, routes: list[tuple[Term, list[QPointF]]], result: Term, span: Span) -> None:
        """Writes an addition in a column, over the place of its result."""
        labels = self._loose
        box = QRectF(0, 0, label_width(self._layout, labels), (len(routes) + 1) * labels.line + 8)
        box.moveCenter(self._point(result) or self._elsewhere(result))
        box, texts = self._on_the_canvas(box), []
        for row, (term, points) in enumerate([*routes, (result, [])]):
            sign_box, slot = row_in(box, box.top() + (3 if points else 6) + row * labels.line, labels)
            since, sign = span.at(0.38 if points else 0.56), "=" if not points else "+" if row else ""
            texts += [Text(sign_box, sign, since), Text(slot, self._text(term), since, term)]
            if points:
                self._travel(term, [*points, slot.center()], span.part(0, 0.38), labels.font)
        rule = box.bottom() - labels.line - 3.5
        self._script.cards.append(Card(box, labels.font, texts, span.at(0.15), span.at(0.86), rule))
        self._deliver(result, [slot.center()], span.part(0.86, 1))

    def _in_a_line(self, equation: Equation, span: Span) -> None:
        """Writes a unit's own calculation under it."""
        formula, result = equation.formula, equation.result
        parts = (term.part for term in (*formula.operands, result))
        unit = next((part for part in parts if isinstance(part, Quantity) and part.kind != "total"), None)
        if not formula.operands or unit is None or unit.neuron not in self._layout.boxes:
            return
        is_loss = isinstance(result.part, Quantity) and result.part.kind == "loss"  # it has no other place
        pieces: list[tuple[str, Term | None]] = []
        for before, operand in zip(formula.texts, formula.operands, strict=False):
            text = self._text(operand)
            pieces += [(before, None), (text if operand.role == "gradient" else as_operand(before, text), operand)]
        pieces += [(formula.texts[-1], None), *([("=", None), (self._text(result), result)] if is_loss else [])]
        card, boxes = self._note(self._layout.note(unit.neuron), pieces, span)
        for box, (text, term) in zip(boxes, pieces, strict=True):
            start = self._point(term) if term and term is not result else None
            card.texts.append(Text(box, text, span.at(0.6 if term is result else 0.4 if start else 0), term))
            if term and start:
                self._travel(term, [start, box.center()], span.part(0, 0.4), card.font)
        self._script.cards.append(card)
        if is_loss:
            self._losses[result.part] = boxes[-1].center()
        else:
            self._deliver(result, [card.box.center()], span.part(0.66, 1))

    def _note(self, room: QRectF, pieces: list[tuple[str, Term | None]], span: Span) -> tuple[Card, list[QRectF]]:
        """A card that fits its room stays. Any other covers something, so it goes when the stage ends."""
        font = QFont(self._loose.font)
        shrink = min(1, (room.width() - 8) / sum(_widths(font, pieces)))
        stays = self._layout.style.has_notes and shrink >= _SMALLEST_NOTE
        if stays:
            font.setPixelSize(int(shrink * font.pixelSize()))
        widths = _widths(font, pieces)
        box = QRectF(0, room.top(), sum(widths) + 8, room.height() if stays else 1.15 * self._loose.line)
        box.moveLeft(room.center().x() - box.width() / 2)
        box, boxes = self._on_the_canvas(box), []
        left = box.left() + 4
        for width in widths:
            boxes.append(QRectF(left, box.top() + 2, width, box.height() - 4))
            left += width
        return Card(box, font, [], span.since, FOR_EVER if stays else span.until), boxes

    def _card_on(self, wire: Address, place: int, count: int, span: Span) -> Card:
        """On the wire's label. With no room for labels, the cards stand in a column while they are in use."""
        if self._labels:
            return Card(self._labels.boxes[wire], self._labels.font, [])
        layout, labels = self._layout, self._loose
        box = QRectF(0, 0, label_width(layout, labels), 3 * labels.line + 4)
        x = (layout.spans[wire.layer][1] + layout.spans[wire.layer + 1][0]) / 2
        pitch = min(box.height() + 6, layout.size.height() / count)
        box.moveCenter(QPointF(x, layout.size.height() / 2 + (place - (count - 1) / 2) * pitch))
        return Card(self._on_the_canvas(box), labels.font, [], span.since, span.at(0.6) if count > 1 else span.until)

    def _deliver(self, result: Term, points: list[QPointF], span: Span) -> None:
        if (box := self._layout.place_of(result.part)) and (end := self._point(result)):
            self._travel(result, [*points, end], span, self._loose.font)
            self._script.arrivals.append((span.until, box))

    def _travel(self, term: Term, points: list[QPointF], span: Span, font: QFont) -> None:
        self._script.trips.append(Trip(term, self._text(term), font, tuple(points), *span))

    def _point(self, term: Term) -> QPointF | None:
        """The middle of the number, where it is written in the network."""
        if isinstance(term.part, Quantity) and term.part.kind == "slope":
            return None
        if (box := self._layout.place_of(term.part)) is None:
            return None
        under_its_name = QPointF(0, self._layout.name_height / 2 if isinstance(term.part, Quantity) else 0)
        return self._losses.get(term.part, box.center() + under_its_name)

    def _elsewhere(self, result: Term) -> QPointF:
        """Where the terms of the units that are not worked out come from: the wires' side of the result."""
        box, layout = self._layout.place_of(result.part), self._layout
        side = 1 if result.role == "gradient" else -1
        return QPointF(
            box.center().x() + side * (layout.cell + layout.gap) if box else 0, layout.size.height() - layout.line
        )

    def _wire_of(self, term: Term) -> Address | None:
        return term.part if isinstance(term.part, Address) and term.part in self._script.wires else None

    def _end_of(self, wire: Address, term: Term) -> QPointF:
        """The wire's end at the unit that has this number."""
        x1, y1, x2, y2 = self._layout.edge(wire)
        return QPointF(x2, y2) if term.part and term.part.layer == wire.layer else QPointF(x1, y1)

    def _on_the_canvas(self, box: QRectF) -> QRectF:
        size = self._layout.size
        left, top = min(box.left(), size.width() - box.width() - 1), min(box.top(), size.height() - box.height() - 1)
        return QRectF(QPointF(max(1, left), max(1, top)), box.size())

    def _text(self, term: Term) -> str:
        return squeezed(term.value, self._decimals)


def _address(term: Term) -> Address:
    assert isinstance(term.part, Address)
    return term.part


def _is_difference(equation: Equation) -> bool:
    return any(product.sign < 0 for product in equation.products)


def _term_of(product: Product, result: Term) -> Term:
    """A product as one number, of the same kind as the sum that it goes into."""
    first = product.factors[0]
    return first if len(product.factors) == 1 else Term(first.symbol, product.value, result.role)


def _widths(font: QFont, pieces: list[tuple[str, Term | None]]) -> list[float]:
    advance, space = QFontMetricsF(font).horizontalAdvance, 0.45 * font.pixelSize()
    is_spaced = [
        term.role == "gradient" if term else text in ("×", "−", "+", "=") or " " in text for text, term in pieces
    ]
    return [advance(text) + (space if spaced else 1) for (text, _), spaced in zip(pieces, is_spaced, strict=True)]
