"""Paints what lies behind the numbers."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPen, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.images import DIGIT_SIDE
from nnviz.spec.address import Address, Neuron
from nnviz.spec.names import label
from nnviz.views.backprop.animation.layout import HEADER, NetworkLayout
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.backprop.painting import LEFT, RIGHT, arrow, plate, write
from nnviz.views.colouring import as_image, signed_pixels
from nnviz.views.network.wires import flat_pen, wire_pen
from nnviz.views.notation import brief
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.strokes import blank, draw_segments, smooth_painter
from nnviz.views.theme import Theme

_LEVELS = 10


def widest_wire(layout: NetworkLayout) -> float:
    return float(np.clip(34 / sum(map(len, layout.edges)) ** 0.5, 2.2, 6)) * layout.theme.scale


def gradient_pen(theme: Theme, share: float, widest: float) -> QPen:
    """A negative gradient's wire is dashed."""
    pen = flat_pen(theme.tint(theme.gradient, 0.3 + 0.65 * abs(share)), max(1.3, widest * abs(share)))
    if share < 0:
        pen.setDashPattern([theme.px(9) / pen.widthF(), theme.px(5) / pen.widthF()])
    return pen


class Background:
    """The wires and the lettering. Wide lines are slow, so each layer's are painted once for each look."""

    def __init__(self, layout: NetworkLayout, values: StageValues, selected: Address | None, ratio: float) -> None:
        self.layout, self.values, self.selected, self.ratio = layout, values, selected, ratio
        self._layers: dict[object, QPixmap] = {}

    def paint(self, painter: QPainter, lit: int, place: int, wires: list[Address]) -> None:
        """The network once `place` is over. The `wires` of stage `lit` stand out; their neighbours are dim."""
        layout, values, theme = self.layout, self.values, self.layout.theme
        colour = theme.forward if values.stages[lit].is_forward else theme.gradient
        if band := self._band(lit):
            plate(painter, band, theme.px(8), theme.tint(colour, 0.07))
        for layer in range(len(layout.edges)):
            is_lit = bool(wires) and wires[0].layer == layer
            painter.setOpacity(0.16 if is_lit else 1)
            draw_layer(painter, self._layer(layer, place), self._left(layer))
        painter.setOpacity(1)
        for wire in wires:
            self._paint_lit_wire(painter, wire, values.stages[lit].kind, colour)
        if layout.has_image:
            self._paint_images(painter, place)
        draw_segments(painter, flat_pen(theme.faint, 1.4 * theme.scale), layout.loss_edges)
        self._paint_headings(painter)
        self._paint_names(painter)

    def _paint_lit_wire(self, painter: QPainter, wire: Address, kind: str, colour: str) -> None:
        """With an arrow the way that its number goes."""
        x1, y1, x2, y2 = self.layout.edge(wire)
        start, end, width = QPointF(x1, y1), QPointF(x2, y2), max(2.4 * self.layout.theme.scale, self.layout.line / 8)
        if kind == "weights":
            painter.setPen(flat_pen(colour, width))
            painter.drawLine(start, end)
        else:
            arrow(painter, *((start, end) if kind == "sum" else (end, start)), colour, width)

    def _band(self, place: int) -> QRectF | None:
        """Behind the part of the network where this stage happens."""
        (kind, layer), spans, width = self.values.stages[place], self.layout.spans, self.layout.size.width()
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
        return QRectF(left - 6, 0, right - left + 12, self.layout.size.height()) if right else None

    def _left(self, layer: int) -> int:
        return int(self.layout.spans[layer][0])

    def _layer(self, layer: int, place: int) -> QPixmap:
        layout, values, theme = self.layout, self.values, self.layout.theme
        gradients, is_moved = values.gradients(place, layer), values.has_reached(place, "update")
        key = (layer, gradients and values.has_reached(place, "batch"), is_moved)
        if key in self._layers:
            return self._layers[key]
        block, widest = values.trace.blocks[layer], widest_wire(layout)
        numbers, limit = gradients or (block.values + is_moved * block.changes, values.limits.weight)
        shares = (numbers[:, 1:].ravel() / limit).clip(-1, 1)
        levels = (
            np.sign(shares) * np.ceil(_LEVELS * np.sqrt(np.abs(shares))) if gradients else np.rint(_LEVELS * shares)
        )
        edges, lit = layout.edges[layer], self._on_a_path(layer)
        pixmap = blank(
            theme, QSizeF(layout.spans[layer + 1][0] - self._left(layer) + 8, layout.size.height()), self.ratio
        )
        with smooth_painter(pixmap) as painter:
            painter.translate(-self._left(layer), 0)
            for is_lit in (False, True):
                painter.setOpacity(1 if is_lit else 0.45)
                if is_lit and self.selected:
                    self._paint_glow(painter, layer, edges[lit], widest)
                for level in sorted(set(levels[lit == is_lit].tolist()), key=abs):
                    pen = (gradient_pen if gradients else wire_pen)(theme, level / _LEVELS, widest)
                    draw_segments(painter, pen, edges[(levels == level) & (lit == is_lit)])
        self._layers[key] = pixmap
        return pixmap

    def _on_a_path(self, layer: int) -> Array:
        """Which edges lie between the selected parameter and the loss."""
        chosen, addresses = self.selected, self.layout.addresses_by_layer[layer]
        if chosen is None or layer > chosen.layer + 1:
            return np.full(len(addresses), True)
        is_next = layer == chosen.layer + 1
        return np.array([edge == chosen or (is_next and edge.input == chosen.unit) for edge in addresses])

    def _paint_glow(self, painter: QPainter, layer: int, edges: Floats, widest: float) -> None:
        theme = self.layout.theme
        if len(edges) <= 16:
            draw_segments(painter, flat_pen(theme.tint(theme.gradient, 0.2), widest + theme.px(6)), edges)
        if self.selected and self.selected.layer == layer:
            draw_segments(painter, flat_pen(theme.ink, widest + theme.px(4)), edges)
            draw_segments(painter, flat_pen(theme.tint(theme.gradient, 0.2), widest), edges)

    def _paint_images(self, painter: QPainter, place: int) -> None:
        layout, theme, first = self.layout, self.layout.theme, self.values.trace.sample.layers[0]
        greys = np.array([theme.tint(theme.ink, level / 255).rgb() for level in range(256)], np.uint32)
        pictures = [(layout.image, greys[(255 * first.inputs).clip(0, 255).astype(int)])]
        painter.setFont(theme.font(0.92))
        plate(painter, layout.saliency, 0, None, theme.border)
        words = "∂L/∂pixel"
        if self.values.has_reached(place, "back"):
            limit = float(f"{np.abs(first.input_gradients).max():.2g}") or 1.0
            pictures.append((layout.saliency, signed_pixels(theme, first.input_gradients / limit, 1)))
            words += f", ±{brief(limit)}"
        above = QRectF(layout.saliency.left(), layout.saliency.top() - theme.px(17), layout.size.width(), theme.px(17))
        write(painter, above, words, theme.muted, LEFT)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for box, pixels in pictures:
            painter.drawImage(box, as_image(pixels.reshape(DIGIT_SIDE, DIGIT_SIDE)[::-1]))
            plate(painter, box, 0, None, theme.faint)

    def _paint_headings(self, painter: QPainter) -> None:
        layout, theme, description = self.layout, self.layout.theme, self.layout.description
        painter.setFont(theme.font(0.92))
        advance = painter.fontMetrics().horizontalAdvance
        for column, name in enumerate(("input", *description.activations, description.output)):
            (left, right), width = layout.spans[column], description.shape.widths[column]
            box, room = QRectF(left, 0, right - left, theme.px(HEADER)), right - left + layout.gap - 4
            z, a = (
                ("net", "out")
                if layout.names.name == "mazur"
                else ("z", "y" if column == len(layout.spans) - 1 else "a")
            )
            texts = ([f"{z} → {label(name)} → {a}"] if column > 0 and layout.style.halves == 2 else []) + [label(name)]
            if layout.has_image and column == 0:
                texts = [f"{width} pixels, {len(layout.columns[0])} drawn", f"{width} pixels"]
                room = box.width() + theme.px(6)
            write(painter, box, next((text for text in texts if advance(text) <= room), ""), theme.muted)
            if layout.is_elided[column] and not (layout.has_image and column == 0):
                box.moveBottom(layout.size.height())
                shown = len(layout.columns[column])
                texts = [f"{shown} of {width:,} units", f"{shown} of {width:,}"]
                write(painter, box, next((t for t in texts if advance(t) <= room), f"+{width - shown}"), theme.muted)

    def _paint_names(self, painter: QPainter) -> None:
        layout, theme = self.layout, self.layout.theme
        painter.setFont(theme.font(min(layout.style.size, 1.1)))
        for unit, name in zip(layout.columns[0], layout.input_names, strict=True) if layout.shows_input_names else ():
            box = layout.boxes[Neuron(-1, unit)]
            write(painter, QRectF(0, box.top(), box.left() - theme.px(5), box.height()), name, theme.ink, RIGHT, True)
