"""Every view that a layout may name."""

from nnviz.spec.scene import ViewName
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.loss import LossView
from nnviz.views.network.view import NetworkView
from nnviz.views.view import View
from nnviz.views.weights import WeightsView

VIEWS: dict[ViewName, type[View]] = {
    view.name: view for view in (NetworkView, BoundaryView, WeightsView, LossView)
}
