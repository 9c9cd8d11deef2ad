"""Turns what the pointer and keys do to the animation into intents."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from nnviz.messages.backprop_formulas import Part
from nnviz.views.backprop.animation.canvas import AnimationCanvas
from nnviz.views.backprop.animation.edits import Edits
from nnviz.views.intents import Intent
from nnviz.views.widgets.number_editor import Editable, NumberEditor
from nnviz.views.widgets.wheel import Notches

_STARTS_A_NUMBER = frozenset("0123456789-.,")


class AnimationInteraction(QObject):
    picked = Signal(object)  # a Part or None
    pointed = Signal()
    scrolled = Signal(int, int)  # a column, and by how many units

    def __init__(self, canvas: AnimationCanvas, intend: Callable[[Intent], None]) -> None:
        super().__init__(canvas)
        self._canvas, self._wheel = canvas, Notches()
        self.edits, self.editor = Edits(intend), NumberEditor(canvas, canvas.theme, intend)
        self.hovered: Part | None = None
        self.pointer = QPointF()
        self._clicked: tuple[Part | None, QPointF] = None, QPointF()  # typing a number changes this one
        canvas.setMouseTracking(True)
        canvas.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave and not self.editor.is_dragging:
            self._point(None)
        elif isinstance(event, QMouseEvent):
            self._on_mouse(event)
        elif isinstance(event, QWheelEvent) and (layout := self._canvas.layout_of):
            self.scrolled.emit(layout.column_at(event.position()), self._wheel.down(event))
        elif isinstance(event, QKeyEvent):
            return self._on_key(event)
        return False

    def _on_mouse(self, event: QMouseEvent) -> None:
        kind, position = event.type(), event.position()
        if kind == QEvent.Type.MouseMove and self.editor.is_held:
            self.editor.move(position)
            self.pointed.emit()
            return
        self.pointer = position
        self._point(part := self._canvas.part_at(position))
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if kind == QEvent.Type.MouseButtonRelease:
            self.editor.release()
            self.edits.finish()
        elif kind == QEvent.Type.MouseButtonDblClick and self._editable(part):
            self._clicked = part, position
            self._type()
        else:
            self._clicked = part, position
            self.editor.press(self._editable(part), position)
            self.picked.emit(part)

    def _on_key(self, event: QKeyEvent) -> bool:
        """With the pointer on a number that was clicked, digits go to it, not to the window's shortcuts."""
        is_digit = event.text() in _STARTS_A_NUMBER and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not ((is_enter or (is_digit and self.hovered == self._clicked[0])) and self._editable(self._clicked[0])):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._type()
            if is_digit:
                self.editor.field.insert(event.text())
        return True

    def _type(self) -> None:
        (part, position), layout = self._clicked, self._canvas.layout_of
        if layout and (number := self._editable(part)):
            self.editor.type_into(number, position, max(1, 0.9 * layout.style.size))
            self._point(None)

    def _editable(self, part: Part | None) -> Editable | None:
        self._canvas.prepare()
        values, layout = self._canvas.values, self._canvas.layout_of
        is_drawn = layout is not None and part is not None and layout.draws(part)
        return self.edits.editable(values, part) if values and is_drawn else None

    def _point(self, part: Part | None) -> None:
        if part != self.hovered:
            self.hovered = part
            cursor = Qt.CursorShape.SizeVerCursor if self._editable(part) else Qt.CursorShape.PointingHandCursor
            self._canvas.setCursor(cursor if part else Qt.CursorShape.ArrowCursor)
        self.pointed.emit()
