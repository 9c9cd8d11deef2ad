"""Paints the numbers that stand still: in the units, on the wires, and at the targets and the loss."""

from collections.abc import Collection

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from nnviz.messages.backprop_formulas import Part, Quantity
from nnviz.spec.address import Address, Neuron
from nnviz.views.backprop.animation.layout import NetworkLayout
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.backprop.animation.wire_labels import WireLabels, row_in
from nnviz.views.backprop.painting import LEFT, draw_name, draw_number, draw_sign, plate, squeezed, write


class NumberPainter:
    def __init__(self, layout: NetworkLayout, labels: list[WireLabels | None], values: StageValues) -> None:
        self._layout, self._labels, self._values, self._theme = layout, labels, values, layout.theme
        self._radius, self._decimals = self._theme.px(5), layout.style.decimals
        self.written: dict[tuple[float, ...], str] = {}  # each number of the last painting, by its box
        self.label_boxes: dict[Address, QRectF] = {}

    def paint(self, painter: QPainter, place: int, lit: Collection[Part], covered: Collection[Address]) -> None:
        """`lit` are the parts that the stage uses. The labels of `covered` wires are left for its cards."""
        layout, self.written, self.label_boxes = self._layout, {}, {}
        for neuron, box in layout.boxes.items():
            if neuron.layer >= 0:
                self._paint_unit(painter, place, neuron, box)
                self._paint_bias(painter, place, neuron)
            elif layout.has_image:
                plate(painter, box, 0, self._theme.forward)
            else:
                plate(painter, box, self._radius, self._theme.surface)
                self._paint_cell(painter, box, place, Quantity("a", *neuron))
                plate(painter, box, self._radius, None, self._theme.muted, self._theme.scale)
        for unit, name in zip(layout.columns[-1], layout.output_names, strict=True):
            self._paint_target(painter, unit, name)
        self._paint_loss(painter, place)
        for labels in filter(None, self._labels):
            is_dimmed = any(wire in covered for wire in labels.boxes)
            painter.setOpacity(0.35 if is_dimmed else 1)
            for wire in labels.boxes.keys() - set(covered):
                self._paint_label(painter, place, labels, wire)
            painter.setOpacity(1)
        for part in lit:
            if isinstance(part, Quantity) and part.kind in ("z", "a", "dz", "da") and (cell := layout.place_of(part)):
                plate(
                    painter, cell, self._radius, None, self._theme.ink, min(1.6 * self._theme.scale, cell.width() / 6)
                )

    def _paint_label(self, painter: QPainter, place: int, labels: WireLabels, wire: Address) -> None:
        """Its name and its weight; then also its gradient; and last old → new."""
        theme, (value, gradient, change) = self._theme, self._values.parameter(place, wire)
        numbers = [value, *([] if gradient is None else [gradient]), *([] if change is None else [value + change])]
        numbers = numbers[-labels.rows :]
        rows, room = min(labels.rows, len(numbers) + 1), labels.boxes[wire]
        x1, y1, x2, y2 = self._layout.edge(wire)
        height, on_wire = rows * labels.line + 4, y1 + (y2 - y1) * (room.center().x() - x1) / (x2 - x1)
        box = QRectF(
            room.left(), min(max(on_wire - height / 2, room.top()), room.bottom() - height), room.width(), height
        )
        if change is None:
            box.adjust(labels.margin / 2, 0, -labels.margin / 2, 0)
        self.label_boxes[wire] = box
        edge = theme.gradient if gradient is not None else self._signed(value + (change or 0))
        plate(painter, box, self._radius, theme.surface, theme.tint(edge, 0.6), theme.scale)
        line = QRectF(box.left() + 2, box.top() + 2, box.width() - 4, labels.line)
        if rows > len(numbers):
            font = QFont(labels.font)
            font.setPixelSize(min(labels.font.pixelSize(), self._layout.name_font.pixelSize()))
            draw_name(painter, line, self._layout.names.parameter(wire), font, theme.muted)
            line.translate(0, labels.line)
        painter.setFont(labels.font)
        for row, number in enumerate(numbers):
            text, is_last = squeezed(number, self._decimals), row == len(numbers) - 1
            if change is not None:
                sign, slot = row_in(box, line.top(), labels)
                write(painter, sign, "→" if is_last else "", theme.ink)
                self._write(painter, slot, text, self._changed(change) if is_last else theme.muted)
            elif gradient is not None and is_last:
                self._note(line, text)
                draw_number(painter, theme, line, text, number, "gradient")
            else:
                self._write(painter, line, text, theme.ink)
            line.translate(0, labels.line)

    def _paint_bias(self, painter: QPainter, place: int, neuron: Neuron) -> None:
        layout, theme, address = self._layout, self._theme, Address.in_layer(*neuron)
        (value, gradient, change), box = self._values.parameter(place, address), layout.bias(neuron)
        if layout.style.rows < 3:
            plate(painter, box, 2, self._signed(value))
            return
        is_trained = layout.description.shape[address.name].trainable
        texts = [squeezed(value, self._decimals)]
        if is_trained and (gradient is not None or change is not None):
            later = (
                squeezed(gradient, self._decimals)
                if gradient is not None
                else f"→ {squeezed(value + (change or 0), self._decimals)}"
            )
            texts = [*texts[: layout.style.halves - 1], later]
        font = theme.font(max(0.85, 0.86 * layout.style.size))
        name_width = (1.9 if layout.names.name == "indexed" else 1.4) * font.pixelSize()
        widths = [QFontMetricsF(font).horizontalAdvance(text) + 0.45 * font.pixelSize() for text in texts]
        if sum(widths) + name_width > 1.25 * box.width():
            name_width = 0
        shrink = min(1, box.width() / (sum(widths) + name_width))
        font.setPixelSize(int(shrink * font.pixelSize()))
        slot = QRectF(
            box.center().x() - shrink * (sum(widths) + name_width) / 2, box.top(), shrink * name_width, box.height()
        )
        if name_width:
            draw_name(painter, slot, layout.names.parameter(address), font, theme.muted)
        painter.setFont(font)
        for text, width in zip(texts, widths, strict=True):
            slot = QRectF(slot.right(), slot.top(), shrink * width, slot.height())
            if is_trained and gradient is not None and text is texts[-1]:
                self._note(slot, text)
                draw_number(painter, theme, slot, text, gradient, "gradient")
            else:
                is_new, is_old = text.startswith("→"), is_trained and change is not None
                self._write(
                    painter, slot, text, self._changed(change or 0) if is_new else theme.muted if is_old else theme.ink
                )

    def _paint_unit(self, painter: QPainter, place: int, neuron: Neuron, box: QRectF) -> None:
        layout, theme, values = self._layout, self._theme, self._values
        if not (layout.style.has_names or values.has_reached(place, "sum", neuron.layer)):
            plate(painter, box, self._radius, theme.surface, theme.faint, theme.scale)
            return
        plate(painter, box, self._radius, theme.surface)
        # Where numbers share a cell, the latest one that is known has it.
        cells: dict[tuple[float, float], tuple[QRectF, Quantity]] = {}
        for part in (Quantity("z", *neuron), Quantity("a", *neuron), Quantity("da", *neuron), Quantity("dz", *neuron)):
            cell = layout.place_of(part) or box
            if (cell.x(), cell.y()) not in cells or values.quantity(place, part) is not None:
                cells[cell.x(), cell.y()] = cell, part
        for cell, part in cells.values():
            self._paint_cell(painter, cell, place, part)
        mask = values.trace.sample.layers[neuron.layer].mask
        is_dropped = (
            values.has_reached(place, "activation", neuron.layer) and mask is not None and not mask[neuron.unit]
        )
        if is_dropped:
            veil = QColor(theme.surface)
            veil.setAlphaF(0.6)
            plate(painter, box, self._radius, veil)
        edge = (
            theme.warning
            if is_dropped
            else theme.muted
            if values.has_reached(place, "sum", neuron.layer)
            else theme.faint
        )
        plate(painter, box, self._radius, None, edge, theme.scale * (2 if is_dropped else 1))

    def _paint_cell(self, painter: QPainter, box: QRectF, place: int, part: Quantity) -> None:
        layout, theme, limits, value = (
            self._layout,
            self._theme,
            self._values.limits,
            self._values.quantity(place, part),
        )
        inner, is_gradient, colour = box.adjusted(2, 2, -2, -2), part.kind in ("dz", "da"), QColor(theme.ink)
        if value is not None and is_gradient:
            # With no room for its number, a gradient shows its size by its strength.
            painter.setOpacity(1 if self._decimals else 0.15 + 0.85 * min(1, abs(value) / limits.gradient) ** 0.5)
            colour = draw_sign(painter, theme, inner, value, "gradient")
            painter.setOpacity(1)
        elif value is not None and part.kind != "target":
            depth = min(1, abs(value) / limits.value) ** 0.5
            plate(
                painter,
                inner,
                self._radius - 1,
                theme.tint(theme.forward, 0.08 + depth * (0.26 if self._decimals else 0.92)),
            )
        is_skipped = part.kind == "da" and self._values.trace.sample.layers[part.layer].output_gradients is None
        if layout.style.has_names and not is_skipped:
            name = QRectF(box.left() + 3, box.top() + 0.13 * layout.line, box.width() - 6, layout.name_height)
            draw_name(painter, name, layout.names.of(part), layout.name_font, theme.faint if value is None else colour)
        if value is not None and self._decimals:
            painter.setFont(layout.font)
            self._write(
                painter, box.adjusted(0, 0.85 * layout.name_height, 0, 0), squeezed(value, self._decimals), colour
            )

    def _paint_target(self, painter: QPainter, unit: int, name: str) -> None:
        layout, theme, sample = self._layout, self._theme, self._values.trace.sample
        box, value, has_classes = layout.target(unit), float(sample.target[unit]), bool(sample.description.data.classes)
        if layout.style.has_names:
            plate(painter, box, self._radius, theme.well)
            self._paint_cell(painter, box, 0, Quantity("target", len(sample.layers) - 1, unit))
        painter.setFont(theme.font(min(layout.style.size, 1.1)))
        line = painter.fontMetrics().height()
        if layout.style.has_names:
            above = QRectF(box.left(), box.top() - line - 2, layout.size.width() - box.left(), line)
            write(painter, above, "" if layout.has_plain_outputs else name, theme.ink, LEFT, cut=True)
            return
        lines: list[tuple[str, QColor | str]] = [(name, theme.ink), (f"t = {squeezed(value, 2)}", theme.muted)]
        if box.height() < 2 * line and len(layout.columns[-1]) > 3:
            lines = [(name, theme.surface if value == 1 else theme.muted)] if has_classes else lines[1:]
            if has_classes and value == 1:
                plate(painter, box.adjusted(-theme.px(3), 0, theme.px(3), 0), theme.px(4), theme.ink)
        top = box.center().y() - line * len(lines) / 2
        for row, (text, colour) in enumerate(lines):
            write(painter, QRectF(box.left(), top + row * line, box.width(), line), text, colour, LEFT, cut=True)

    def _paint_loss(self, painter: QPainter, place: int) -> None:
        layout, theme, trace = self._layout, self._theme, self._values.trace
        is_known, decimals = self._values.has_reached(place, "loss"), max(2, self._decimals)
        plate(painter, layout.loss, self._radius, theme.ink if is_known else theme.surface, theme.faint, theme.scale)
        painter.setFont(layout.name_font if layout.style.has_names else layout.font)
        top = layout.loss.adjusted(0, 0, 0, -layout.line)
        name = f"Loss {layout.names.loss.text}" if layout.style.has_names else "Loss"
        write(painter, top if is_known else layout.loss, name, theme.surface if is_known else theme.muted)
        painter.setFont(layout.font)
        if is_known:
            self._write(
                painter, top.translated(0, layout.line - 2), squeezed(trace.sample.loss, decimals), theme.surface
            )
        if self._values.has_reached(place, "update"):
            write(painter, top.translated(0, 2.05 * layout.line), "↓", theme.ink)
            self._write(painter, top.translated(0, 3 * layout.line), squeezed(trace.loss_after, decimals), theme.ink)

    def _signed(self, value: float) -> QColor:
        return QColor(self._theme.positive if value > 0 else self._theme.negative if value < 0 else self._theme.faint)

    def _changed(self, change: float) -> QColor:
        return self._signed(change).darker(115) if change else QColor(self._theme.ink)

    def _note(self, box: QRectF, text: str) -> None:
        self.written[box.x(), box.y(), box.width(), box.height()] = text

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: QColor | str) -> None:
        self._note(box, text)
        write(painter, box, text, colour)
