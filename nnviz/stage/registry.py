"""Every view that a layout may name, and the arrangements of them that the window offers."""

from nnviz.spec.names import ON_DATA
from nnviz.spec.scene import Layout, ViewName
from nnviz.views import backprop, real_data
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.company.overlays import GhostBoundaries, OtherLosses, OtherTrails
from nnviz.views.company.race import RaceView
from nnviz.views.company.results import ResultsView
from nnviz.views.landscape.view import LandscapeView
from nnviz.views.loss import LossView
from nnviz.views.network.view import NetworkView
from nnviz.views.theory import catalogue as theory
from nnviz.views.view import Arrangement, View
from nnviz.views.weights import WeightsView

_KINDS: list[type[View]] = [
    NetworkView,
    BoundaryView,
    WeightsView,
    LossView,
    LandscapeView,
    RaceView,
    ResultsView,
    *backprop.VIEWS,
    *real_data.VIEWS,
    *theory.VIEWS,
]
VIEWS: dict[ViewName, type[View]] = {view.name: view for view in _KINDS}
ADDONS = (
    ("loss", OtherLosses),
    ("weights", OtherTrails),
    ("boundary", GhostBoundaries),
    *backprop.ADDONS,
    *real_data.ADDONS,
    *theory.ADDONS,
)
RACE = Arrangement(
    "Race", "Train variants side by side", (("race", "results"), ("loss", "weights")), in_columns=True, kinds=ON_DATA
)
LAB = Arrangement(
    "Optimiser lab",
    "Watch methods find their way on a surface. Your network waits meanwhile.",
    (("landscape",), ("results", "loss")),
    in_columns=True,
    kinds=("surface",),
)
ARRANGEMENTS = (
    Arrangement("Training", "The network, its boundary, its weights and its loss", Layout().rows),
    theory.BASES,
    *backprop.ARRANGEMENTS,
    *real_data.ARRANGEMENTS,
    *theory.ARRANGEMENTS,
    Arrangement(
        "Landscape",
        "The loss over a plane of the weights",
        (("landscape",), ("boundary", "loss")),
        in_columns=True,
        kinds=ON_DATA,
    ),
    RACE,
    LAB,
)
