"""The bar that moves a run through time."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton

from nnviz.app.number_slider import JumpSlider, NumberSlider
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
_TIMELINE_STOPS = 1000
_ICONS = {
    "reroll": "dice-5-outline", "reset": "restore", "back": "skip-previous", "play": "play", "step": "skip-next",
    "epoch": "skip-forward",
}  # fmt: skip


class Transport(QFrame):
    intended = Signal(object)

    def __init__(self, theme: Theme, actions: Mapping[str, QAction], pace: SetPace, stop_at: StopAt) -> None:
        super().__init__()
        self.setObjectName("card")
        self._play_icons = [theme.icon(name, theme.surface) for name in ("play", "pause")]
        self._is_playing, self._furthest = False, 0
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
        self.speed.show_value(_FLAT_OUT if pace.steps_per_second == math.inf else pace.steps_per_second)
        self.timeline = JumpSlider()
        describe(self.timeline, "Timeline", "Drag to go back to any step")
        self.stop = Field()
        describe(self.stop, "Stop at", "Pause on reaching this step")
        self.stop.setPlaceholderText("never")
        self.stop.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.stop.setFixedWidth(theme.px(68))
        self.stop.show_text(f"{stop_at.step:,}" if stop_at.step else "")
        self.readout = Legend(theme, 1.15)
        self.readout.setAccessibleName("Step and epoch")
        self.readout.show_entries([Entry("Step", widest_value="88,888,888"), Entry("Epoch", widest_value="8,888,888")])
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
        self.timeline.valueChanged.connect(self._seek)

    def show_frame(self, frame: Frame) -> None:
        if frame.playing != self._is_playing:
            self._is_playing = frame.playing
            self.buttons["play"].setIcon(self._play_icons[frame.playing])
        if not self.timeline.isSliderDown():
            self._furthest = frame.furthest
        position = round(_TIMELINE_STOPS * frame.step / max(1, frame.furthest))
        if position != self.timeline.value() or self.timeline.maximum() != _TIMELINE_STOPS:
            self.timeline.show_position(position, _TIMELINE_STOPS)
        self.readout.show_values([f"{frame.step:,}", f"{frame.epoch:,}"])

    def _seek(self, position: int) -> None:
        self.intended.emit(Seek(round(self._furthest * position / _TIMELINE_STOPS)))

    def _set_pace(self, value: float | str) -> None:
        if not isinstance(value, str) and not 0.01 <= value <= 1e9:
            self.intended.emit(Complain(f'Speed: give at least 0.01 steps a second, or "{_FLAT_OUT}".'))
            return
        self.speed.show_value(value)
        self.intended.emit(SetPace(math.inf if isinstance(value, str) else value))

    def _set_stop(self, text: str) -> None:
        try:
            step = 0 if text.strip().lower() in ("", "never") else int(typed_number(text, whole=True))
            if step < 0:
                raise Refusal("a step cannot be negative.")
        except Refusal as refusal:
            self.intended.emit(Complain(f"Stop at: {refusal}"))
            return
        self.stop.show_text(f"{step:,}" if step else "")
        self.intended.emit(StopAt(step or None))
