"""Draws a run's path, its present place and its arrows, wherever they have been projected to."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from nnviz.messages.arrays import Floats
from nnviz.messages.landscape import Route
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme

_FAR = 20_000


class RunPath(NamedTuple):
    route: Route
    colour: QColor
    is_current: bool = False


def draw_path(painter: QPainter, theme: Theme, pixels: Floats, path: RunPath) -> None:
    """`pixels` is [step, (x, y)]."""
    pixels = np.nan_to_num(pixels, nan=-_FAR).clip(-_FAR, _FAR)
    # Most of a long run is spent within a pixel or two.
    moved = np.abs(np.diff(pixels // 2.5, axis=0, append=np.inf)).sum(axis=1) > 0
    moved[0] = True
    corners = pixels[moved]
    segments = joined(corners[:, 0], corners[:, 1])
    draw_segments(painter, theme.pen(path.colour, 2.2 if path.is_current else 1.8), segments)
    is_one_step = np.diff(path.route.steps[moved]) == 1
    is_long = np.hypot(*(segments[:, 2:] - segments[:, :2]).T) > theme.px(11)
    for place in segments[is_one_step & is_long][:60, :2]:
        draw_dot(painter, theme, place, path.colour, 2.6)
    draw_dot(painter, theme, pixels[0], QColor(theme.surface), 4, path.colour)
    draw_dot(painter, theme, pixels[-1], path.colour, 7 if path.is_current else 5.5, QColor(theme.surface))


def draw_dot(
    painter: QPainter, theme: Theme, at: Floats, fill: QColor, radius: float, ring: QColor | None = None
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    # Two discs paint in a third of the time of one with an outline.
    for colour, reach in ((ring, radius + 0.9), (fill, radius - 0.9)) if ring else ((fill, radius),):
        painter.setBrush(colour)
        painter.drawEllipse(QPointF(*at.tolist()), reach * theme.scale, reach * theme.scale)


def draw_arrow(painter: QPainter, theme: Theme, start: Floats, end: Floats, colour: str) -> None:
    run = end - start
    if not 3 < (length := float(np.hypot(*run))) < _FAR:
        return
    along = run / length * min(length, theme.px(12))
    across, neck = np.array([-along[1], along[0]]) * 0.45, end - along
    painter.setPen(theme.pen(colour, 2.6))
    painter.drawLine(QLineF(*start, *neck))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon([QPointF(*corner) for corner in (end, neck + across, neck - across)])


def arrows(theme: Theme, route: Route) -> list[tuple[Floats, str]]:
    return [(route.momentum, theme.forward), (route.downhill, theme.gradient)]
