"""File > New: asks for the size of a network to work by hand, and opens it in the Backprop tab."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from nnviz.app.session import Session
from nnviz.spec.backprop import BackpropOptions
from nnviz.spec.by_hand import network_by_hand
from nnviz.spec.names import label
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Layout, Selection
from nnviz.views.backprop import BACKPROP_ROWS
from nnviz.views.intents import Show
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.typed import typed_widths

_SIZES = ("2-2-1", "1-1-1", "2-1", "2-2-2", "2-3-1", "2-2-2-1")
_ACTIVATIONS = ("sigmoid", "relu", "tanh", "linear")
_ABOUT = "One point and round weights. Drag or double-click any number to change it."


class NewNetworkDialog(QDialog):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.setWindowTitle("New network to work by hand")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self.widths, self.activation, self.note = QComboBox(editable=True), QComboBox(), plain_label(_ABOUT, muted=True)
        self.widths.addItems(_SIZES)
        for name in _ACTIVATIONS:
            self.activation.addItem(label(name), name)
        describe(self.widths, "Size", "The number of inputs, of units in each hidden layer, and of outputs")
        describe(self.activation, "Activation", "With any but the sigmoid, the outputs are linear")
        self.note.setWordWrap(True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._open)
        self.buttons.rejected.connect(self.reject)
        rows = QFormLayout(self)
        rows.addRow("Size", self.widths)
        rows.addRow("Activation", self.activation)
        rows.addRow(self.note)
        rows.addRow(self.buttons)

    def _open(self) -> None:
        try:
            experiment = network_by_hand(typed_widths(self.widths.currentText()), self.activation.currentData())
        except Refusal as refusal:
            self.note.setText(f"Size: {refusal}")
            return
        session = self._session
        session.open(experiment)
        session.finish_edits()
        # The boundary of one point shows little, and the numbers need its room.
        layout = Layout(rows=BACKPROP_ROWS, hidden=frozenset({"boundary"}), panel=session.scene.layout.panel)
        options = BackpropOptions(decimals=3, speed=session.scene.backprop.speed)
        for part, value in (("layout", layout), ("backprop", options), ("selection", Selection())):
            session.intend(Show(part, value, "new network"))
        self.accept()
