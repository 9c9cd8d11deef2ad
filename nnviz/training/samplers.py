"""Markov chains whose states are draws from exp(−objective). After MacKay, chapters 30 and 41."""

import math

import torch
from torch import Tensor

from nnviz.training.step_context import Memory, Proposal, StepContext


class Langevin:
    """One leapfrog step of size ε = √(2 rate) from a random momentum p, then a Metropolis test.

    The proposal is w − rate g + ε p: a step of gradient descent, plus noise.
    """

    leaps = range(1, 2)

    def init(self, w: Tensor) -> Memory:
        return {"accepted": torch.zeros((), dtype=torch.float64)}

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        size, chance = math.sqrt(2 * rate), context.chance()
        p = torch.randn(w.shape, generator=chance, dtype=w.dtype)
        p[context.trained :] = 0
        length, test = torch.rand(2, generator=chance, dtype=torch.float64).tolist()
        start, energy = w.clone(), context.value_here() + float(p.dot(p)) / 2
        drift, noise, path = (-rate * gradient, size * p, [start]) if context.is_watched else (w, w, None)

        for _ in range(self.leaps[int(length * len(self.leaps))]):
            p.sub_(gradient, alpha=size / 2)
            w.add_(p, alpha=size)
            gradient = context.gradient_here()
            p.sub_(gradient, alpha=size / 2)
            if path is not None:
                path.append(w.clone())

        rise = context.value_here() + float(p.dot(p)) / 2 - energy
        odds = 0.0 if math.isnan(rise) else math.exp(-max(rise, 0))
        if test < odds:
            memory["accepted"] += 1
        else:
            w.copy_(start)
        if path is not None:
            context.proposal = Proposal(drift.numpy(), noise.numpy(), torch.stack(path).numpy(), odds, test < odds)
            gradient.copy_(drift / -rate if rate else gradient)  # so that a preview reports the gradient at w


class HamiltonianMonteCarlo(Langevin):
    """From a random momentum, 100 to 200 leapfrog steps of size ε = √(2 rate), then a Metropolis test."""

    leaps = range(100, 201)
