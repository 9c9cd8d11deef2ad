"""The playback bar: play, step, speed and timeline."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton

from nnviz.app.number_slider import NumberSlider
from nnviz.app.timeline import Timeline
from nnviz.messages.commands import Seek, SetPace, StopAt
from nnviz.messages.frames import Frame
from nnviz.spec.fields import Slider
from nnviz.spec.refusal import Refusal
from nnviz.views.intents import Complain
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.legend import Entry, Legend
from nnviz.views.widgets.typed import Field, typed_number

_FLAT_OUT = "max"
_COUNTS = (Entry("Step", widest_value="88,888,888"), Entry("Epoch", widest_value="8,888,888"))
_ICONS = {
    "reroll": "dice-5-outline", "reset": "restore", "back": "skip-previous", "play": "play", "step": "skip-next",
    "epoch": "skip-forward",
}  # fmt: skip


class Transport(QFrame):
    intended = Signal(object)

    def __init__(self, theme: Theme, actions: Mapping[str, QAction], stop_at: StopAt) -> None:
        super().__init__()
        self.setObjectName("card")
        self._play_icons = [theme.icon(name, theme.surface) for name in ("play", "pause")]
        self._is_playing = False
        row = QHBoxLayout(self)
        row.setContentsMargins(theme.px(8), theme.px(5), theme.px(10), theme.px(5))
        row.setSpacing(theme.px(6))
        self.buttons: dict[str, QToolButton] = {}
        for name, icon in _ICONS.items():
            action = actions[name]
            tip = f"{action.toolTip()} ({action.shortcut().toString()})"
            self.buttons[name] = button = icon_button(theme, icon, tip, size=22)
            button.clicked.connect(action.trigger)
            row.addWidget(button)
        play = self.buttons["play"]
        play.setObjectName("primary")
        play.setIcon(self._play_icons[0])
        play.setIconSize(QSize(theme.px(27), theme.px(27)))
        play.setFixedWidth(theme.px(62))

        tip = f'Steps a second. "{_FLAT_OUT}" is as fast as this machine can.'
        self.speed = NumberSlider(theme, "Speed", tip, Slider(0.2, 5000, log=True, last=_FLAT_OUT), False, 52)
        self.speed.setFixedWidth(theme.px(170))
        self.timeline = Timeline(theme)
        self.stop = Field()
        describe(self.stop, "Stop at", "Pause on reaching this step")
        self.stop.setPlaceholderText("never")
        self.stop.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.stop.setFixedWidth(theme.px(68))
        self.stop.show_text(f"{stop_at.step:,}" if stop_at.step else "")
        self.readout = Legend(theme, 1.15)
        self.readout.setAccessibleName("Step and epoch")
        self.readout.show_entries(_COUNTS)
        self.readout.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.readout.setFixedWidth(self.readout.sizeHint().width())
        groups = (
            (self.speed, plain_label("steps/s", muted=True)),
            (plain_label("Stop at", muted=True), self.stop),
            (self.timeline,),
            (self.readout,),
        )
        for group in groups:
            row.addSpacing(theme.px(10))
            for part in group:
                row.addWidget(part, part is self.timeline)

        self.speed.chosen.connect(self._set_pace)
        self.speed.refused.connect(lambda reason: self.intended.emit(Complain(reason)))
        self.stop.committed.connect(self._set_stop)
        self.timeline.sought.connect(lambda step: self.intended.emit(Seek(step)))
        self.timeline.field.committed.connect(self._go_to)
        actions["go to"].triggered.connect(self.timeline.ask_for_a_step)

    def show_pace(self, pace: float) -> None:
        self.speed.show_value(_FLAT_OUT if pace == math.inf else pace)

    def show_frame(self, frame: Frame) -> None:
        if frame.playing != self._is_playing:
            self._is_playing = frame.playing
            self.buttons["play"].setIcon(self._play_icons[frame.playing])
        self.timeline.show_frame(frame)
        counts = 1 if frame.description.has("surface") else 2  # a surface has no epochs
        self.readout.show_entries(_COUNTS[:counts])
        self.readout.show_values([f"{frame.step:,}", f"{frame.epoch:,}"][:counts])

    def _go_to(self, text: str) -> None:
        if (step := self._typed_step("Go to", text)) is not None:
            self.intended.emit(Seek(step))

    def _set_pace(self, value: float | str) -> None:
        if not isinstance(value, str) and not 0.01 <= value <= 1e9:
            self.intended.emit(Complain(f'Speed: give at least 0.01 steps a second, or "{_FLAT_OUT}".'))
            return
        self.speed.show_value(value)
        self.intended.emit(SetPace(math.inf if isinstance(value, str) else value))

    def _set_stop(self, text: str) -> None:
        if (step := 0 if text.strip().lower() in ("", "never") else self._typed_step("Stop at", text)) is not None:
            self.stop.show_text(f"{step:,}" if step else "")
            self.intended.emit(StopAt(step or None))

    def _typed_step(self, name: str, text: str) -> int | None:
        try:
            if not 0 <= (step := int(typed_number(text, whole=True))) <= 10**12:
                raise Refusal("give a step from 0 to 1e12.")
        except Refusal as refusal:
            self.intended.emit(Complain(f"{name}: {refusal}"))
            return None
        return step
