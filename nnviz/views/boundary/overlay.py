"""What is added to the boundary's picture while another view is in sight."""

from PySide6.QtGui import QPainter

from nnviz.spec.scene import ViewName
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.intents import Show
from nnviz.views.plotting.plot import Mapping
from nnviz.views.view import Addon

_FAR = 30_000


class OnTheBoundary(Addon):
    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.view = view
        view.plot.overlays.append(self.draw)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        raise NotImplementedError

    def choose(self, gesture: object = None, /, **options: object) -> None:
        self.view.intended.emit(Show("real_data", self.view.scene.real_data.but(**options), gesture))

    def is_beside(self, name: ViewName) -> bool:
        """Also while the boundary fills the window."""
        layout = self.view.scene.layout
        return layout.but(enlarged=None).shows(name) if layout.enlarged else layout.shows(name)

    def redraw(self, _: object = None) -> None:
        self.view.plot.redraw()
