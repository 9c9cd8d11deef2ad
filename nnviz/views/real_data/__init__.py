"""The views of real data."""

from nnviz.spec.names import ON_DATA
from nnviz.spec.scene import ViewName
from nnviz.views.real_data.agreement import AgreementView
from nnviz.views.real_data.coefficients import CoefficientsView
from nnviz.views.real_data.confusion import ConfusionView
from nnviz.views.real_data.digit import DIGIT_ROWS, DigitView
from nnviz.views.real_data.digit_network import DigitNetworkView
from nnviz.views.real_data.drawing import Drawing
from nnviz.views.real_data.geography import MapView
from nnviz.views.real_data.hidden import HiddenView
from nnviz.views.real_data.mistakes import MistakesView
from nnviz.views.real_data.overlays import InputGrid, MarkedMistakes, Residuals
from nnviz.views.real_data.pad import PadView
from nnviz.views.view import Addon, Arrangement, View

VIEWS: tuple[type[View], ...] = (
    AgreementView,
    CoefficientsView,
    MapView,
    ConfusionView,
    MistakesView,
    DigitNetworkView,
    DigitView,
    PadView,
    HiddenView,
)
ADDONS: tuple[tuple[ViewName, type[Addon]], ...] = (
    ("boundary", Residuals),
    ("boundary", MarkedMistakes),
    ("boundary", InputGrid),
    ("boundary", Drawing),
)
ARRANGEMENTS: tuple[Arrangement, ...] = (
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
        kinds=ON_DATA,
    ),
    Arrangement(
        "Hidden space",
        "The data and its grid, as each layer bends them",
        (("boundary", "hidden"),),
        lambda description: not DigitView.applies(description),
    ),
)
