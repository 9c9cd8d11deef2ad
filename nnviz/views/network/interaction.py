"""Turns what the pointer and keys do to the drawing into intents."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from nnviz.spec.address import Address, Neuron
from nnviz.spec.changes import edit_of
from nnviz.spec.model import ModelSpec
from nnviz.spec.names import label
from nnviz.spec.scene import Selection
from nnviz.views.intents import Intent, Set, Show, changing
from nnviz.views.network.canvas import NetworkCanvas
from nnviz.views.network.geometry import Remove, Resize, Target
from nnviz.views.network.words import cell
from nnviz.views.widgets.number_editor import Editable, NumberEditor
from nnviz.views.widgets.wheel import Notches


class NetworkInteraction(QObject):
    pointed = Signal()
    scrolled = Signal(int, int)  # a column, and by how many units

    def __init__(self, canvas: NetworkCanvas, intend: Callable[[Intent], None]) -> None:
        super().__init__(canvas)
        self._canvas, self._intend = canvas, intend
        self.pointer: QPointF | None = None
        self._pressed: tuple[Target | None] | None = None
        self._wheel = Notches()
        self.editor = NumberEditor(canvas, canvas.theme, intend)
        canvas.setMouseTracking(True)
        canvas.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave and not self.editor.is_dragging:
            self._point(None)
        elif isinstance(event, QMouseEvent) and self._canvas.layout_of:
            self._on_mouse(event)
        elif isinstance(event, QWheelEvent) and self._canvas.layout_of:
            self.scrolled.emit(self._canvas.layout_of.column_at(event.position()), self._wheel.down(event))
        elif isinstance(event, QContextMenuEvent):
            self._offer_menu(event)
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            self._on_key(event.key())
        return False

    def point_again(self) -> None:
        """The drawing has changed under the pointer."""
        if not self.editor.is_dragging:
            self._point(self.pointer)

    def resize(self, layer: int, by: int) -> None:
        hidden = self._hidden()
        if hidden[layer] + by == 0:
            self._operate(remove={"layer": layer})
        else:
            self._intend(Set({"model.hidden": [width + by * (i == layer) for i, width in enumerate(hidden)]}))

    def _hidden(self) -> list[int]:
        return list(self._canvas.parameters.description.shape.widths[1:-1]) if self._canvas.parameters else []

    def _on_mouse(self, event: QMouseEvent) -> None:
        kind, position = event.type(), event.position()
        is_left = event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove and self._pressed and self.editor.is_held:
            if self.editor.move(position):
                self._click(*self._pressed)
            return
        if not self.editor.is_dragging:
            self._point(position)
        target = self._canvas.hovered
        if is_left and kind == QEvent.Type.MouseButtonDblClick and isinstance(target, Address):
            self._type_into(target, position)
        elif is_left and kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            self._pressed = (target,)
            self.editor.press(self._editable(target) if isinstance(target, Address) else None, position)
        elif is_left and kind == QEvent.Type.MouseButtonRelease and self._pressed:
            if not self.editor.release() and target == self._pressed[0]:
                self._click(target)
            self._pressed = None

    def _on_key(self, key: int) -> None:
        selection, geometry = self._canvas.selection, self._canvas.layout_of
        if geometry is None:
            return
        if (
            key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
            and selection.neuron
            and geometry.is_hidden(selection.neuron)
        ):
            self._remove(selection.neuron)
        elif (
            key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and selection.parameter and geometry.shows(selection.parameter)
        ):
            self._type_into(selection.parameter, geometry.tile(selection.parameter.neuron).center())

    def _point(self, position: QPointF | None) -> None:
        canvas, self.pointer = self._canvas, position
        target = canvas.layout_of.target_at(position) if canvas.layout_of and position is not None else None
        if (type(target), target) != (type(canvas.hovered), canvas.hovered):
            canvas.hovered = target
            cursor = Qt.CursorShape.SizeVerCursor if isinstance(target, Address) else Qt.CursorShape.PointingHandCursor
            canvas.setCursor(Qt.CursorShape.ArrowCursor if target is None else cursor)
            canvas.update()
        self.pointed.emit()

    def _click(self, target: Target | None) -> None:
        match target:
            case Resize(layer, by):
                self.resize(layer, by)
            case Remove(neuron):
                self._remove(neuron)
            case Address():
                self._intend(Show("selection", Selection(parameter=target)))
            case _:
                self._intend(Show("selection", Selection(neuron=target)))

    def _editable(self, address: Address) -> Editable:
        canvas, parameters = self._canvas, self._canvas.parameters
        assert parameters is not None
        value = float(parameters.layers[address.layer].values[cell(parameters, address)])
        return Editable(
            value, canvas.bias_limit if address.input is None else canvas.weight_limit, partial(self._set, address)
        )

    def _is_drawn(self, target: Target) -> bool:
        """The network may have changed while its menu was open."""
        return bool(self._canvas.layout_of and self._canvas.layout_of.shows(target))

    def _type_into(self, address: Address, near: QPointF) -> None:
        if self._is_drawn(address):
            self.editor.type_into(self._editable(address), near)
            self._point(None)

    def _set(self, address: Address, value: float, gesture: object = None) -> None:
        self._intend(changing(gesture, edits=[edit_of(address, value)]))

    def _remove(self, neuron: Neuron) -> None:
        is_last_unit = self._hidden()[neuron.layer :][:1] == [1]
        self._operate(remove={"layer": neuron.layer, "unit": None if is_last_unit else neuron.unit})

    def _operate(self, **change: object) -> None:
        self._intend(changing(None, **change))

    def _offer_menu(self, event: QContextMenuEvent) -> None:
        geometry, hidden = self._canvas.layout_of, self._hidden()
        if geometry is None:
            return
        layer, target = geometry.column_at(QPointF(event.pos())) - 1, self._canvas.hovered
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(target, Address):
            menu.addAction("Type a value…", partial(self._type_into, target, QPointF(event.pos())))
            menu.addAction("Set to 0", partial(self._set, target, 0.0))
            menu.addSeparator()
        units = hidden[min(max(layer, 0), len(hidden) - 1)] if hidden else 4
        for text, place in (("Insert a layer before", layer), ("Insert a layer after", layer + 1)):
            if 0 <= place <= len(hidden):
                menu.addAction(text, partial(self._operate, insert={"layer": place, "units": units}))
        if 0 <= layer < len(hidden):
            if isinstance(target, Neuron):
                menu.addAction("Remove this unit", partial(self._remove, target))
            menu.addAction("Remove this layer", partial(self._operate, remove={"layer": layer}))
            activations = menu.addMenu("This layer's activation")
            for name in ModelSpec.choices("activation"):
                names = [name if i == layer else old for i, old in enumerate(geometry.description.activations)]
                activations.addAction(label(name), partial(self._intend, Set({"model.activation": names})))
        menu.popup(event.globalPos())
