"""The window's tabs, and the arrangements of views inside each."""

from collections.abc import Callable
from dataclasses import dataclass

from nnviz.messages.description import Description, Need
from nnviz.spec.names import MAX_NEWTON_PARAMETERS
from nnviz.spec.scene import Layout, ViewName
from nnviz.views.bayes.neuron import SigmoidView
from nnviz.views.confusion.matrix import ConfusionView
from nnviz.views.images.digit import DIGIT_ROWS, DigitView
from nnviz.views.regression.agreement import AgreementView
from nnviz.views.regression.geography import MapView


@dataclass(frozen=True)
class Tab:
    """Every tab is always there, in the same place."""

    title: str
    tip: str
    requirement: str = ""  # its tooltip, when nothing inside it suits the model


@dataclass(frozen=True)
class Arrangement:
    """A set of views that belong together."""

    title: str
    group: Tab
    tip: str
    rows: tuple[tuple[ViewName, ...], ...]
    applies: Callable[[Description], bool] = lambda description: True
    in_columns: bool = False
    needs: tuple[Need, ...] = ("dense layers",)
    label: str = ""  # its name inside the tab, if that is not its title
    requirement: str = ""  # if given, it is disabled with this tooltip where it does not suit, rather than hidden

    def suits(self, description: Description) -> bool:
        return description.has(*self.needs) and self.applies(description)


_NEEDS_DENSE_LAYERS = "Needs a network of dense layers. In the panel, set Model to Network."
TABS = (
    TRAINING := Tab("Training", "The model as it learns"),
    BACKPROP := Tab("Backprop", "How the gradient is computed, and whether it reaches each layer", _NEEDS_DENSE_LAYERS),
    LAYERS := Tab("Layers", "What the layers have learned", _NEEDS_DENSE_LAYERS),
    ERRORS := Tab(
        "Errors",
        "Where the predictions are wrong, and by how much",
        "Needs data with classes, or a regression by a network of dense layers.",
    ),
    LANDSCAPE := Tab("Landscape", "The loss as a surface, and how optimisers descend it"),
    RACES := Tab("Race", "Train with several settings side by side"),
    BAYES := Tab(
        "Bayes",
        "The posterior over the weights, and what it predicts",
        f"Needs a network of dense layers, or radial bases, with at most {MAX_NEWTON_PARAMETERS} parameters.",
    ),
)

RACE = Arrangement(
    "Race", RACES, RACES.tip, (("race", "results"), ("loss", "weights")), in_columns=True, needs=("data",)
)
LAB = Arrangement(
    "Optimiser lab",
    LANDSCAPE,
    "Watch optimisers descend a simple surface. Your model is kept until you come back.",
    (("landscape",), ("results", "loss")),
    in_columns=True,
    needs=("surface",),
)
ARRANGEMENTS = (
    Arrangement(
        "Training", TRAINING, "The network, its boundary, its weights and its loss", Layout().rows, label="Network"
    ),
    Arrangement(
        "Module",
        TRAINING,
        "Your module's boundary, its weights and its loss",
        (("boundary",), ("weights", "loss")),
        in_columns=True,
        needs=("module",),
    ),
    Arrangement(
        "Bases",
        TRAINING,
        "Radial bases on the plane, and how much data they need",
        (("boundary",), ("data_needed", "results")),
        in_columns=True,
        needs=("radial bases",),
    ),
    Arrangement(
        "Digits",
        TRAINING,
        "A digit on its way through the network, and a pad to draw your own",
        DIGIT_ROWS,
        DigitView.applies,
    ),
    Arrangement(
        "Backprop",
        BACKPROP,
        "Every number of the next update, in slow motion",
        (("backprop", "boundary"), ("close_up",)),
        label="One step",
    ),
    Arrangement(
        "Health", BACKPROP, "Whether gradients reach every layer", (("gradient_sizes", "loss"), ("activations",))
    ),
    Arrangement(
        "Hidden space",
        LAYERS,
        "The data and its grid, as each layer bends them",
        (("boundary", "hidden"),),
        lambda description: not DigitView.applies(description),
    ),
    Arrangement(
        "Neuron",
        LAYERS,
        "A single neuron's sigmoid surface",
        (("sigmoid", "boundary"), ("weights", "loss")),
        SigmoidView.applies,
        requirement="Needs a single sigmoid neuron: two classes, two inputs or more, and no hidden layers.",
    ),
    Arrangement(
        "Means",
        LAYERS,
        "The last layer's weights beside the class means of what it sees",
        (("means",), ("boundary", "features")),
        lambda description: len(description.data.classes) > 2,
        in_columns=True,
        requirement="Needs data with three classes or more.",
    ),
    Arrangement(
        "Mistakes",
        ERRORS,
        "The confusion matrix, and the rows behind each of its cells",
        (("boundary", "coefficients"), ("confusion", "mistakes")),
        lambda description: ConfusionView.applies(description) and not DigitView.applies(description),
        in_columns=True,
        needs=("data",),
    ),
    Arrangement(
        "Confusion",
        ERRORS,
        "Which digits are taken for which, and how a layer sorts them",
        (("confusion", "hidden"), ("mistakes", "loss")),
        DigitView.applies,
    ),
    Arrangement(
        "Fit",
        ERRORS,
        "Residuals, errors and coefficients, beside those of least squares",
        (("boundary", "coefficients"), ("agreement", "loss")),
        lambda description: AgreementView.applies(description) and not MapView.applies(description),
        in_columns=True,
    ),
    Arrangement(
        "Map",
        ERRORS,
        "Predictions and errors on the map, beside those of least squares",
        (("map", "agreement"), ("coefficients", "loss")),
        MapView.applies,
    ),
    Arrangement(
        "Landscape",
        LANDSCAPE,
        "Your model's loss over a plane of its weights",
        (("landscape",), ("boundary", "loss")),
        in_columns=True,
        needs=("data",),
        label="Your model",
    ),
    LAB,
    RACE,
    Arrangement(
        "Bayes",
        BAYES,
        BAYES.tip,
        (("predictions",), ("posterior", "samples", "weights")),
        lambda description: description.parameters.size <= MAX_NEWTON_PARAMETERS,
        needs=("posterior",),
    ),
)
BY_TITLE = {arrangement.title: arrangement for arrangement in ARRANGEMENTS}
