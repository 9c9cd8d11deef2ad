"""The page with one parameter's derivation."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from nnviz.messages.backprop import Derivation, DerivationRequest
from nnviz.spec.address import Address
from nnviz.spec.ids import new_id
from nnviz.spec.scene import Scene
from nnviz.views.backprop.close_up.page import CloseUpPage
from nnviz.views.backprop.close_up.sheet import EquationSheet
from nnviz.views.view import View
from nnviz.views.widgets.address_picker import AddressPicker
from nnviz.views.widgets.buttons import text_button

_FACTOR_MS = 110
_REVEALING = new_id()  # undone as one


class ChainPage(CloseUpPage):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.sheet = EquationSheet(
            self.theme, "The chain rule", "Click a weight, or a gradient at a sum, to derive that"
        )
        self.row.addWidget(self.sheet)
        self.picker = AddressPicker("Weight…", "Choose any weight or bias by number, or click one in the network")
        self.by_hand = text_button("One by one", "Page Down reveals the next factor; Page Up hides it", checkable=True)
        self.check = text_button("Check", "Compare with torch.autograd, and with nudging the weight", checkable=True)
        self.controls = [self.picker, self.by_hand, self.check]
        self._unrolling = QTimer(self, interval=_FACTOR_MS)
        self._unrolling.timeout.connect(self._unroll)
        self._address: Address | None = None
        self.picker.chosen.connect(self.explain)
        self.sheet.followed.connect(self.explain)
        self.check.clicked.connect(self._toggle_check)
        self.by_hand.clicked.connect(self._take_by_hand)
        self.derivation = view.subscribe(self._show)

    def canvases(self) -> list[QWidget]:
        return [self.sheet]

    def show_scene(self, scene: Scene, is_open: bool) -> None:
        options, neuron = scene.backprop, scene.selection.neuron
        address = scene.selection.dense_parameter or (
            Address.in_layer(*neuron) if neuron and neuron.layer >= 0 else None
        )
        self.check.setChecked(options.check)
        self.derivation.ask(
            DerivationRequest(options.sample, address, options.notation, options.check) if is_open else None
        )
        if self.derivation.result:
            self._show(self.derivation.result)

    def reveal(self, by: int) -> bool:
        """Whether a press of the clicker was for this page."""
        if (count := self._count_by_hand()) is None:
            return False
        is_within = 0 < count + by < self.sheet.count()
        self.view.choose(_REVEALING, revealed=(self._address, count + by) if is_within else None)
        return True

    def _count_by_hand(self) -> int | None:
        revealed = self.view.scene.backprop.revealed
        return revealed[1] if revealed and self.derivation.result and revealed[0] == self._address else None

    def _toggle_check(self, is_on: bool) -> None:
        self.sheet.turn_to(0)
        self.view.choose(check=is_on, revealed=None)

    def _take_by_hand(self, is_on: bool) -> None:
        self.view.choose(revealed=(self._address, 1) if is_on and self._address else None)

    def _show(self, found: Derivation) -> None:
        is_another = self._address is not None and found.address != self._address
        self._address = found.address
        self.picker.show_address(found.description.shape, found.address)
        equations = (found.chain[0], *found.checks, *found.chain[1:], *found.update)
        self.sheet.show_equations(equations, self.view.scene.backprop.decimals)
        count = self._count_by_hand()
        self.by_hand.setChecked(count is not None)
        if count is not None:
            self._unrolling.stop()
        elif is_another:
            self.sheet.reveal(0)
            self._unrolling.start()
        if not self._unrolling.isActive():
            self.sheet.reveal(count)

    def _unroll(self) -> None:
        if self.sheet.is_ready:
            count = (self.sheet.revealed or 0) + 1
            self.sheet.reveal(count if count < self.sheet.count(self.sheet.pages[0]) else None)
            if self.sheet.revealed is None:
                self._unrolling.stop()
