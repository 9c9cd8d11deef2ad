"""Small things that the pictures of backpropagation all paint with."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nnviz.messages.backprop_formulas import decimal
from nnviz.views.theme import Theme, mix

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def text_colour(theme: Theme, role: str) -> QColor:
    """A little nearer the ink than a pulse is, so that small print keeps its contrast."""
    return mix({"value": theme.forward, "gradient": theme.gradient}.get(role, theme.ink), theme.ink, 0.22)


def squeezed(value: float, decimals: int) -> str:
    """In the room of "−0." and that many decimals: a large number gives up some of them."""
    text = decimal(value, decimals)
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
