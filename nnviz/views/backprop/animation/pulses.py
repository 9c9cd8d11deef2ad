"""Dots for the numbers that are not written out. A dot's area is the size of its number; a hollow one is negative."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from nnviz.messages.arrays import Floats
from nnviz.spec.address import Address
from nnviz.views.backprop.animation.layout import NetworkLayout
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.plotting.strokes import blank, draw_sprites, smooth_painter
from nnviz.views.theme import Theme

_BACKWARDS = [2, 3, 0, 1]


class StagePulses(NamedTuple):
    paths: Floats  # [pulse, (x1, y1, x2, y2)]
    values: Floats
    limit: float
    role: str  # "value", "gradient" or "change"


def widest_pulse(layout: NetworkLayout) -> int:
    return layout.theme.px(float(np.clip(100 / max(map(len, layout.edges)) ** 0.5, 15, 22)))


def pulses_of(
    layout: NetworkLayout, values: StageValues, place: int, worked: list[Address], is_labelled: list[bool]
) -> StagePulses | None:
    """The terms of the chosen unit's sum that are not `worked`, or the changes on wires that have no label."""
    (kind, layer), limits, trace = values.stages[place], values.limits, values.trace
    if kind == "update":
        blocks = zip(trace.blocks, is_labelled, strict=True)
        changes = np.concatenate([block.changes[:, 1:].ravel() * (0 if labelled else 1) for block, labelled in blocks])
        return StagePulses(np.tile(_part_way(np.concatenate(layout.edges), 0.42), 2), changes, limits.change, "change")
    if kind not in ("sum", "back"):
        return None
    wires, edges = layout.addresses_by_layer[layer], layout.edges[layer]
    if kind == "sum":
        rest = [wire.unit == trace.chosen[layer + 1] and wire not in worked for wire in wires]
        return StagePulses(edges[rest], trace.edges[layer].forward[:, 1:].ravel()[rest], limits.value, "value")
    rest = [wire.input == trace.chosen[layer] and wire not in worked for wire in wires]
    return StagePulses(
        edges[rest][:, _BACKWARDS], trace.edges[layer].backward.ravel()[rest], limits.gradient, "gradient"
    )


def draw_pulses(
    painter: QPainter, theme: Theme, pulses: StagePulses, head: int, along: float, growth: float = 1
) -> None:
    ratio = painter.device().devicePixelRatioF()
    sheet = _sheet(theme, pulses.role, round(head * ratio))
    side, scales = sheet.height(), growth * np.sqrt(np.minimum(np.abs(pulses.values) / pulses.limit, 1))
    seen = scales * head >= 1.5
    source = (side * (pulses.values[seen] < 0), 0, side, side)
    draw_sprites(painter, theme, sheet, _part_way(pulses.paths[seen], along), source, scales[seen] / ratio)


def draw_sample_pulse(painter: QPainter, box: QRectF, theme: Theme, role: str, sign: int) -> None:
    spot = np.tile([box.center().x(), box.center().y()], (1, 2))
    draw_pulses(painter, theme, StagePulses(spot, np.array([float(sign)]), 1, role), theme.px(13), 0)


def _part_way(paths: Floats, along: float) -> Floats:
    return paths[:, :2] + along * (paths[:, 2:] - paths[:, :2])


@lru_cache(maxsize=24)
def _sheet(theme: Theme, role: str, head: int) -> QPixmap:
    """The positive sprite, then the negative one."""
    side, radius = head + 4, head / 2
    sheet = blank(theme, QSizeF(2 * side, side), 1)
    colour, surface = QColor(theme.forward if role == "value" else theme.gradient), QColor(theme.surface)
    with smooth_painter(sheet) as painter:
        for is_negative in (False, True):
            centre = QPointF(side * (0.5 + is_negative), side / 2)
            painter.setPen(QPen(surface, head / 14))
            if role == "change":
                painter.setBrush(QColor(theme.negative if is_negative else theme.positive))
                tip = radius if is_negative else -radius
                corners = (QPointF(0, tip), QPointF(-radius, -0.7 * tip), QPointF(radius, -0.7 * tip))
                painter.drawPolygon(QPolygonF([centre + corner for corner in corners]))
                continue
            painter.setBrush(colour)
            painter.drawEllipse(centre, radius, radius)
            if is_negative:
                painter.setBrush(surface)
                painter.drawEllipse(centre, 0.45 * radius, 0.45 * radius)
    return sheet
