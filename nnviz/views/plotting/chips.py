"""Words on a picture."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from nnviz.messages.arrays import Floats
from nnviz.messages.results import Points
from nnviz.views.plotting.plot import Mapping
from nnviz.views.theme import Theme

# Right first, then left, the corners, above and below.
_SIDES = np.array([(1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1)])
_MOST_AVOIDED = 60  # among more points than this there is no clear place, and one hidden does not matter


def draw_chip(
    painter: QPainter,
    theme: Theme,
    text: str,
    beside: QPointF,
    mapping: Mapping,
    size: float = 1.0,
    *,
    avoid: Floats | None = None,
    away: Floats | None = None,
    colour: str | None = None,
) -> None:
    """On its own ground, beside a point, and inside the picture. It takes the side where it hides the fewest of the
    pixels in `avoid`, and of those the one most in the direction `away`."""
    painter.setFont(theme.font(size, bold=True))
    metrics, gap = painter.fontMetrics(), theme.px(10)
    box = QRectF(QPointF(), QSizeF(metrics.horizontalAdvance(text) + gap, metrics.height() + 2))
    half, point = np.array([box.width(), box.height()]) / 2, np.array([beside.x(), beside.y()])
    ways = _SIDES / np.hypot(*_SIDES.T)[:, None]
    wanted = point + _SIDES * half + ways * gap
    centres = wanted.clip(half + 1, np.array([mapping.width, mapping.height]) - half - 1)
    avoid = avoid if avoid is not None and len(avoid) <= _MOST_AVOIDED else np.empty((0, 2))
    hidden = (np.abs(np.vstack([avoid, point])[:, None] - centres) < half + 0.6 * gap).all(axis=2).sum(axis=0)
    best = np.lexsort((-ways @ (np.zeros(2) if away is None else away), hidden))[0]
    box.moveCenter(QPointF(*centres[best]))
    painter.setPen(theme.pen(theme.border))
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(box, theme.px(5), theme.px(5))
    painter.setPen(QColor(colour or theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def point_pixels(points: Points | None, mapping: Mapping) -> Floats:
    """Where the training points of a plane are, for chips to avoid."""
    is_few = points is not None and len(points.axes) == 2 and len(points.train_x) <= _MOST_AVOIDED
    return mapping.pixels(points.train_x) if points and is_few else np.empty((0, 2))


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
