"""The optimiser interface, and what an optimiser may ask about the objective near the current parameters."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from nnviz.messages.arrays import Floats
from nnviz.model.objective import Objective
from nnviz.model.surface import tracing
from nnviz.training.chance import StepChance
from nnviz.training.problem import Problem

Memory = dict[str, Tensor]


class Proposal(NamedTuple):
    """One proposal of a sampler."""

    drift: Floats  # the gradient term of the first leapfrog step
    noise: Floats  # the random term
    path: Floats  # [leapfrog step, parameter], from the current state to the proposal
    odds: float
    is_accepted: bool


def newton_blocks(problem: Problem) -> list[list[int]]:
    return problem.blocks() if problem.settings.training.one_basis else [list(range(problem.trained))]


class StepContext:
    def __init__(self, problem: Problem, objective: Objective) -> None:
        """`objective` must be bound to the parameter tensor that the optimiser updates."""
        self._problem, self.spec, self.trained = problem, problem.settings.training, problem.trained
        self.batch: tuple[Tensor, Tensor, Sequence[Tensor]]
        self._objective, self.step = objective, 0
        self.is_watched = False  # whether a sampler should record its proposal
        self.proposal: Proposal | None = None
        self.between_passes: Callable[[], None] = lambda: None  # may raise, to cancel a long step

    @cached_property
    def blocks(self) -> list[list[int]]:
        return newton_blocks(self._problem)

    @cached_property
    def order(self) -> list[int]:
        return [index for block in self._problem.blocks() for index in block]

    @cached_property
    def _chance(self) -> StepChance:
        return StepChance(self._problem.settings.seed)

    def chance(self) -> torch.Generator:
        return self._chance.at(self.step)

    def value_here(self) -> float:
        return float(self._objective.value(*self.batch))

    def gradient_here(self) -> Tensor:
        self.between_passes()
        return self._objective.gradient(*self.batch)

    def value(self, w: Tensor) -> float:
        self.between_passes()
        return float(self._problem.value(w, *self.batch))

    def hessian(self, w: Tensor, rows: Sequence[int]) -> Tensor:
        """The given rows of the Hessian, by autograd."""
        with tracing():
            x, target, masks = self.batch
            w = w.clone().requires_grad_()
            value = self._problem.value(w, x.clone(), target.clone(), [mask.clone() for mask in masks])
            (gradient,) = torch.autograd.grad(value, w, create_graph=True)
            picks = torch.zeros(len(rows), len(w), dtype=w.dtype)
            picks[range(len(rows)), rows] = 1
            if not gradient.requires_grad:  # the objective is linear
                return picks * 0
            (second,) = torch.autograd.grad(gradient, w, picks, is_grads_batched=True, allow_unused=True)
        return picks * 0 if second is None else second


class Method(Protocol):
    def init(self, w: Tensor) -> Memory:
        """The optimiser's initial state: tensors of zeros."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        """Updates the parameters and the memory in place."""


def context_of_all_rows(problem: Problem, parameters: Floats) -> tuple[StepContext, Tensor]:
    """A context over all training rows, and a copy of the parameters to update. For use outside training."""
    model = problem.model(parameters)
    context = StepContext(problem, problem.objective(model))
    context.batch = (*problem.rows("train"), ())
    return context, model.parameters
