"""The options of the specialist views, a class for each subject. Files group them in two tables."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from nnviz.spec.fields import Index, Number, Spec

Part = Literal["train", "test"]
Tool = Literal["move", "add", "spray", "erase"]
# Lines drawn on the pad. Coordinates run from 0 to 1, rightwards and downwards.
Handwriting = tuple[tuple[tuple[float, float], ...], ...]
ProposalStage = Literal["drift", "noise", "proposal", "verdict"]
Belief = Literal["optimum", "samples", "laplace", "exact"]
MAX_PROBES = 5


class DrawingOptions(Spec):
    tool: Tool = "move"
    brush: Index = 0  # a class, or one of a few levels of the target


class RegressionOptions(Spec):
    residuals: bool = True
    least_squares: bool = True
    agreement: Literal["predicted", "residual"] = "predicted"  # what is drawn against the actual values
    output: Index = 0  # whose coefficients are listed
    mapped: Literal["predicted", "actual"] = "predicted"


class ConfusionOptions(Spec):
    part: Part = "test"  # of the confusion matrix
    cell: tuple[Index, Index] | None = None  # the true class and the predicted one; None: every mistake


class ImageOptions(Spec):
    digit: tuple[Part, Index] = ("test", 0)
    handwriting: Handwriting = ()  # if any, it is the input in place of the digit
    learned: bool = False  # weight images show the change since the start


class HiddenSpaceOptions(Spec):
    layer: Annotated[int, Field(ge=-1)] | None = None  # -1 is the inputs; None: the last hidden layer
    before_activation: bool = False
    grid: bool = True


class DataViewOptions(HiddenSpaceOptions, ImageOptions, ConfusionOptions, RegressionOptions, DrawingOptions):
    """The table `real_data` of a lesson or a saved run."""


class Probe(Spec):
    name: Annotated[str, Field(min_length=1, max_length=12)]
    at: tuple[Number, Number]


class BayesOptions(Spec):
    probes: Annotated[tuple[Probe, ...], Field(max_length=MAX_PROBES)] | None = None  # None: one near, one far
    beliefs: Annotated[tuple[Belief, ...], Field(min_length=1)] = get_args(Belief)  # the predictions shown
    laplace: bool = True  # draw its ellipses over the posterior
    sample_lines: bool = True
    stage: ProposalStage | None = None  # of the next proposal, in slow motion
    neuron_lines: bool = True
    turn: float = -25.0  # degrees
    pitch: float = 28.0


class ClassMeansOptions(Spec):
    means: Literal["raw", "regulated", "corrected"] = "regulated"
    regions: bool = False


class RadialOptions(Spec):
    basis_fit: Index | None = None  # the basis whose fit to each sample is shown


class TheoryOptions(RadialOptions, ClassMeansOptions, BayesOptions):
    """The table `theory` of a lesson or a saved run."""
