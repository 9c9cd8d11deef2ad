"""What moves and what is written during one stage. Times run from 0 to 1, and what lasts for ever stays at rest."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from nnviz.messages.backprop_formulas import Part, Symbol, Term
from nnviz.spec.address import Address
from nnviz.views.backprop.painting import draw_name, draw_number, plate, write
from nnviz.views.theme import Theme

FOR_EVER = math.inf


class Text(NamedTuple):
    """A number, a sign or a name on a card."""

    box: QRectF
    content: str | Symbol
    since: float = 0.0
    term: Term | None = None  # if it is a number
    until: float = FOR_EVER


class Card(NamedTuple):
    """A calculation, written out."""

    box: QRectF
    font: QFont
    texts: list[Text]
    since: float = 0.0
    until: float = FOR_EVER
    rule: float | None = None  # the height of a line over the result


class Trip(NamedTuple):
    """A number that travels."""

    term: Term
    text: str
    font: QFont
    points: tuple[QPointF, ...]
    since: float
    until: float


@dataclass
class Script:
    cards: list[Card] = field(default_factory=list)
    trips: list[Trip] = field(default_factory=list)
    arrivals: list[tuple[float, QRectF]] = field(default_factory=list)  # from when each result shows in its place
    wires: list[Address] = field(default_factory=list)  # those that take part
    parts: list[Part] = field(default_factory=list)  # the operands and the results


def draw_script(painter: QPainter, theme: Theme, script: Script, time: float, colour: QColor) -> None:
    for card in script.cards:
        if card.since <= time < card.until:
            _draw_card(painter, theme, card, time, colour)
    for trip in script.trips:
        if trip.since <= time < trip.until:
            painter.setFont(trip.font)
            draw_number(painter, theme, box_at(trip, time), trip.text, trip.term.value, trip.term.role, True)


def box_at(trip: Trip, time: float) -> QRectF:
    share = (time - trip.since) / (trip.until - trip.since)
    path = QPainterPath()
    path.addPolygon(QPolygonF(trip.points))
    metrics = QFontMetricsF(trip.font)
    box = QRectF(0, 0, metrics.horizontalAdvance(trip.text) + 0.6 * metrics.height(), 1.12 * metrics.height())
    box.moveCenter(path.pointAtPercent(min(1, share * share * (3 - 2 * share))) if path.length() else trip.points[0])
    return box


def _draw_card(painter: QPainter, theme: Theme, card: Card, time: float, colour: QColor) -> None:
    plate(painter, card.box, theme.px(5), theme.surface, colour, 1.6 * theme.scale)
    if card.rule is not None:
        painter.setPen(theme.pen(theme.faint))
        painter.drawLine(QPointF(card.box.left() + 5, card.rule), QPointF(card.box.right() - 5, card.rule))
    painter.setFont(card.font)
    for box, content, since, term, until in card.texts:
        if not since <= time < until:
            continue
        if isinstance(content, Symbol):
            font = QFont(card.font)
            font.setPixelSize(max(theme.px(11), round(0.8 * card.font.pixelSize())))
            draw_name(painter, box, content, font, theme.muted)
        elif term:
            draw_number(painter, theme, box, content, term.value, term.role)
        else:
            write(painter, box, content, theme.ink)
