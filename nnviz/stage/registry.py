"""Every view that a layout may name, and the add-ons that features attach to other views."""

from nnviz.spec.scene import ViewName
from nnviz.views import backprop
from nnviz.views.bayes.neuron import NeuronLines, SigmoidView
from nnviz.views.bayes.posterior import PosteriorView
from nnviz.views.bayes.predictions import PredictionsView
from nnviz.views.bayes.samples import SamplesView
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.class_means.features import FeaturesView
from nnviz.views.class_means.means import MeansView
from nnviz.views.class_means.regions import RegionsOverlay
from nnviz.views.comparisons.overlays import GhostBoundaries, OtherLosses, OtherTrails
from nnviz.views.comparisons.race import RaceView
from nnviz.views.comparisons.results import ResultsView
from nnviz.views.confusion.marked_mistakes import MarkedMistakes
from nnviz.views.confusion.matrix import ConfusionView
from nnviz.views.confusion.mistakes import MistakesView
from nnviz.views.drawing.addon import Drawing
from nnviz.views.hidden_space.input_grid import InputGrid
from nnviz.views.hidden_space.view import HiddenView
from nnviz.views.images.digit import DigitView
from nnviz.views.images.digit_network import DigitNetworkView
from nnviz.views.images.pad import PadView
from nnviz.views.landscape.view import LandscapeView
from nnviz.views.loss import LossView
from nnviz.views.network.view import NetworkView
from nnviz.views.radial.bases import BasesOverlay
from nnviz.views.radial.data_needed import DataNeededView
from nnviz.views.regression.agreement import AgreementView
from nnviz.views.regression.coefficients import CoefficientsView
from nnviz.views.regression.geography import MapView
from nnviz.views.regression.residuals import Residuals
from nnviz.views.view import Addon, View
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
    AgreementView,
    CoefficientsView,
    MapView,
    ConfusionView,
    MistakesView,
    DigitNetworkView,
    DigitView,
    PadView,
    HiddenView,
    PredictionsView,
    PosteriorView,
    SamplesView,
    SigmoidView,
    MeansView,
    FeaturesView,
    DataNeededView,
]
VIEWS: dict[ViewName, type[View]] = {view.name: view for view in _KINDS}
ADDONS: tuple[tuple[ViewName, type[Addon]], ...] = (
    ("loss", OtherLosses),
    ("weights", OtherTrails),
    ("boundary", GhostBoundaries),
    *backprop.ADDONS,
    ("boundary", Residuals),
    ("boundary", MarkedMistakes),
    ("boundary", InputGrid),
    ("boundary", Drawing),
    ("boundary", RegionsOverlay),
    ("boundary", NeuronLines),
    ("boundary", BasesOverlay),
)
