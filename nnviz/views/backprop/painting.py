"""Small things that the pictures of backpropagation all paint with."""

import re

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from nnviz.messages.backprop_formulas import Symbol, trimmed
from nnviz.views.theme import Theme, mix

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# The TeX of a Notation's symbols, or of the loss's derivative by one.
_NAME = re.compile(
    r"(?:\\frac\{\\partial (?P<of>\w)\}\{\\partial )?(?:\\mathrm\{(?P<word>\w+)\}|(?P<letter>\w))"
    r"(?:_\{(?P<below>[\w,]+)\})?(?:\^\{(?P<above>[\d()]+)\})?\}?"
)
_MOST_NAMES = 2000
_names: dict[tuple[str, str], tuple[list[tuple[QPointF, str, QFont]], float]] = {}


def text_colour(theme: Theme, role: str) -> QColor:
    """A little nearer the ink than a pulse is, so that small print keeps its contrast."""
    return mix({"value": theme.forward, "gradient": theme.gradient}.get(role, theme.ink), theme.ink, 0.22)


def squeezed(value: float, decimals: int) -> str:
    """In the room of "−0." and that many decimals: a large number gives up some of them."""
    text = trimmed(value, decimals)
    while len(text) > decimals + 3 and "." in text and "e" not in text:
        text = f"{value:.{len(text.partition('.')[2]) - 1}f}".replace("-", "−")
    return text


def write(
    painter: QPainter, box: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = CENTRE, cut: bool = False
) -> None:
    """With `cut`, a text too long for its box is elided."""
    painter.setPen(QColor(colour))
    if cut:
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, text)


def plate(
    painter: QPainter, box: QRectF, radius: float, fill: QColor | str | None, edge: QColor | str | None = None,
    width: float = 1,
) -> None:  # fmt: skip
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
    if edge is None:
        painter.setPen(Qt.PenStyle.NoPen)
    else:
        painter.setPen(QPen(QColor(edge), width))
    painter.drawRoundedRect(box, radius, radius)


def draw_number(
    painter: QPainter, theme: Theme, box: QRectF, text: str, value: float, role: str, is_travelling: bool = False
) -> None:
    """A gradient, and any number that travels, is in a box: solid if it is positive, and hollow if it is negative."""
    if role == "gradient" or is_travelling:
        write(painter, box, text, draw_sign(painter, theme, box.adjusted(1, 1, -1, -1), value, role))
    else:
        write(painter, box, text, text_colour(theme, role))


def draw_sign(painter: QPainter, theme: Theme, box: QRectF, value: float, role: str) -> QColor:
    """Paints a number's box, and gives the colour for the text in it."""
    colour, radius = text_colour(theme, role), min(box.height() / 4, theme.px(7))
    if value > 0:
        plate(painter, box, radius, colour)
        return QColor(theme.surface)
    width = min(max(1.5, box.height() / 13), 1.9 * theme.scale) if value else 1
    inner = box.adjusted(width / 2, width / 2, -width / 2, -width / 2)
    plate(painter, inner, radius, theme.surface, colour if value else theme.faint, width)
    return colour


def draw_name(painter: QPainter, box: QRectF, symbol: Symbol, font: QFont, colour: QColor | str) -> None:
    """A symbol on one line, in the interface's font: a typeset fraction would be too small in a network's label."""
    pieces, width = _name_pieces(symbol.tex, font.toString(), font)
    shrink = min(1, (box.width() - 2) / width)
    painter.save()
    painter.setPen(QColor(colour))
    painter.translate(box.center().x() - shrink * width / 2, box.center().y() + 0.33 * shrink * font.pixelSize())
    painter.scale(shrink, shrink)
    for at, text, piece_font in pieces:
        painter.setFont(piece_font)
        painter.drawText(at, text)
    painter.restore()


def _name_pieces(tex: str, key: str, font: QFont) -> tuple[list[tuple[QPointF, str, QFont]], float]:
    if (tex, key) not in _names:
        found, size, small = _NAME.fullmatch(tex), font.pixelSize(), QFont(font)
        assert found is not None
        small.setPixelSize(max(1, round(0.74 * size)))
        base = (f"∂{found['of']}/∂" if found["of"] else "") + (found["word"] or found["letter"])
        left, indices = QFontMetricsF(font).horizontalAdvance(base) + 1, (found["below"] or "", found["above"] or "")
        pieces = [(QPointF(), base, font)]
        pieces += [(QPointF(left, rise * size), text, small) for rise, text in zip((0.24, -0.42), indices, strict=True)]
        if len(_names) > _MOST_NAMES:
            _names.clear()
        _names[tex, key] = pieces, left + max(map(QFontMetricsF(small).horizontalAdvance, indices))
    return _names[tex, key]


def arrow(painter: QPainter, start: QPointF, end: QPointF, colour: QColor | str, width: float) -> None:
    line = QLineF(start, end)
    if not line.length() > 0.5:
        return
    head = min(4 * width, 0.7 * line.length())
    along = (end - start) * (head / line.length())
    side = QPointF(-along.y(), along.x()) * 0.45
    painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
    painter.drawLine(start, end - along * 0.9)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([end, end - along + side, end - along - side]))
