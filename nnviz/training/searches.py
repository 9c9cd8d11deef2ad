"""Optimisers that use more than the gradient: extra evaluations of the objective, or its Hessian."""

from collections.abc import Sequence

import torch
from torch import Tensor

from nnviz.training.step_context import Memory, StepContext

_HALVINGS = 30
# An eigenvalue below this fraction of the largest counts as not positive.
_FLAT = 1e-10


class _InTurn:
    """Takes parameters, or groups of them, in order."""

    def init(self, w: Tensor) -> Memory:
        return {"turn": w.new_zeros(())}

    def next_of[T](self, turns: Sequence[T], memory: Memory) -> T:
        turn = int(memory["turn"]) % len(turns)
        memory["turn"].fill_(turn + 1)
        return turns[turn]


class ProbeSearch(_InTurn):
    """Tries wᵢ + rate. If that is lower it goes there, and otherwise as far the other way."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        i, probe = self.next_of(context.order, memory), w.clone()
        probe[i] += rate
        w[i] += rate if context.value(probe) < context.value_here() else -rate


class CoordinateDescent(_InTurn):
    """Newton's step along one axis: wᵢ ← wᵢ − gᵢ / Hᵢᵢ, which on a bowl is the lowest point of that line."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        newton_step(w, gradient, [self.next_of(context.order, memory)], context)


class Newton(_InTurn):
    """w ← w − H⁻¹ g, the lowest point of the bowl that fits here. It is damped where there is no such bowl."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        newton_step(w, gradient, self.next_of(context.blocks, memory), context)


def newton_step(w: Tensor, gradient: Tensor, moved: list[int], context: StepContext) -> None:
    """Adds a multiple of the identity if H is not positive definite, and halves a step that would go uphill."""
    slope = gradient[moved].double()
    hessian = context.hessian(w, moved)[:, moved].double()
    if not slope.any():
        return
    if not (hessian.isfinite().all() and slope.isfinite().all()):
        w[moved] = torch.nan  # the run stops, and says why
        return
    curvatures, axes = torch.linalg.eigh(hessian)
    if curvatures[0] <= _FLAT * curvatures[-1].abs():
        curvatures = curvatures - 2 * curvatures[0].clamp_max(0) + slope.norm()
    step, here, trial = axes @ (axes.t() @ slope / curvatures), context.value_here(), w.clone()
    rounding = 4 * torch.finfo(w.dtype).eps * abs(here)
    for halvings in range(_HALVINGS):
        trial[moved] = w[moved] - step.to(w.dtype) / 2**halvings
        if context.value(trial) <= here + rounding:
            w.copy_(trial)
            return
