"""The base class of all that features add to the boundary view."""

from typing import ClassVar

from PySide6.QtGui import QPainter

from nnviz.spec.scene import ViewName
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.intents import Show
from nnviz.views.plotting.plot import Mapping
from nnviz.views.view import Addon


class BoundaryOverlay(Addon):
    """Overlays are painted in the order in which the registry lists them."""

    part: ClassVar[str]  # the Scene's field that holds its options, if it has any

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.view, self.plot, self.theme = view, view.plot, view.theme
        self.plot.add_overlay(self.draw, self.draw_on_top)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        """Over the points, and under the network's lines."""

    def draw_on_top(self, painter: QPainter, mapping: Mapping) -> None:
        """Over the network's lines."""

    def redraw(self, _: object = None) -> None:
        self.plot.redraw()

    def choose(self, gesture: object = None, /, **options: object) -> None:
        """Asks for some of this overlay's options to change."""
        self.view.intended.emit(Show(self.part, getattr(self.view.scene, self.part).but(**options), gesture))

    def is_beside(self, name: ViewName) -> bool:
        """Whether the layout has that view, even while the boundary fills the window."""
        layout = self.view.scene.layout
        return layout.but(enlarged=None).shows(name) if layout.enlarged else layout.shows(name)
