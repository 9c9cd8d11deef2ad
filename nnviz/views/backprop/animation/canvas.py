"""Plays the stages. Each is two stills, before and after, with pulses moving over them."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.images import DIGIT_SIDE
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import BackpropOptions
from nnviz.spec.scene import Selection
from nnviz.views.backprop.animation.background import Background
from nnviz.views.backprop.animation.numbers import NumberPainter
from nnviz.views.backprop.animation.plan import Plan
from nnviz.views.backprop.animation.pulses import StagePulses, draw_pulses, pulses_of, widest_pulse
from nnviz.views.backprop.animation.story import Story
from nnviz.views.backprop.animation.tags import Tags, tags_for
from nnviz.views.backprop.painting import plate
from nnviz.views.backprop.stages import AnimationStage
from nnviz.views.backprop.tween import Tween
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.wheel import Notches

# The pulses arrive at this point of a stage, and the new numbers fade in over the rest.
_ARRIVAL = 0.78


class AnimationCanvas(QWidget):
    resized = Signal()
    picked = Signal(object)  # an Address, a Neuron or None
    pointed = Signal()
    scrolled = Signal(int, int)  # a column, and by how many units

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("One update, stage by stage")
        self.setMouseTracking(True)
        self.theme, self.options, self.selection = theme, BackpropOptions(), Selection()
        self.story: Story | None = None
        self.plan: Plan | None = None
        self.tags: list[Tags | None] = []
        self.hovered: Address | Neuron | None = None
        self.pointer = QPointF()
        self.place = 0
        self.tween = Tween(self)
        self.tween.ticked.connect(self.update)
        self._is_undoing = False
        self._planned: object = None
        self._staged: object = None
        self._stills: dict[tuple[int, int], QPixmap] = {}
        self._pulses: dict[int, StagePulses | None] = {}
        self._wheel = Notches()

    def go_to(self, place: int, seconds: float) -> None:
        """Plays the stage, or plays the one after it backwards if that is where it comes from."""
        self._is_undoing, self.place = place == self.place - 1, place
        self.tween.start(seconds / (1 + self._is_undoing))
        self.update()

    def prepare(self) -> None:
        if (story := self.story) is None:
            return
        journey, options, ratio = story.journey, self.options, self.devicePixelRatioF()
        key = (self.size(), journey.sample.description, journey.columns, options.decimals, options.notation)
        if key != self._planned or self.plan is None:
            self._planned, self.hovered = key, None
            self.plan = Plan(self.theme, *key)
            self.tags = tags_for(self.plan, options.notation == "mazur")
        chosen = self.selection.dense_parameter
        if (staged := (self.plan, story, chosen, ratio)) != self._staged:
            self._staged, self._stills, self._pulses = staged, {}, {}
            self._scenery = Background(self.plan, story, chosen if chosen and self.plan.shows(chosen) else None, ratio)
            self.figures = NumberPainter(self.plan, self.tags, story, options.notation)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.prepare()
        with QPainter(self) as painter:
            if self.plan is None or self.story is None:
                painter.fillRect(self.rect(), QColor(self.theme.surface))
                return
            is_undoing = self._is_undoing and self.tween.is_running
            place = min(self.place + is_undoing, len(self.story.stages) - 1)
            self._paint_stage(painter, self.plan, self.story, place, abs(is_undoing - self.tween.phase))
            for target in (self.selection.dense_parameter, self.selection.neuron, self.hovered):
                self._mark(painter, self.plan, target)

    def _paint_stage(self, painter: QPainter, plan: Plan, story: Story, place: int, phase: float) -> None:
        if place not in self._pulses:
            self._pulses[place] = pulses_of(plan, story, place, [tags is not None for tags in self.tags])
        pulses, is_update = self._pulses[place], story.stages[place].kind == "update"
        arrival = 0.0 if pulses is None or is_update else _ARRIVAL
        faded = min(1, (phase - arrival) / (1 - _ARRIVAL))
        if faded < 1:
            draw_layer(painter, self._still(place, place - 1))
        if faded > 0:
            painter.setOpacity(faded)
            draw_layer(painter, self._still(place, place))
            painter.setOpacity(1)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        along = min(1, phase / _ARRIVAL)
        along *= along * (3 - 2 * along)
        if pulses and is_update:
            draw_pulses(painter, self.theme, pulses, widest_pulse(plan), 0, growth=along)
            self.figures.paint_parameters(painter, place, moved=along, with_biases=False)
        elif pulses and faded < 1:
            self._veil(painter, plan, story.stages[place], min(4 * phase, 1 - max(0, faded)))
            draw_pulses(painter, self.theme, pulses, widest_pulse(plan), along, growth=1 - max(0, faded))

    def _veil(self, painter: QPainter, plan: Plan, stage: AnimationStage, strength: float) -> None:
        """Pales a thicket of edges, so that the pulses on them stand out."""
        if stage.kind in ("sum", "weights", "back") and self.tags[stage.layer] is None:
            left, right = plan.spans[stage.layer][1] + 2, plan.spans[stage.layer + 1][0] - 2
            veil = self.theme.tint(self.theme.forward if stage.is_forward else self.theme.gradient, 0.07)
            veil.setAlphaF(0.62 * strength)
            painter.fillRect(QRectF(left, plan.top, right - left, plan.height), veil)

    def _still(self, lit: int, place: int) -> QPixmap:
        """The network once `place` is over, with the part for stage `lit` picked out."""
        if (lit, place) not in self._stills:
            self._stills = {key: still for key, still in self._stills.items() if key[0] == lit}
            self._stills[lit, place] = still = blank(
                self.theme, QSizeF(self.size()), self.devicePixelRatioF(), self.theme.surface
            )
            with smooth_painter(still) as painter:
                self._scenery.paint(painter, lit, place)
                self.figures.paint(painter, place)
        return self._stills[lit, place]

    def _mark(self, painter: QPainter, plan: Plan, target: Address | Neuron | None) -> None:
        box: QRectF | None = None
        if isinstance(target, Neuron):
            box = plan.boxes.get(target)
        elif target and plan.shows(target):
            if target.input is None:
                box = plan.bias(Neuron(target.layer, target.unit))
            elif tags := self.tags[target.layer]:
                box = self.figures.plates.get(target, tags.boxes[target])
            elif target is self.hovered:
                painter.setPen(self.theme.pen(self.theme.ink, 2))
                painter.drawLine(QLineF(*plan.edge(target)))
        if box is not None:
            plate(painter, box.adjusted(-1, -1, 1, 1), self.theme.px(5), None, self.theme.ink, 2 * self.theme.scale)

    def target_at(self, point: QPointF) -> Address | Neuron | None:
        if (plan := self.plan) is None:
            return None
        for picture in (plan.image, plan.saliency) if plan.has_image else ():
            if picture.adjusted(0, 0, -1, -1).contains(point):
                spot, chosen = (point - picture.topLeft()) * (DIGIT_SIDE / picture.width()), self.selection
                into = next((part for part in (chosen.parameter, chosen.neuron) if part and part.layer == 0), None)
                return Address.in_layer(
                    0, into.unit if into else plan.columns[1][0], int(spot.y()) * DIGIT_SIDE + int(spot.x())
                )
        tagged = (a for tags in self.tags if tags for a, box in tags.boxes.items() if box.contains(point))
        return next(tagged, None) or plan.target_at(point)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self._hover(self.target_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self.target_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.plan:
            self.scrolled.emit(self.plan.column_at(event.position()), self._wheel.down(event))

    def _hover(self, target: Address | Neuron | None) -> None:
        if target != self.hovered:
            self.hovered = target
            self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
            self.update()
        self.pointed.emit()
