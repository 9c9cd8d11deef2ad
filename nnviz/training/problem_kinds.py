"""Builds the right kind of Problem for the given settings."""

import numpy as np
import torch
from torch import Tensor

from nnviz.data.plane import points
from nnviz.data.source import Source
from nnviz.messages.arrays import Floats
from nnviz.messages.description import Description, Shape
from nnviz.model.interface import Model
from nnviz.model.losses import Squared
from nnviz.model.surface import Surface
from nnviz.spec.data import DataSpec
from nnviz.spec.formula import dimensions, read_formula
from nnviz.spec.names import MAX_NEWTON_PARAMETERS
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.spec.surfaces import SURFACES
from nnviz.training.problem import Problem
from nnviz.training.radial import RadialProblem
from nnviz.training.step_context import newton_blocks

# A Hessian takes a backward pass over the batch for each parameter.
_MOST_NEWTON_WORK = 2_000_000
# The backward pass needs every value from the forward pass: about 2 GB for this many units × rows.
_MOST_BATCH_VALUES = 64_000_000
# A dummy data set of one row, so that each step on a surface counts as an epoch.
_BLANK = points(DataSpec(source="points", x=((0.0,),), y=(0.5,)), 0)


class SurfaceProblem(Problem):
    def __init__(self, settings: Settings, source: Source) -> None:
        self.settings, self.source, self.dataset = settings, source, _BLANK
        formula = settings.model.surface_formula
        self._term = read_formula(formula)
        self.dtype, self.loss, self.target_scaling = torch.float64, Squared(), _BLANK.target_scaling
        self.shape = Shape((dimensions(self._term), 1), biased_layers=0)
        self.description = Description(_BLANK.summary, self.shape, (), "linear", "squared", "surface", formula)
        self.rows_per_pass = 10_000

    def model_on(self, parameters: Tensor) -> Model:
        return Surface(self._term, parameters)

    @property
    def penalised(self) -> slice:
        return slice(0)

    def first_parameters(self) -> Floats:
        model, size = self.settings.model, self.shape.size
        if model.start is not None and len(model.start) != size:
            raise Refusal(f"model.start: this surface needs {'[x]' if size == 1 else '[x, y]'}.")
        return np.array(model.start or SURFACES[model.surface].start[:size])


_KINDS: dict[str, type[Problem]] = {"mlp": Problem, "radial": RadialProblem, "surface": SurfaceProblem}


def make_problem(settings: Settings, source: Source) -> Problem:
    problem = _KINDS[settings.model.kind](settings, source)
    inputs, *units = problem.shape.widths
    of_a_row = sum(units) + (inputs * settings.model.bases if settings.model.kind == "radial" else 0)
    if problem.batch_size > (most := _MOST_BATCH_VALUES // of_a_row):
        raise Refusal(f"training.batch_size: a model this large takes at most {most:,} rows a step, to fit in memory.")
    if settings.training.method == "newton":
        moved = max(map(len, newton_blocks(problem)))
        if moved > MAX_NEWTON_PARAMETERS:
            raise Refusal(
                f"training.method: Newton inverts a matrix with a row for each parameter, so it takes at most "
                f"{MAX_NEWTON_PARAMETERS} of them. This network has {moved:,}."
            )
        if problem.batch_size > (most := _MOST_NEWTON_WORK // moved):
            raise Refusal(f"training.batch_size: on this network, Newton takes at most {most:,} rows a step.")
    return problem
