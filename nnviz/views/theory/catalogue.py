"""This package's views, additions to other views, and tabs."""

from nnviz.spec.names import MAX_NEWTON_PARAMETERS, ON_DATA
from nnviz.spec.scene import ViewName
from nnviz.views.theory.bases import BasesOverlay
from nnviz.views.theory.data_needed import DataNeededView
from nnviz.views.theory.features import FeaturesView
from nnviz.views.theory.means import MeansView
from nnviz.views.theory.neuron import NeuronLines, SigmoidView
from nnviz.views.theory.posterior import PosteriorView
from nnviz.views.theory.predictions import PredictionsView
from nnviz.views.theory.regions import RegionsOverlay
from nnviz.views.theory.samples import SamplesView
from nnviz.views.view import Addon, Arrangement, View

VIEWS: tuple[type[View], ...] = (
    PredictionsView, PosteriorView, SamplesView, SigmoidView, MeansView, FeaturesView, DataNeededView,
)  # fmt: skip
ADDONS: tuple[tuple[ViewName, type[Addon]], ...] = (
    ("boundary", RegionsOverlay), ("boundary", NeuronLines), ("boundary", BasesOverlay),
)  # fmt: skip
BASES = Arrangement(
    "Bases",
    "Radial bases on the plane, and how much data they need",
    (("boundary",), ("data_needed", "results")),
    in_columns=True,
    kinds=("radial",),
)
ARRANGEMENTS = (
    Arrangement(
        "Neuron",
        "A single neuron's sigmoid surface",
        (("sigmoid", "boundary"), ("weights", "loss")),
        SigmoidView.applies,
    ),
    Arrangement(
        "Means",
        "The last layer's weights beside the class means of what it sees",
        (("means",), ("boundary", "features")),
        lambda description: len(description.data.classes) > 2,
        in_columns=True,
    ),
    Arrangement(
        "Bayes",
        "The posterior over the weights, and what it predicts",
        (("predictions",), ("posterior", "samples", "weights")),
        lambda description: description.shape.size <= MAX_NEWTON_PARAMETERS,
        kinds=ON_DATA,
    ),
)
