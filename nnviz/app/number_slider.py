"""A number that can be dragged or typed."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QStyle, QWidget

from nnviz.spec.fields import Slider
from nnviz.spec.ids import new_id
from nnviz.spec.refusal import Refusal
from nnviz.views.plotting.scales import round_up
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.typed import Field, typed_number

_MANTISSAS = (1, 1.5, 2, 2.5, 3, 4, 5, 7)


def stops(slider: Slider, whole: bool) -> list[float | str]:
    """The slider's positions: round values, so that a drag lands on a number that is easy to say."""
    if slider.log:
        powers = range(math.floor(math.log10(slider.low)), math.ceil(math.log10(slider.high)) + 1)
        values = [float(f"{mantissa}e{power}") for power in powers for mantissa in _MANTISSAS]
    else:
        spacing = 1 if whole else round_up((slider.high - slider.low) / 100)
        values = np.arange(slider.low, slider.high + spacing / 2, spacing).round(6).tolist()
    inside = [int(v) if whole else v for v in values if slider.low <= v <= slider.high and (not whole or v == int(v))]
    return [stop for stop in (slider.first, *inside, slider.last) if stop is not None]


class JumpSlider(QSlider):
    """Jumps to the clicked position, and leaves wheel events to its parent."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.gesture: object = None  # the id of the drag in progress

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = new_id()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = self.height() - 2
            along, span = round(event.position().x()) - handle // 2, self.width() - handle
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture = None
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_position(self, position: int, maximum: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setMaximum(maximum)
            self.setValue(position)
            self.blockSignals(False)


class NumberSlider(QWidget):
    chosen = Signal(object)
    refused = Signal(str)

    def __init__(self, theme: Theme, name: str, tip: str, slider: Slider, whole: bool, field_width: int = 68) -> None:
        super().__init__()
        self._stops, self._whole, self._name = stops(slider, whole), whole, name
        self.slider, self.field = JumpSlider(), Field()
        self.slider.setMaximum(len(self._stops) - 1)
        self.field.setFixedWidth(theme.px(field_width))
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.px(6))
        for part in (self.slider, self.field):
            describe(part, name, tip)
            row.addWidget(part)
        self.slider.valueChanged.connect(self._on_slid)
        self.field.committed.connect(self._on_typed)

    def show_value(self, value: Any) -> None:
        if value in self._stops:
            position = self._stops.index(value)
        else:
            position = int(
                np.argmin([math.inf if isinstance(stop, str) else abs(stop - value) for stop in self._stops])
            )
        self.slider.show_position(position, len(self._stops) - 1)
        self.field.show_text(str(value) if isinstance(value, str | int) else f"{value:.10g}".replace("e-0", "e-"))

    def _on_slid(self, position: int) -> None:
        self.chosen.emit(self._stops[position])

    def _on_typed(self, text: str) -> None:
        word = text.strip().lower()
        try:
            self.chosen.emit(word if word in self._stops else typed_number(text, self._whole))
        except Refusal as refusal:
            self.refused.emit(f"{self._name}: {refusal}")
