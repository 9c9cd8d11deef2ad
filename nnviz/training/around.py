"""What a method is, and what it may ask about the objective round the present parameters."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

import torch
from torch import Tensor

from nnviz.training.problem import Problem

Memory = dict[str, Tensor]


class Around:
    def __init__(self, problem: Problem) -> None:
        self._problem, self.spec, self.trained = problem, problem.settings.training, problem.trained
        self.batch: tuple[Tensor, Tensor, Sequence[Tensor]]

    def value(self, w: Tensor) -> float:
        return float(self._problem.value(w, *self.batch))

    def hessian(self, w: Tensor, rows: Sequence[int]) -> Tensor:
        """Some of its rows, by autograd."""
        with _tracing():
            x, target, masks = self.batch
            w = w.clone().requires_grad_()
            value = self._problem.value(w, x.clone(), target.clone(), [mask.clone() for mask in masks])
            (gradient,) = torch.autograd.grad(value, w, create_graph=True)
            picks = torch.zeros(len(rows), len(w), dtype=w.dtype)
            picks[range(len(rows)), rows] = 1
            if not gradient.requires_grad:  # the objective is a plane
                return picks * 0
            (second,) = torch.autograd.grad(gradient, w, picks, is_grads_batched=True, allow_unused=True)
        return picks * 0 if second is None else second


class Method(Protocol):
    def init(self, w: Tensor) -> Memory:
        """The tensors that the method remembers, all 0."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, around: Around) -> None:
        """Updates the parameters and the memory in place."""


@contextmanager
def _tracing() -> Iterator[None]:
    with torch.inference_mode(False), torch.enable_grad():
        yield
