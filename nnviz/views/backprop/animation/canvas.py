"""Plays the stages. Each is two stills, before and after, with its script played over them."""

from PySide6.QtCore import QLineF, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.backprop_formulas import Part
from nnviz.messages.images import DIGIT_SIDE
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import BackpropOptions
from nnviz.spec.scene import Selection
from nnviz.views.backprop.animation.background import Background
from nnviz.views.backprop.animation.calculations import ScriptWriter
from nnviz.views.backprop.animation.layout import NetworkLayout
from nnviz.views.backprop.animation.numbers import NumberPainter
from nnviz.views.backprop.animation.pulses import draw_pulses, pulses_of, widest_pulse
from nnviz.views.backprop.animation.script import Script, draw_script
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.backprop.animation.wire_labels import WireLabels, labels_for, labels_of_layer
from nnviz.views.backprop.painting import plate
from nnviz.views.backprop.stages import stage_seconds
from nnviz.views.backprop.tween import Tween
from nnviz.views.plotting.layers import SMOOTH, draw_layer
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme

_FADE = 0.1  # the last part of a stage, in which the numbers that did not travel appear


class AnimationCanvas(QWidget):
    resized = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("One update, stage by stage")
        self.setAccessibleDescription("Drag or double-click a weight, a bias, an input or a target to change it")
        self.theme, self.options, self.selection = theme, BackpropOptions(), Selection()
        self.values: StageValues | None = None
        self.layout_of: NetworkLayout | None = None
        self.labels: list[WireLabels | None] = []  # by layer
        self.script = Script()
        self.pointed: Part | None = None  # here or in a formula
        self.place = 0
        self.tween = Tween(self)
        self.tween.ticked.connect(self.update)
        self._laid_out_for: object = None
        self._painted_for: object = None
        self._script_for: object = None
        self._lit_labels: dict[tuple[Address, ...], WireLabels | None] = {}
        self._stills: dict[int, QPixmap] = {}

    def go_to(self, place: int, speed: float) -> None:
        """Plays a later stage. An earlier one is shown at rest, but for the first, which starts another update."""
        plays, self.place = place > self.place or (place == 0 and self.place > 1), place
        if plays and self.values:
            self.tween.start(stage_seconds(self.values.trace, place) / speed)
        else:
            self.tween.stop()
        self.update()

    def prepare(self) -> None:
        if (values := self.values) is None:
            return
        trace, options, ratio = values.trace, self.options, self.devicePixelRatioF()
        description, data = trace.sample.description, trace.sample.description.data
        # Not the description itself, which is new whenever an input is dragged.
        network = description.parameters, description.parameters.trained, description.activations, description.output
        names = data.features, data.targets, data.classes
        key = self.size(), network, names, trace.columns, options.decimals, options.notation
        if key != self._laid_out_for or self.layout_of is None:
            self._laid_out_for, self._lit_labels = key, {}
            self.layout_of = NetworkLayout(
                self.theme, self.size(), description, trace.columns, options.decimals, options.notation
            )
            self.labels = [labels_of_layer(self.layout_of, layer) for layer in range(len(trace.blocks))]
        layout, chosen = self.layout_of, self.selection.dense_parameter
        if (painted := (layout, values, chosen, ratio)) != self._painted_for:
            self._painted_for = painted
            self._background = Background(layout, values, chosen if chosen and layout.shows(chosen) else None, ratio)
            self.numbers = NumberPainter(layout, self.labels, values)
        self.place = place = min(self.place, len(values.stages) - 1)
        if (painted, place) != self._script_for:
            self._script_for, self._stills = (painted, place), {}
            self.script = ScriptWriter(layout, self.labels_on).write(values.stages[place], trace.equations[place])
            is_labelled = [labels is not None for labels in self.labels]
            self.pulses = pulses_of(layout, values, place, self.script.wires, is_labelled)

    def labels_on(self, wires: list[Address]) -> WireLabels | None:
        """Their layer's labels, or else labels for these wires alone."""
        if not (wires and self.layout_of):
            return None
        own = self.labels[wires[0].layer]
        if own and (own.rows >= 3 or len(own.boxes) == len(wires)):
            return own
        if (key := tuple(wires)) not in self._lit_labels:
            self._lit_labels[key] = labels_for(self.layout_of, wires)
        return self._lit_labels[key]

    def part_at(self, point: QPointF) -> Part | None:
        self.prepare()
        if (layout := self.layout_of) is None or self.values is None:
            return None
        for picture in (layout.image, layout.saliency) if layout.has_image else ():
            if picture.adjusted(0, 0, -1, -1).contains(point):
                spot = (point - picture.topLeft()) * (DIGIT_SIDE / picture.width())
                return Address.in_layer(0, self.values.trace.chosen[1], int(spot.y()) * DIGIT_SIDE + int(spot.x()))
        lit = self.labels_on(self.script.wires)
        boxes = [*((wire, lit.boxes[wire]) for wire in self.script.wires if lit), *self.numbers.label_boxes.items()]
        return next((wire for wire, box in boxes if box.contains(point)), None) or layout.part_at(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.prepare()
        with QPainter(self) as painter:
            if self.layout_of is None or self.values is None:
                painter.fillRect(self.rect(), QColor(self.theme.surface))
                return
            self._paint_stage(painter, self.layout_of, self.values, self.tween.phase)
            self._mark(painter, self.layout_of, self.selection.dense_part, self.theme.ink)
            self._mark(painter, self.layout_of, self.pointed, self.theme.test)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def _paint_stage(self, painter: QPainter, layout: NetworkLayout, values: StageValues, time: float) -> None:
        stage, script, theme = values.stages[self.place], self.script, self.theme
        faded = min(1, (time - 1) / _FADE + 1 if script.trips else 2 * time)
        if faded < 1:
            draw_layer(painter, self._still(self.place - 1))
            for box in (box for since, box in script.arrivals if since <= time):
                painter.setClipRect(box.adjusted(-2, -2, 2, 2))
                draw_layer(painter, self._still(self.place))
            painter.setClipping(False)
        if faded > 0:
            painter.setOpacity(faded)
            draw_layer(painter, self._still(self.place))
            painter.setOpacity(1)
        painter.setRenderHints(SMOOTH)
        if self.pulses and stage.kind == "update":
            draw_pulses(painter, theme, self.pulses, widest_pulse(layout), 0, growth=self.tween.eased)
        elif self.pulses and time < 0.7:
            draw_pulses(painter, theme, self.pulses, widest_pulse(layout), time / 0.7)
        draw_script(painter, theme, script, time, QColor(theme.forward if stage.is_forward else theme.gradient))

    def _still(self, place: int) -> QPixmap:
        """The network once `place` is over, with the parts of the present stage picked out."""
        if place not in self._stills:
            still = blank(self.theme, QSizeF(self.size()), self.devicePixelRatioF(), self.theme.surface)
            with smooth_painter(still) as painter:
                self._background.paint(painter, self.place, place, self.script.wires)
                lit = self.labels_on(self.script.wires)
                is_borrowed = lit is not None and lit not in self.labels
                covered = (
                    self._background.layout.addresses_by_layer[self.script.wires[0].layer]
                    if is_borrowed
                    else self.script.wires
                    if lit
                    else []
                )
                self.numbers.paint(painter, place, self.script.parts, covered)
            self._stills[place] = still
        return self._stills[place]

    def _mark(self, painter: QPainter, layout: NetworkLayout, part: Part | Neuron | None, colour: str) -> None:
        theme, width = self.theme, 2.6 * self.theme.scale
        if isinstance(part, Address) and part.input is not None and layout.shows(part):
            lit = self.labels_on(self.script.wires) if part in self.script.wires else None
            box = lit.boxes[part] if lit else self.numbers.label_boxes.get(part)
            if part is self.pointed:
                painter.save()
                if box:
                    painter.setClipRegion(QRegion(self.rect()).subtracted(QRegion(box.toRect())))
                painter.setPen(theme.pen(colour, 5))
                painter.drawLine(QLineF(*layout.edge(part)))
                painter.restore()
        else:
            box = layout.boxes.get(part) if isinstance(part, Neuron) else layout.place_of(part)
        if box:
            plate(painter, box.adjusted(-1, -1, 1, 1), theme.px(6), None, colour, width)
