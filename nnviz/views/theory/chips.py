"""Words on a picture."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from nnviz.views.plotting.plot import Mapping
from nnviz.views.theme import Theme


def draw_chip(painter: QPainter, theme: Theme, text: str, beside: QPointF, mapping: Mapping, size: float = 1.0) -> None:
    """On its own ground, beside a point, and inside the picture."""
    painter.setFont(theme.font(size, bold=True))
    metrics, gap = painter.fontMetrics(), theme.px(10)
    box = QRectF(QPointF(), QSizeF(metrics.horizontalAdvance(text) + gap, metrics.height() + 2))
    left = beside.x() + gap if beside.x() + gap + box.width() < mapping.width else beside.x() - gap - box.width()
    box.moveTo(max(1, left), min(max(1, beside.y() - box.height() / 2), mapping.height - box.height() - 1))
    painter.setPen(theme.pen(theme.border))
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(box, theme.px(5), theme.px(5))
    painter.setPen(QColor(theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_notice(painter: QPainter, theme: Theme, text: str, area: QRectF) -> None:
    """Says why a picture has nothing to show yet."""
    painter.setFont(theme.font())
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    box = painter.boundingRect(area.adjusted(theme.px(14), 0, -theme.px(14), 0), flags, text)
    painter.setPen(theme.pen(theme.border))
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(
        box.adjusted(-theme.px(8), -theme.px(5), theme.px(8), theme.px(5)), theme.px(6), theme.px(6)
    )
    painter.setPen(QColor(theme.muted))
    painter.drawText(box, flags, text)
