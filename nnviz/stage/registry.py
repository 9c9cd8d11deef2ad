"""Every view that a layout may name, and the arrangements of them that the window offers."""

from nnviz.spec.scene import Layout, ViewName
from nnviz.views import backprop, real_data
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.loss import LossView
from nnviz.views.network.view import NetworkView
from nnviz.views.view import Arrangement, View
from nnviz.views.weights import WeightsView

_KINDS: list[type[View]] = [NetworkView, BoundaryView, WeightsView, LossView, *backprop.VIEWS, *real_data.VIEWS]
VIEWS: dict[ViewName, type[View]] = {view.name: view for view in _KINDS}
ADDONS = (*backprop.ADDONS, *real_data.ADDONS)
ARRANGEMENTS = (
    Arrangement("Training", "The network, its boundary, its weights and its loss", Layout().rows),
    *backprop.ARRANGEMENTS,
    *real_data.ARRANGEMENTS,
)
