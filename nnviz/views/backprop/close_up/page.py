"""What the pages of the close-up share."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnviz.spec.address import Address
from nnviz.spec.scene import Scene, Selection
from nnviz.views.intents import Show
from nnviz.views.view import View


class CloseUpPage(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.theme = view, view.theme
        self.controls: list[QWidget] = []  # in the card's header, while the page is open
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(self.theme.px(14))

    def show_scene(self, scene: Scene, is_open: bool) -> None:
        """A page that is not open asks for nothing."""
        raise NotImplementedError

    def canvases(self) -> list[QWidget]:
        raise NotImplementedError

    def explain(self, address: Address) -> None:
        self.view.intended.emit(Show("selection", Selection(parameter=address)))
        self.view.choose("page", page="chain", revealed=None)
