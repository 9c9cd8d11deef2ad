"""Paints what lies behind the numbers."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.images import DIGIT_SIDE
from nnviz.spec.address import Address, Neuron
from nnviz.spec.names import label
from nnviz.views.backprop.animation.plan import HEADER, Plan
from nnviz.views.backprop.animation.story import Story
from nnviz.views.backprop.painting import LEFT, RIGHT, plate, squeezed, write
from nnviz.views.colouring import as_image, signed_pixels
from nnviz.views.network.wires import flat_pen, wire_pen
from nnviz.views.notation import brief
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.strokes import blank, draw_segments, smooth_painter

_LEVELS = 10


def widest_wire(plan: Plan) -> float:
    return float(np.clip(34 / sum(map(len, plan.edges)) ** 0.5, 2.2, 6)) * plan.theme.scale


class Background:
    """The edges and the lettering. Wide lines are slow, so each layer's are painted once for each look."""

    def __init__(self, plan: Plan, story: Story, selected: Address | None, ratio: float) -> None:
        self.plan, self.story, self.selected, self.ratio = plan, story, selected, ratio
        self._layers: dict[object, QPixmap] = {}

    def paint(self, painter: QPainter, lit: int, place: int) -> None:
        plan, story, theme = self.plan, self.story, self.plan.theme
        if band := self._band(lit):
            colour = theme.forward if story.stages[lit].is_forward else theme.gradient
            plate(painter, band, theme.px(8), theme.tint(colour, 0.07))
        for layer in range(len(plan.edges)):
            draw_layer(painter, self._layer(layer, place), self._left(layer))
        if plan.has_image:
            self._paint_images(painter, place)
        draw_segments(painter, flat_pen(theme.faint, 1.4 * theme.scale), plan.loss_edges)
        self._paint_headings(painter)
        self._paint_names(painter)

    def _band(self, place: int) -> QRectF | None:
        """Behind the part of the network where this stage happens."""
        (kind, layer), spans, width = self.story.stages[place], self.plan.spans, self.plan.size.width()
        left, right = {
            "sample": (0, spans[0][1]),
            "sum": (spans[layer][1], spans[layer + 1][1]),
            "activation": spans[layer + 1],
            "slope": spans[layer + 1],
            "weights": (spans[layer][1] + 8, spans[layer + 1][0] - 8),
            "back": (spans[layer][0], spans[layer + 1][0]),
            "loss": (spans[-1][1] + 6, width),
            "seed": (spans[-1][0], width),
        }.get(kind, (0, 0))
        return QRectF(left - 6, 0, right - left + 12, self.plan.size.height()) if right else None

    def _left(self, layer: int) -> int:
        return int(self.plan.spans[layer][0])

    def _layer(self, layer: int, place: int) -> QPixmap:
        plan, story, theme = self.plan, self.story, self.plan.theme
        gradients, is_moved = story.gradients(place, layer), story.has_reached(place, "update")
        key = (layer, gradients and story.has_reached(place, "batch"), is_moved)
        if key in self._layers:
            return self._layers[key]
        block, widest = story.journey.blocks[layer], widest_wire(plan)
        values, limit = gradients or (block.values + is_moved * block.changes, story.limits.weight)
        shares = (values[:, 1:].ravel() / limit).clip(-1, 1)
        levels = np.ceil(_LEVELS * np.sqrt(np.abs(shares))) if gradients else np.rint(_LEVELS * shares)
        edges, lit = plan.edges[layer], self._on_a_path(layer)
        pixmap = blank(theme, QSizeF(plan.spans[layer + 1][0] - self._left(layer) + 8, plan.size.height()), self.ratio)
        with smooth_painter(pixmap) as painter:
            painter.translate(-self._left(layer), 0)
            for is_lit in (False, True):
                painter.setOpacity(1 if is_lit else 0.4)
                if is_lit and self.selected:
                    self._paint_glow(painter, layer, edges[lit], widest)
                for level in sorted(set(levels[lit == is_lit].tolist()), key=abs):
                    share = level / _LEVELS
                    purple = flat_pen(theme.tint(theme.gradient, 0.3 + 0.65 * share), max(1.3, widest * share))
                    pen = purple if gradients else wire_pen(theme, share, widest)
                    draw_segments(painter, pen, edges[(levels == level) & (lit == is_lit)])
        self._layers[key] = pixmap
        return pixmap

    def _on_a_path(self, layer: int) -> Array:
        """Which edges lie between the selected parameter and the loss."""
        chosen, addresses = self.selected, self.plan.addresses_by_layer[layer]
        if chosen is None or layer > chosen.layer + 1:
            return np.full(len(addresses), True)
        is_next = layer == chosen.layer + 1
        return np.array([edge == chosen or (is_next and edge.input == chosen.unit) for edge in addresses])

    def _paint_glow(self, painter: QPainter, layer: int, edges: Floats, widest: float) -> None:
        theme = self.plan.theme
        if len(edges) <= 16:
            draw_segments(painter, flat_pen(theme.tint(theme.gradient, 0.2), widest + theme.px(6)), edges)
        if self.selected and self.selected.layer == layer:
            draw_segments(painter, flat_pen(theme.ink, widest + theme.px(4)), edges)
            draw_segments(painter, flat_pen(theme.tint(theme.gradient, 0.2), widest), edges)

    def _paint_images(self, painter: QPainter, place: int) -> None:
        plan, theme, first = self.plan, self.plan.theme, self.story.journey.sample.layers[0]
        greys = np.array([theme.tint(theme.ink, level / 255).rgb() for level in range(256)], np.uint32)
        pictures = [(plan.image, greys[(255 * first.inputs).clip(0, 255).astype(int)])]
        painter.setFont(theme.font(0.92))
        plate(painter, plan.saliency, 0, None, theme.border)
        words = "∂L/∂pixel"
        if self.story.has_reached(place, "back"):
            limit = float(f"{np.abs(first.input_gradients).max():.2g}") or 1.0
            pictures.append((plan.saliency, signed_pixels(theme, first.input_gradients / limit, 1)))
            words += f", ±{brief(limit)}"
        above = QRectF(plan.saliency.left(), plan.saliency.top() - theme.px(17), plan.size.width(), theme.px(17))
        write(painter, above, words, theme.muted, LEFT)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for box, pixels in pictures:
            painter.drawImage(box, as_image(pixels.reshape(DIGIT_SIDE, DIGIT_SIDE)[::-1]))
            plate(painter, box, 0, None, theme.faint)

    def _paint_headings(self, painter: QPainter) -> None:
        plan, theme, description = self.plan, self.plan.theme, self.plan.description
        painter.setFont(theme.font(0.92))
        advance = painter.fontMetrics().horizontalAdvance
        for column, name in enumerate(("input", *description.activations, description.output)):
            (left, right), width = plan.spans[column], description.shape.widths[column]
            box, room = QRectF(left, 0, right - left, theme.px(HEADER)), right - left + plan.gap - 4
            z, a = ("net", "out") if plan.is_mazur else ("z", "y" if column == len(plan.spans) - 1 else "a")
            texts = ([f"{z} → {label(name)} → {a}"] if column > 0 and plan.style.halves == 2 else []) + [label(name)]
            if plan.has_image and column == 0:
                texts = [f"{width} pixels, {len(plan.columns[0])} drawn", f"{width} pixels"]
                room = box.width() + theme.px(6)
            write(painter, box, next((text for text in texts if advance(text) <= room), ""), theme.muted)
            if plan.is_elided[column] and not (plan.has_image and column == 0):
                box.moveBottom(plan.size.height())
                shown = len(plan.columns[column])
                text = f"{shown} of {width:,}"
                write(painter, box, text if advance(text) <= room else f"+{width - shown}", theme.muted)

    def _paint_names(self, painter: QPainter) -> None:
        plan, theme, sample = self.plan, self.plan.theme, self.story.journey.sample
        painter.setFont(plan.font)
        for unit, name in () if plan.has_image else zip(plan.columns[0], plan.input_names, strict=True):
            box = plan.boxes[Neuron(-1, unit)]
            write(painter, QRectF(0, box.top(), box.left() - theme.px(5), box.height()), name, theme.ink, RIGHT, True)
        painter.setFont(theme.font(min(plan.style.size, 1.1)))
        line = painter.fontMetrics().height()
        for unit, name in zip(plan.columns[-1], plan.output_names, strict=True):
            box = plan.boxes[Neuron(len(sample.layers) - 1, unit)]
            value = float(sample.target[unit])
            target = f"t = {value:.0f}" if value in (0, 1) else f"t = {squeezed(value, 2)}"
            lines: list[tuple[str, QColor | str]] = [(name, theme.ink), (target, theme.muted)]
            if plan.style.rows == 1 and len(plan.columns[-1]) > 3:
                is_truth = bool(plan.description.data.classes) and value == 1
                lines = (
                    [(name, theme.surface if is_truth else theme.muted)] if plan.description.data.classes else lines[1:]
                )
                if is_truth:
                    mark = QRectF(box.right() + theme.px(3), box.top(), plan.target_room + theme.px(6), box.height())
                    plate(painter, mark, theme.px(4), theme.ink)
            top = box.center().y() - line * len(lines) / 2
            for row, (text, colour) in enumerate(lines):
                room = QRectF(box.right() + theme.px(6), top + row * line, plan.target_room, line)
                write(painter, room, text, colour, LEFT, cut=True)
