"""Chooses any one parameter of a network, however many there are."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QMenu, QPushButton, QSpinBox, QWidget, QWidgetAction

from nnviz.messages.description import Shape
from nnviz.spec.address import Address
from nnviz.views.intents import Show
from nnviz.views.view import View
from nnviz.views.widgets.labels import describe


class AddressPicker(QPushButton):
    chosen = Signal(object)

    def __init__(self, text: str, tip: str) -> None:
        super().__init__(text)
        describe(self, text, tip)
        self._shape = Shape((1, 1))
        self.layer, self.unit, self.input = QSpinBox(minimum=1), QSpinBox(minimum=1), QSpinBox(minimum=0)
        self.input.setSpecialValueText("bias")
        form = QWidget()
        rows = QFormLayout(form)
        for name, box in (("Layer", self.layer), ("Unit", self.unit), ("Input", self.input)):
            describe(box, name, f"{name}, counting from 1")
            box.setKeyboardTracking(False)
            box.setMinimumWidth(7 * self.fontMetrics().horizontalAdvance("00"))
            box.valueChanged.connect(self._announce)
            rows.addRow(name, box)
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(form)
        menu.addAction(holder)
        self.setMenu(menu)

    def show_address(self, shape: Shape, address: Address) -> None:
        self._shape = shape
        layer, unit, source = address
        limits = (shape.layers, shape.widths[layer + 1], shape.widths[layer])
        values = (layer + 1, unit + 1, 0 if source is None else source + 1)
        for box, limit, value in zip((self.layer, self.unit, self.input), limits, values, strict=True):
            box.blockSignals(True)
            box.setMaximum(limit)
            box.setValue(value)
            box.blockSignals(False)

    def _announce(self) -> None:
        layer = self.layer.value() - 1
        inputs, units = self._shape.widths[layer : layer + 2]
        source = min(self.input.value(), inputs) - 1
        self.chosen.emit(Address(layer, min(self.unit.value(), units) - 1, None if source < 0 else source))


class PairPicker(QWidget):
    """Chooses the two parameters of a plane, which every view of weight space shares."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._pair: Sequence[Address] = ()
        self.across = AddressPicker("Across…", "Choose the parameter on the horizontal axis")
        self.up = AddressPicker("Up…", "Choose the parameter on the vertical axis")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for axis, picker in enumerate((self.across, self.up)):
            picker.chosen.connect(partial(self._choose, axis))
            row.addWidget(picker)

    def show_pair(self, shape: Shape, pair: Sequence[Address]) -> None:
        self._pair = pair
        for picker, address in zip((self.across, self.up), pair, strict=False):
            picker.show_address(shape, address)

    def _choose(self, axis: int, address: Address) -> None:
        if len(self._pair) == 2:
            pair = [address if i == axis else old for i, old in enumerate(self._pair)]
            self._view.intended.emit(Show("weights", self._view.scene.weights.but(plane=pair), "plane"))
