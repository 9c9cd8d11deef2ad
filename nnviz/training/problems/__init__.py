"""Builds the right kind of Problem for the given settings."""

from nnviz.data.source import Source
from nnviz.spec.names import MAX_NEWTON_PARAMETERS, Kind
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.training.problem import Problem
from nnviz.training.problems.dense import DenseProblem
from nnviz.training.problems.module import ModuleProblem
from nnviz.training.problems.radial import RadialProblem
from nnviz.training.problems.surface import SurfaceProblem
from nnviz.training.step_context import newton_blocks

# A Hessian takes a backward pass over the batch for each parameter.
_MOST_NEWTON_WORK = 2_000_000
# The backward pass needs every value from the forward pass: about 2 GB for this many units × rows.
_MOST_BATCH_VALUES = 64_000_000
_KINDS: dict[Kind, type[Problem]] = {
    "mlp": DenseProblem,
    "radial": RadialProblem,
    "surface": SurfaceProblem,
    "module": ModuleProblem,
}


def make_problem(settings: Settings, source: Source) -> Problem:
    problem = _KINDS[settings.model.kind](settings, source)
    # A basis keeps its offset from the row along every input.
    of_a_row = problem.values_per_row + (problem.table["centres"].size if isinstance(problem, RadialProblem) else 0)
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
