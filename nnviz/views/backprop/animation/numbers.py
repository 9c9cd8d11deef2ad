"""Paints the numbers: in the units, on the edges and in the loss."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from nnviz.messages.backprop_formulas import Notation
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import NotationName
from nnviz.views.backprop.animation.plan import Plan
from nnviz.views.backprop.animation.story import Cell, Story
from nnviz.views.backprop.animation.tags import Tags
from nnviz.views.backprop.painting import plate, squeezed, text_colour, write


class NumberPainter:
    def __init__(self, plan: Plan, tags: list[Tags | None], story: Story, notation: NotationName) -> None:
        self._plan, self._tags, self._story, self._theme = plan, tags, story, plan.theme
        self._names = Notation(notation, plan.description.shape)
        self._radius = self._theme.px(5)
        self.written: dict[tuple[float, ...], str] = {}  # each number of the last painting, by its box
        self.plates: dict[Address, QRectF] = {}

    def paint(self, painter: QPainter, place: int) -> None:
        plan, self.written = self._plan, {}
        painter.setFont(plan.font)
        for neuron, box in plan.boxes.items():
            if neuron.layer >= 0:
                self._paint_unit(painter, place, neuron, box)
            elif plan.has_image:
                plate(painter, box, 0, self._theme.forward)
            else:
                value = float(self._story.journey.sample.layers[0].inputs[neuron.unit])
                self._paint_cell(painter, box, Cell(value, "value", place == 0) if place >= 0 else None)
                plate(painter, box, self._radius, None, self._theme.muted, self._theme.scale)
        self._paint_loss(painter, place)
        self.paint_parameters(painter, place)

    def paint_parameters(self, painter: QPainter, place: int, moved: float = 1.0, with_biases: bool = True) -> None:
        plan, theme = self._plan, self._theme
        for tags in filter(None, self._tags):
            painter.setFont(tags.font)
            for address, box in tags.boxes.items():
                self._paint_tag(painter, box, tags.rows, address, *self._story.numbers(place, address, moved))
        painter.setFont(theme.font(max(0.85, 0.8 * plan.style.size)))
        for neuron in plan.boxes if with_biases else ():
            if neuron.layer < 0:
                continue
            (value, news), box = self._story.numbers(place, Address.in_layer(*neuron)), plan.bias(neuron)
            if plan.style.rows == 3:
                name = self._names.parameter(Address.in_layer(*neuron)).text if self._names.name == "mazur" else "b"
                colour = self._signed(news.value) if news and news.role == "plain" and news.value else theme.muted
                name += " =" if plan.style.halves == 2 else ""
                self._write(painter, box, f"{name} {squeezed(value, plan.style.decimals)}", colour)
            else:
                plate(painter, box, 2, self._signed(value))

    def _paint_tag(
        self, painter: QPainter, box: QRectF, rows: int, address: Address, value: float, news: Cell | None
    ) -> None:
        theme, decimals = self._theme, self._plan.style.decimals
        lines = [(squeezed(value, decimals), QColor(theme.ink))]
        if news and news.role == "gradient":
            lines = [*lines[: rows - 1], (squeezed(news.value, decimals), text_colour(theme, "gradient"))]
        elif news and rows > 1:
            lines.append((("+" if news.value > 0 else "") + squeezed(news.value, decimals), self._signed(news.value)))
        elif news and news.value:
            lines = [(lines[0][0], self._signed(news.value))]
        if rows == 3:
            lines.insert(0, (self._names.parameter(address).text, QColor(theme.muted)))
        line = box.height() / rows
        box = box.adjusted(0, line * (rows - len(lines)) / 2, 0, -line * (rows - len(lines)) / 2)
        self.plates[address] = box
        edge = theme.tint(theme.gradient if news and news.role == "gradient" else self._signed(value), 0.55)
        plate(painter, box, theme.px(4), theme.surface, edge)
        for row, (text, colour) in enumerate(lines):
            self._write(painter, QRectF(box.left(), box.top() + row * line, box.width(), line), text, colour)

    def _paint_unit(self, painter: QPainter, place: int, neuron: Neuron, box: QRectF) -> None:
        plan, theme = self._plan, self._theme
        z, a, dz, da = self._story.cells(place, neuron)
        values, gradients = ([z, a], [dz, da]) if plan.style.halves == 2 else ([a or z], [dz or da])
        plate(painter, box, self._radius, theme.surface)
        for half, (value, gradient) in enumerate(zip(values, gradients, strict=True)):
            # A value has its half to itself until its gradient arrives.
            cells = [value, gradient] if gradient and plan.style.rows > 1 else [gradient or value]
            left, tall = box.left() + half * plan.cell, box.height() / len(cells)
            for row, cell in enumerate(cells):
                self._paint_cell(painter, QRectF(left, box.top() + row * tall, plan.cell, tall), cell)
        mask = self._story.journey.sample.layers[neuron.layer].mask
        is_dropped = a is not None and mask is not None and not mask[neuron.unit]
        if is_dropped:
            veil = QColor(theme.surface)
            veil.setAlphaF(0.6)
            plate(painter, box, self._radius, veil)
        edge = theme.warning if is_dropped else theme.muted if z else theme.faint
        plate(painter, box, self._radius, None, edge, theme.scale * (1 + is_dropped))

    def _paint_cell(self, painter: QPainter, box: QRectF, cell: Cell | None) -> None:
        theme, limits, decimals = self._theme, self._story.limits, self._plan.style.decimals
        if cell is None:
            plate(painter, box, self._radius, theme.surface)
            return
        colour, limit = (theme.forward, limits.value) if cell.role == "value" else (theme.gradient, limits.gradient)
        depth = min(1, abs(cell.value) / limit) ** 0.5
        fill = theme.tint(colour, 0.06 + depth * (0.4 if decimals else 0.94))
        plate(painter, box.adjusted(1, 1, -1, -1), self._radius - 1, fill, colour if cell.is_new else None, theme.px(2))
        if decimals:
            self._write(painter, box, squeezed(cell.value, decimals), theme.ink)

    def _paint_loss(self, painter: QPainter, place: int) -> None:
        plan, theme, journey = self._plan, self._theme, self._story.journey
        is_known, decimals = self._story.has_reached(place, "loss"), max(2, plan.style.decimals)
        plate(painter, plan.loss, self._radius, theme.ink if is_known else theme.surface, theme.faint, theme.scale)
        top = plan.loss.adjusted(0, 0, 0, -plan.line * is_known)
        write(painter, top, "Loss", theme.surface if is_known else theme.muted)
        if is_known:
            self._write(painter, top.translated(0, plan.line), squeezed(journey.sample.loss, decimals), theme.surface)
        if self._story.has_reached(place, "update"):
            write(painter, top.translated(0, 2.1 * plan.line), "then", theme.muted)
            self._write(painter, top.translated(0, 3.1 * plan.line), squeezed(journey.loss_after, decimals), theme.ink)

    def _signed(self, value: float) -> QColor:
        return QColor(self._theme.positive if value > 0 else self._theme.negative if value < 0 else self._theme.faint)

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: QColor | str) -> None:
        self.written[box.x(), box.y(), box.width(), box.height()] = text
        write(painter, box, text, colour)
