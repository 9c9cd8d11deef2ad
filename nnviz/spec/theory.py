"""The part of a Scene for the views that put theory beside practice."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from nnviz.spec.fields import Index, Number, Spec

TheoryViewName = Literal["predictions", "posterior", "samples", "sigmoid", "means", "features", "data_needed"]
ProposalStage = Literal["drift", "noise", "proposal", "verdict"]
Belief = Literal["optimum", "samples", "laplace", "exact"]
MAX_PROBES = 5


class Probe(Spec):
    name: Annotated[str, Field(min_length=1, max_length=12)]
    at: tuple[Number, Number]


class TheoryOptions(Spec):
    probes: Annotated[tuple[Probe, ...], Field(max_length=MAX_PROBES)] | None = None  # None: one near, one far
    beliefs: Annotated[tuple[Belief, ...], Field(min_length=1)] = get_args(Belief)  # the predictions shown
    laplace: bool = True  # draw its ellipses over the posterior
    sample_lines: bool = True
    stage: ProposalStage | None = None  # of the next proposal, in slow motion
    neuron_lines: bool = True
    turn: float = -25.0  # degrees
    pitch: float = 28.0
    means: Literal["raw", "regulated", "corrected"] = "regulated"
    regions: bool = False
    basis_fit: Index | None = None  # the basis whose fit to each sample is shown
