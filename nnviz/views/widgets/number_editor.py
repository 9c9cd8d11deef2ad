"""Lets a number in a drawing be dragged up and down, or typed."""

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.spec.ids import new_id
from nnviz.spec.refusal import Refusal
from nnviz.views.intents import Complain, Intent
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.typed import Field, typed_number

_DRAG_PIXELS = 90  # for a number to change by its scale


class Editable(NamedTuple):
    value: float
    scale: float
    set: Callable[[float, object], None]  # takes the new value, and the drag's id or None


class NumberEditor(QObject):
    def __init__(self, canvas: QWidget, theme: Theme, intend: Callable[[Intent], None]) -> None:
        super().__init__(canvas)
        self._canvas, self._theme, self._intend = canvas, theme, intend
        self._held: tuple[Editable, float] | None = None  # with the pointer's height when it was pressed
        self._typed_into: Editable | None = None
        self._gesture: object = None
        self.field = Field(canvas)
        describe(self.field, "Value", "Enter sets it; Esc leaves it")
        self.field.hide()
        self.field.committed.connect(self._set_typed)
        self.field.left.connect(self.field.hide)

    @property
    def is_held(self) -> bool:
        return self._held is not None

    @property
    def is_dragging(self) -> bool:
        return self._gesture is not None

    def press(self, number: Editable | None, at: QPointF) -> None:
        self._held, self._gesture = (number, at.y()) if number else None, None

    def move(self, to: QPointF) -> bool:
        """Whether this move starts a drag."""
        if self._held is None:
            return False
        number, rise = self._held[0], self._held[1] - to.y()
        starts = not self.is_dragging and abs(rise) >= QApplication.startDragDistance() / 2
        if starts:
            self._gesture = new_id()
        if self.is_dragging:
            value = number.value + number.scale * rise / self._theme.px(_DRAG_PIXELS)
            number.set(round(value, 2 - math.ceil(math.log10(number.scale / 2))), self._gesture)  # round numbers
        return starts

    def release(self) -> bool:
        """Whether it was a drag."""
        was_dragging, self._held, self._gesture = self.is_dragging, None, None
        return was_dragging

    def type_into(self, number: Editable, near: QPointF, size: float = 1.0) -> None:
        field, canvas, self._typed_into = self.field, self._canvas, number
        field.setStyleSheet(f"font-size: {self._theme.font(size).pixelSize()}px")
        field.show_text(f"{number.value:.6g}")
        field.resize(self._theme.px(96 * size**0.8), field.sizeHint().height())
        left = min(max(0, int(near.x()) - field.width() // 2), canvas.width() - field.width())
        field.move(left, min(max(0, int(near.y()) - field.height() // 2), canvas.height() - field.height()))
        field.show()
        field.setFocus()
        field.selectAll()

    def _set_typed(self, text: str) -> None:
        try:
            if self._typed_into:
                self._typed_into.set(typed_number(text), None)
        except Refusal as refusal:
            self._intend(Complain(str(refusal)))
