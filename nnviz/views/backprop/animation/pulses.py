"""What moves during a stage. A pulse's area is the size of its number; a hollow one is negative."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from nnviz.messages.arrays import Floats
from nnviz.spec.address import Neuron
from nnviz.views.backprop.animation.plan import Plan
from nnviz.views.backprop.animation.story import Story
from nnviz.views.plotting.strokes import blank, draw_sprites, smooth_painter
from nnviz.views.theme import Theme

_BACKWARDS = [2, 3, 0, 1]


class StagePulses(NamedTuple):
    paths: Floats  # [pulse, (x1, y1, x2, y2)]
    values: Floats
    limit: float
    role: str  # "value", "gradient" or "change"


def widest_pulse(plan: Plan) -> int:
    return plan.theme.px(float(np.clip(120 / max(map(len, plan.edges)) ** 0.5, 19, 28)))


def pulses_of(plan: Plan, story: Story, place: int, is_tagged: list[bool]) -> StagePulses | None:
    (kind, layer), limits, sample = story.stages[place], story.limits, story.journey.sample
    here, units, outputs = sample.layers[layer], list(plan.columns[layer + 1]), list(plan.columns[-1])
    boxes = [plan.boxes[Neuron(layer, unit)] for unit in units]
    across = np.array([(box.left(), box.center().y(), box.right(), box.center().y()) for box in boxes])
    edges = story.journey.edges[layer]
    match kind:
        case "sample" if not plan.has_image:
            boxes = [plan.boxes[Neuron(-1, unit)] for unit in plan.columns[0]]
            entering = np.array([(0, box.center().y(), box.center().x(), box.center().y()) for box in boxes])
            return StagePulses(entering, here.inputs[list(plan.columns[0])], limits.value, "value")
        case "sum":
            return StagePulses(plan.edges[layer], edges.forward[:, 1:].ravel(), limits.value, "value")
        case "activation":
            return StagePulses(across, here.outputs[units], limits.value, "value")
        case "loss":
            return StagePulses(_to_the_loss(plan), sample.layers[-1].activations[outputs], limits.value, "value")
        case "seed" if (seeds := sample.layers[-1].output_gradients) is not None:
            return StagePulses(_to_the_loss(plan)[:, _BACKWARDS], seeds[outputs], limits.gradient, "gradient")
        case "slope":
            paths = _to_the_loss(plan) if here.output_gradients is None else across
            return StagePulses(paths[:, _BACKWARDS], here.sum_gradients[units], limits.gradient, "gradient")
        case "weights":
            paths = np.hstack([plan.edges[layer][:, 2:], _part_way(plan.edges[layer], 0.42)])
            return StagePulses(paths, edges.gradients[:, 1:].ravel(), limits.gradient, "gradient")
        case "back":
            paths = plan.edges[layer][:, _BACKWARDS]
            return StagePulses(paths, edges.backward.ravel(), limits.gradient, "gradient")
        case "update":
            # An edge with numbers shows its change in those.
            blocks = zip(story.journey.blocks, is_tagged, strict=True)
            changes = np.concatenate([block.changes[:, 1:].ravel() * (not tagged) for block, tagged in blocks])
            return StagePulses(
                np.tile(_part_way(np.concatenate(plan.edges), 0.42), 2), changes, limits.change, "change"
            )
    return None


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


def _to_the_loss(plan: Plan) -> Floats:
    paths = plan.loss_edges.copy()
    paths[:, 0] = plan.spans[-1][1]
    return paths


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
