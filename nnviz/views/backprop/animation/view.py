"""The animation's controls, and its way through the stages and on to the next step."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.backprop import SampleTrace, SampleTraceRequest
from nnviz.messages.backprop_formulas import Part, Quantity
from nnviz.messages.commands import Pause, Step
from nnviz.messages.frames import Frame
from nnviz.messages.requests import VisibleUnits
from nnviz.spec.address import Address
from nnviz.spec.scene import Scene, Selection
from nnviz.views.backprop.animation.canvas import AnimationCanvas
from nnviz.views.backprop.animation.interaction import AnimationInteraction
from nnviz.views.backprop.animation.layout import most_units
from nnviz.views.backprop.animation.strip import Strip
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.backprop.animation.words import about, legend_entries
from nnviz.views.backprop.stages import REST_SECONDS, WALKING, caption
from nnviz.views.intents import Show
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import Choice, icon_button
from nnviz.views.widgets.labels import plain_label
from nnviz.views.widgets.legend import Legend

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


class BackpropView(View):
    name, title, stretch = "backprop", "Backprop", (100, 65)
    part = "backprop"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.earlier_sample = icon_button(theme, "chevron-left", "Follow the batch’s previous sample", flat=True)
        self.later_sample = icon_button(theme, "chevron-right", "Follow the batch’s next sample", flat=True)
        self.sample = plain_label(muted=True)
        self.back = icon_button(theme, "step-backward", "One stage back (Page Up or P)")
        self.play = icon_button(theme, "play", "Play or pause the slow motion (B)")
        self.forward = icon_button(theme, "step-forward", "One stage on (Page Down or N)")
        self.play.setFixedWidth(theme.px(44))
        self.speed = Choice("Speed of the slow motion", characters=3)
        for control in (self.earlier_sample, self.sample, self.later_sample, self.back, self.play, self.forward):
            self.controls.addWidget(control)
        self.controls.addWidget(self.speed)
        self.strip, self.canvas, self.legend = Strip(theme), AnimationCanvas(theme), Legend(theme)
        self.interaction = AnimationInteraction(self.canvas, self.intended.emit)
        for part in (self.strip, self.canvas, self.legend):
            self.body.addWidget(part, part is self.canvas)

        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(lambda: self.advance(1, keep_playing=True))
        self.earlier_sample.clicked.connect(lambda: self._turn_sample(-1))
        self.later_sample.clicked.connect(lambda: self._turn_sample(1))
        self.back.clicked.connect(lambda: self.advance(-1))
        self.forward.clicked.connect(lambda: self.advance(1))
        self.play.clicked.connect(self.toggle_playing)
        self.speed.chosen.connect(lambda speed: self.choose(speed=speed))
        self.strip.chosen.connect(lambda place: self.choose(WALKING, stage=place, playing=False))
        self.canvas.tween.finished.connect(self._rest_then_go_on)
        self.canvas.resized.connect(self._ask)
        self.interaction.picked.connect(self._select)
        self.interaction.pointed.connect(self._point)
        self.interaction.scrolled.connect(self._scroll)
        self.trace = self.subscribe(self._show_trace)
        self._frame: Frame | None = None
        self._firsts: tuple[int, ...] = ()
        # While a step is on its way: the step that is being left, and the stage to take up, from the end if below 0.
        self._crossing: tuple[int, int] | None = None

    def canvases(self) -> list[QWidget]:
        return [self.canvas]

    def advance(self, by: int, keep_playing: bool = False) -> None:
        """Past the last stage, training really takes the step. Before the first, it takes it back."""
        values, frame = self.canvas.values, self._frame
        if values is None or frame is None:
            return
        if frame.playing:
            self.intended.emit(Pause())
        if self._crossing:
            self._crossing = self._crossing[0], self._crossing[1] + by
            return
        place, last = self.canvas.place + by, len(values.stages) - 1
        if (place > last and not frame.divergence) or (place < 0 < frame.step):
            self._crossing = values.trace.sample.step, min(0, place)
            self.intended.emit(Step(by))
        self.choose(WALKING, stage=max(0, min(place, last)), playing=keep_playing and not frame.divergence)

    def toggle_playing(self) -> None:
        if self.scene.backprop.playing:
            self.choose(WALKING, playing=False)
        else:
            self.advance(1, keep_playing=True)

    def show_scene(self, scene: Scene) -> None:
        before, options = self.scene.backprop, scene.backprop
        super().show_scene(scene)
        self.canvas.options, self.canvas.selection = options, scene.selection
        if options.playing != before.playing:
            self.play.setIcon(self.theme.icon("pause" if options.playing else "play"))
        self.speed.show_choices({speed: f"{speed:g}×" for speed in sorted({*_SPEEDS, options.speed})}, options.speed)
        self._show_stage()
        self._show_callout()
        self._ask()

    def show_frame(self, frame: Frame) -> None:
        has_started = frame.playing and not (self._frame and self._frame.playing)
        self._frame = frame
        self.interaction.edits.show_frame(frame)
        if has_started and self.scene.backprop.playing:
            self.choose(WALKING, playing=False)
        super().show_frame(frame)
        if frame.divergence:
            self._crossing = None

    def showEvent(self, event: QShowEvent) -> None:
        self._rest_then_go_on()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest.stop()
        self.canvas.tween.stop()

    def _ask(self) -> None:
        window = VisibleUnits(most_units(self.theme, self.canvas.height()), self._firsts)
        options = self.scene.backprop
        self.trace.ask(SampleTraceRequest(options.sample, window, self.scene.selection.dense_part, options.notation))

    def _show_trace(self, trace: SampleTrace) -> None:
        is_first, sample = self.canvas.values is None, trace.sample
        self.canvas.values = values = StageValues(trace)
        if is_first:
            self.canvas.place = min(self.scene.backprop.stage, len(values.stages) - 1)
        if self._crossing and sample.step != self._crossing[0]:
            place, self._crossing = self._crossing[1], None
            self.choose(WALKING, stage=place % len(values.stages))
            if place < 0:
                self.canvas.tween.stop()
        is_member = sample.place is not None
        self.sample.setText(
            f"Sample {(sample.place or 0) + 1} of {sample.batch_size:,}" if is_member else "Not in the batch"
        )
        for button in (self.earlier_sample, self.later_sample):
            button.setEnabled(sample.batch_size > 1 or not is_member)
        self._show_stage()
        self._show_callout()

    def _show_stage(self) -> None:
        canvas, options = self.canvas, self.scene.backprop
        if (values := canvas.values) is None:
            return
        place = min(options.stage, len(values.stages) - 1)
        if place != canvas.place:
            self._rest.stop()
            canvas.go_to(place, options.speed)
        self.strip.show_stage(values.stages, place, caption(values.trace, values.stages[place], options.notation))
        if canvas.isVisible():
            canvas.prepare()  # the legend depends on which wires have room for numbers
        self.legend.show_entries(legend_entries(self.theme, values, place, not (canvas.labels and all(canvas.labels))))
        canvas.update()
        self._rest_then_go_on()

    def _rest_then_go_on(self) -> None:
        options = self.scene.backprop
        if not options.playing:
            self._rest.stop()
        elif not (self._rest.isActive() or self.canvas.tween.is_running or self._crossing):
            self._rest.start(round(1000 * REST_SECONDS / max(options.speed, options.speed**2)))

    def _turn_sample(self, by: int) -> None:
        if trace := self.trace.result:
            place, size = trace.sample.place, trace.sample.batch_size
            self.choose("sample", sample=0 if place is None else (place + by) % size)

    def _select(self, part: Part | None) -> None:
        if isinstance(part, Quantity) and (part.layer < 0 or part.kind in ("target", "total")):
            return  # clicked in order to be edited
        selection = Selection(neuron=part.neuron) if isinstance(part, Quantity) else Selection(parameter=part)
        self.intended.emit(Show("selection", selection))
        page = self.scene.backprop.page
        if part and page in ("chain", "neuron", "batch") and not (selection.parameter and page == "batch"):
            self.choose("page", page="chain" if selection.parameter else "neuron", revealed=None)

    def _scroll(self, column: int, by: int) -> None:
        if (trace := self.trace.result) and isinstance(request := self.trace.request, SampleTraceRequest):
            columns = request.window.columns(trace.sample.description.shape)
            self._firsts = tuple(units.start + by * (i == column) for i, units in enumerate(columns))
            self._ask()

    def show_pointed(self, part: object) -> None:
        self.canvas.pointed = part if isinstance(part, Address | Quantity) else None
        self.canvas.update()

    def _point(self) -> None:
        if self.interaction.hovered != self.canvas.pointed:
            self.show_pointed(self.interaction.hovered)
            self.pointed_at.emit(self.interaction.hovered)
        self._show_callout()

    def _show_callout(self) -> None:
        canvas, part, text = self.canvas, self.interaction.hovered, ""
        if part:
            canvas.prepare()
        layout, values = canvas.layout_of, canvas.values
        if part and layout and values and layout.draws(part):
            # A number that has its name beside it needs no callout, which would cover its neighbours.
            is_wire = isinstance(part, Address) and part.input is not None
            is_written = canvas.labels[part.layer] is not None if is_wire else layout.style.has_names
            text = "" if is_written else about(self.theme, layout, values, canvas.place, part, self.scene.backprop)
        if text:
            self.callout.show_beside(canvas, self.interaction.pointer.toPoint(), text)
        else:
            self.callout.hide()
