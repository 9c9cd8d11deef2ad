"""The network as a row of boxes: values pass along the top, and gradients come back along the bottom."""

from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent

from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import Operations
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.spec.address import Neuron
from nnviz.spec.backprop import BackpropOptions
from nnviz.views.backprop.close_up.heat_map import HeatMap
from nnviz.views.backprop.painting import LEFT, RIGHT, arrow, draw_number, plate, squeezed, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.theme import Theme

_NARROWEST = 124
_LARGEST_CELL = 26


def turns(operations: Operations) -> list[tuple[AnimationStage, AnimationStage]]:
    """The stages in which each box runs forward and backward."""
    found, last = [], len(operations.journey.sample.layers) - 1
    for box in operations.boxes:
        if box.layer is None:
            found.append(
                (
                    AnimationStage("loss"),
                    AnimationStage("slope", last) if box.gradients is None else AnimationStage("seed"),
                )
            )
        elif box.parameters:
            found.append((AnimationStage("sum", box.layer), AnimationStage("weights", box.layer)))
        else:
            found.append((AnimationStage("activation", box.layer), AnimationStage("slope", box.layer)))
    return found


class Graph(Picture):
    chosen = Signal(int)
    picked = Signal(object, object)  # a sample of the batch, and a Neuron; either may be None

    def __init__(self, theme: Theme) -> None:
        tip = (
            "Each heat map is an array, with a row for each sample: blue is positive, and orange negative. "
            "Point at a cell for its number. Click a box for its source; wheel for more."
        )
        super().__init__(theme, "Operations", tip)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.operations: Operations | None = None
        self.options = BackpropOptions()
        self.active: list[int] = []
        self.rects: dict[int, QRectF] = {}
        self._focus = 0.0  # the box that is kept in the middle, where not all fit
        self._passed: tuple[AnimationStage, ...] = ()
        self.maps: list[tuple[HeatMap, int]] = []  # each with its column of units
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self._zoom = 1.0

    def show_operations(self, operations: Operations, options: BackpropOptions) -> None:
        before, self.operations, self.options = (self.active, self.options.operation), operations, options
        self._passed = operations.journey.stages[: options.stage + 1]
        now = self._passed[-1]
        self.active = [place for place, pair in enumerate(turns(operations)) if now in pair]
        if now.kind == "back":
            self.active = [[box.layer for box in operations.boxes].index(now.layer)]
        if options.operation is not None and options.operation != before[1]:
            self._focus = options.operation
        elif self.active != before[0]:
            self._focus = self.active[0] if self.active else 0
        self.update()

    def draw(self, painter: QPainter) -> None:
        if (operations := self.operations) is None:
            return
        theme, boxes = self.theme, operations.boxes
        margin, zoom = theme.px(38), min(1.5, max(1, self.height() / theme.px(200)))
        count = max(1, min(len(boxes), int((self.width() - 2 * margin) / theme.px(_NARROWEST))))
        pitch = max((self.width() - 2 * margin) / count, theme.px(_NARROWEST))
        self._zoom = zoom = min(zoom, pitch / theme.px(_NARROWEST))
        self._focus = min(max(self._focus, (count - 1) // 2), len(boxes) - count + (count - 1) // 2)
        first, tall, gap = int(self._focus) - (count - 1) // 2, theme.px(42 * zoom), theme.px(22 * zoom)
        middle = (self.height() + theme.px(19 + 17 * zoom)) / 2  # above are the headings and the shapes
        self.rects = {
            first + i: QRectF(margin + i * pitch + gap / 2, middle - tall / 2, pitch - gap, tall) for i in range(count)
        }
        self.maps = []
        for layer, places in groupby(self.rects, lambda place: boxes[place].layer):
            self._draw_group(painter, layer, [self.rects[place] for place in places])
        for place, rect in self.rects.items():
            self._draw_box(painter, operations, place, rect)
            self._draw_joint(painter, operations, place, rect.left() - gap / 2, rect, gap)
        last = first + count - 1
        self._draw_joint(painter, operations, last + 1, self.rects[last].right() + gap / 2, self.rects[last], gap)
        painter.setFont(theme.font(0.92))
        for more, text, side in ((first, "‹ {}", LEFT), (len(boxes) - 1 - last, "{} ›", RIGHT)):
            if more:
                write(painter, QRectF(0, middle - 10, self.width(), 20), text.format(more), theme.muted, side)

    def _draw_group(self, painter: QPainter, layer: int | None, rects: list[QRectF]) -> None:
        theme = self.theme
        area = QRectF(rects[0].left() - 4, 0, rects[-1].right() - rects[0].left() + 8, theme.px(17))
        plate(painter, area, theme.px(5), theme.well)
        painter.setFont(theme.font(0.95, bold=True))
        write(painter, area, "Loss" if layer is None else f"Layer {layer + 1}", theme.muted)

    def _draw_box(self, painter: QPainter, operations: Operations, place: int, rect: QRectF) -> None:
        theme, box = self.theme, operations.boxes[place]
        hue, is_active = theme.forward if self._passed[-1].is_forward else theme.gradient, place in self.active
        edge = theme.ink if place == self.options.operation else hue if is_active else theme.faint
        fill = theme.tint(hue, 0.2 * is_active)
        plate(painter, rect, theme.px(7), fill, edge, theme.scale * (1 if edge == theme.faint else 2.4))
        name, note = box.name, box.parameters
        if box.values is not None and rect.width() > theme.px(150 * self._zoom):
            side = rect.height() - theme.px(10)
            room = QRectF(rect.right() - side - theme.px(6), rect.top() + theme.px(5), side, side)
            HeatMap.within(box.values, room, side / 2).draw(painter, theme)
            rect = rect.adjusted(0, 0, -side - theme.px(4), 0)
        if name.endswith("CrossEntropy"):
            name, note = name.removesuffix("CrossEntropy"), "CrossEntropy"
        upper = rect.adjusted(0, 2, 0, -rect.height() / 2 + 2) if note else rect
        painter.setFont(theme.font(0.97 * self._zoom, bold=True))
        write(painter, upper, name, theme.ink)
        painter.setFont(theme.font(0.92 * self._zoom, bold=not box.parameters))
        write(painter, upper.translated(0, upper.height() - 4), note, theme.muted if box.parameters else theme.ink)

    def _draw_joint(self, painter: QPainter, found: Operations, place: int, x: float, rect: QRectF, gap: float) -> None:
        """What passes between box `place` and the one before it."""
        theme, sample, stages = self.theme, found.journey.sample, turns(found)
        box = found.boxes[place] if place < len(found.boxes) else None
        values, gradients = (box.batch_inputs, box.batch_gradients) if box else (found.batch_losses, None)
        has_come = place == 0 or stages[place - 1][0] in self._passed
        has_returned = False
        if box:
            is_multiply = box.layer is not None and found.boxes[place - 1].layer != box.layer
            has_returned = (AnimationStage("back", box.layer or 0) if is_multiply else stages[place][1]) in self._passed
        shape = f"{1 if sample.place is None else sample.batch_size:,} × {values.shape[1]:,}"
        layer = found.boxes[place - 1].layer if place else -1
        column = -1 if layer is None else layer + 1
        for way, is_known, numbers in ((-1, has_come, values), (1, has_returned, gradients)):
            y, hue = rect.center().y() + way * rect.height() / 5, theme.forward if way < 0 else theme.gradient
            if box or way < 0:
                start, end = (QPointF(x + side * way * (gap / 2 - 2), y) for side in (1, -1))
                arrow(painter, start, end, hue if is_known else theme.border, 2.2 * theme.scale)
            if way < 0 or (is_known and numbers is not None):
                self._draw_array(painter, found, QPointF(x, way), rect, shape, numbers if is_known else None, column)

    def _draw_array(
        self,
        painter: QPainter,
        found: Operations,
        at: QPointF,
        rect: QRectF,
        shape: str,
        values: Floats | None,
        column: int,
    ) -> None:
        """Its shape, a heat map, and one of its numbers. `at` has its x, and −1 for over the boxes or 1 for under."""
        theme, trace, is_above = self.theme, found.journey, at.y() < 0
        painter.setFont(theme.font(self._zoom))
        line, width = painter.fontMetrics().height() + 2, min(rect.width(), theme.px(110 * self._zoom))
        top, bottom = (theme.px(19), rect.top() - 3) if is_above else (rect.bottom() + 3, self.height() - 1)
        room = QRectF(min(max(at.x() - width / 2, 1), self.width() - width - 1), top, width, bottom - top)
        heading = QRectF(room.left(), room.bottom() - line if is_above else room.top(), width, line)
        if is_above or values is None:
            write(painter, heading, shape, theme.muted)
            room.setBottom(heading.top())
        if values is None:
            return
        room.adjust(0, line if is_above else 0, 0, 0 if is_above else -line)
        room.setHeight(max(4, room.height() - 2))
        heat = HeatMap.within(values, room, theme.px(_LARGEST_CELL))
        heat.box.moveTop(room.bottom() - heat.box.height() if is_above else room.top())
        own = (trace.sample.place or 0) - found.first_row, trace.chosen[column] if column >= 0 else 0
        picked = (heat.cell_at(self._pointer) if self._pointer else None) or own
        heat.draw(painter, theme, picked)
        self.maps.append((heat, column))
        text = squeezed(float(values[picked]), min(self.options.decimals, 7))
        label = QRectF(
            0,
            heat.box.top() - line - 1 if is_above else heat.box.bottom() + 2,
            painter.fontMetrics().horizontalAdvance(text) + line / 2,
            line,
        )
        label.moveLeft(room.center().x() - label.width() / 2)
        draw_number(painter, theme, label, text, float(values[picked]), "value" if is_above else "gradient")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        for heat, column in self.maps:
            if (cell := heat.cell_at(point)) and (found := self.operations):
                sample = None if found.journey.sample.place is None else found.first_row + cell[0]
                self.picked.emit(sample, Neuron(column - 1, cell[1]) if column > 0 else None)
                return
        if (place := next((place for place, rect in self.rects.items() if rect.contains(point)), None)) is not None:
            self.chosen.emit(place)
        elif abs(point.x() - self.width() / 2) > self.width() / 2 - self.theme.px(44):
            self._scroll(3 if point.x() > self.width() / 2 else -3)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll(-(event.angleDelta().y() + event.angleDelta().x()) / 120)

    def _scroll(self, boxes: float) -> None:
        self._focus += boxes
        self.update()
