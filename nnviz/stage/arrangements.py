"""The arrangements of views that the window offers, a tab for each."""

from nnviz.spec.names import MAX_NEWTON_PARAMETERS
from nnviz.spec.scene import Layout
from nnviz.views import backprop
from nnviz.views.bayes.neuron import SigmoidView
from nnviz.views.confusion.matrix import ConfusionView
from nnviz.views.images.digit import DIGIT_ROWS, DigitView
from nnviz.views.regression.agreement import AgreementView
from nnviz.views.regression.geography import MapView
from nnviz.views.view import Arrangement

RACE = Arrangement(
    "Race", "Train variants side by side", (("race", "results"), ("loss", "weights")), in_columns=True, needs=("data",)
)
LAB = Arrangement(
    "Optimiser lab",
    "Watch methods find their way on a surface. Your network waits meanwhile.",
    (("landscape",), ("results", "loss")),
    in_columns=True,
    needs=("surface",),
)
ARRANGEMENTS = (
    Arrangement("Training", "The network, its boundary, its weights and its loss", Layout().rows),
    Arrangement(
        "Module",
        "Your module's boundary, its weights and its loss",
        (("boundary",), ("weights", "loss")),
        in_columns=True,
        needs=("module",),
    ),
    Arrangement(
        "Bases",
        "Radial bases on the plane, and how much data they need",
        (("boundary",), ("data_needed", "results")),
        in_columns=True,
        needs=("radial bases",),
    ),
    *backprop.ARRANGEMENTS,
    Arrangement(
        "Digits",
        "A digit on its way through the network, and a pad to draw your own",
        DIGIT_ROWS,
        DigitView.applies,
    ),
    Arrangement(
        "Confusion",
        "Which digits are taken for which, and how a layer sorts them",
        (("confusion", "hidden"), ("mistakes", "loss")),
        DigitView.applies,
    ),
    Arrangement(
        "Fit",
        "Residuals, errors and coefficients, beside those of least squares",
        (("boundary", "coefficients"), ("agreement", "loss")),
        lambda description: AgreementView.applies(description) and not MapView.applies(description),
        in_columns=True,
    ),
    Arrangement(
        "Map",
        "Predictions and errors on the map, beside those of least squares",
        (("map", "agreement"), ("coefficients", "loss")),
        MapView.applies,
    ),
    Arrangement(
        "Mistakes",
        "The confusion matrix, and the rows behind each of its cells",
        (("boundary", "coefficients"), ("confusion", "mistakes")),
        lambda description: ConfusionView.applies(description) and not DigitView.applies(description),
        in_columns=True,
        needs=("data",),
    ),
    Arrangement(
        "Hidden space",
        "The data and its grid, as each layer bends them",
        (("boundary", "hidden"),),
        lambda description: not DigitView.applies(description),
    ),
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
        lambda description: description.parameters.size <= MAX_NEWTON_PARAMETERS,
        needs=("posterior",),
    ),
    Arrangement(
        "Landscape",
        "The loss over a plane of the weights",
        (("landscape",), ("boundary", "loss")),
        in_columns=True,
        needs=("data",),
    ),
    RACE,
    LAB,
)
