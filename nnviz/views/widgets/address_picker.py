"""Chooses any one parameter of a model, however many there are."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QMenu, QPushButton, QSpinBox, QWidget, QWidgetAction

from nnviz.messages.parameters import DenseShape, ParameterTable
from nnviz.spec.address import Address
from nnviz.views.intents import Show
from nnviz.views.view import View
from nnviz.views.widgets.labels import describe


def _spin_box(name: str, tip: str, minimum: int) -> QSpinBox:
    box = QSpinBox(minimum=minimum)
    box.setKeyboardTracking(False)
    describe(box, name, tip)
    box.setMinimumWidth(7 * box.fontMetrics().horizontalAdvance("00"))
    return box


def _show(box: QSpinBox, value: int, most: int) -> None:
    with QSignalBlocker(box):
        box.setMaximum(most)
        box.setValue(value)


class AddressPicker(QPushButton):
    """By layer, unit and input for dense layers, and by array and index for any other model."""

    chosen = Signal(object)

    def __init__(self, text: str, tip: str) -> None:
        super().__init__(text)
        describe(self, text, tip)
        self._table: ParameterTable = DenseShape.with_widths((1, 1))
        form = QWidget()
        self._rows = QFormLayout(form)
        self.layer, self.unit, self.input = (
            self._add(name, f"{name}, counting from 1", least)
            for name, least in (("Layer", 1), ("Unit", 1), ("Input", 0))
        )
        self.input.setSpecialValueText("bias")
        self.array = QComboBox()
        describe(self.array, "Array", "One of the model's named arrays")
        self.array.activated.connect(self._announce)
        self._rows.addRow("Array", self.array)
        self.indices: list[QSpinBox] = []
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(form)
        menu.addAction(holder)
        self.setMenu(menu)

    def show_address(self, table: ParameterTable, address: Address) -> None:
        self._table, visible = table, list[QWidget]()
        if isinstance(table, DenseShape):
            layer, unit, source = address.place
            _show(self.layer, layer + 1, table.layers)
            _show(self.unit, unit + 1, table.widths[layer + 1])
            _show(self.input, 0 if source is None else source + 1, table.widths[layer])
            visible += self.layer, self.unit, self.input
        else:
            self.array.clear()
            self.array.addItems([array.name for array in table.arrays])
            self.array.setCurrentText(address.name)
            for axis in range(len(self.indices), len(address.index)):
                self.indices.append(self._add(f"Index {axis}", f"The position along axis {axis}, counting from 0", 0))
            for box, position, length in zip(self.indices, address.index, table[address.name].shape, strict=False):
                _show(box, position, length - 1)
            visible += self.array, *self.indices[: len(address.index)]
        for editor in (self.layer, self.unit, self.input, self.array, *self.indices):
            self._rows.setRowVisible(editor, editor in visible)

    def _add(self, name: str, tip: str, minimum: int) -> QSpinBox:
        box = _spin_box(name, tip, minimum)
        box.valueChanged.connect(self._announce)
        self._rows.addRow(name, box)
        return box

    def _announce(self) -> None:
        if isinstance(self._table, DenseShape):
            layer = self.layer.value() - 1
            inputs, units = self._table.widths[layer : layer + 2]
            source = min(self.input.value(), inputs) - 1
            self.chosen.emit(Address.in_layer(layer, min(self.unit.value(), units) - 1, None if source < 0 else source))
            return
        array = self._table[self.array.currentText()]
        wanted = chain((box.value() for box in self.indices), repeat(0))
        self.chosen.emit(Address(array.name, tuple(min(next(wanted), length - 1) for length in array.shape)))


class PairPicker(QWidget):
    """Chooses the two parameters of a plane, which every view of weight space shares."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._pair: Sequence[Address] = ()
        self.across = AddressPicker("x axis…", "Choose the parameter on the horizontal axis")
        self.up = AddressPicker("y axis…", "Choose the parameter on the vertical axis")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for axis, picker in enumerate((self.across, self.up)):
            picker.chosen.connect(partial(self._choose, axis))
            row.addWidget(picker)

    def show_pair(self, table: ParameterTable, pair: Sequence[Address]) -> None:
        self._pair = pair
        for picker, address in zip((self.across, self.up), pair, strict=False):
            picker.show_address(table, address)

    def _choose(self, axis: int, address: Address) -> None:
        if len(self._pair) == 2:
            pair = [address if i == axis else old for i, old in enumerate(self._pair)]
            self._view.intended.emit(Show("weights", self._view.scene.weights.but(plane=pair), "plane"))
