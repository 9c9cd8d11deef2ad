"""Methods that look at more than the gradient."""

import torch
from torch import Tensor

from nnviz.training.around import Around, Memory

_HALVINGS = 30
# An eigenvalue below this share of the largest counts as not positive.
_FLAT = 1e-10


class _InTurn:
    """Moves one parameter a step, taking them in order."""

    def init(self, w: Tensor) -> Memory:
        return {"turn": w.new_zeros(())}

    def next_turn(self, memory: Memory, around: Around) -> int:
        turn = int(memory["turn"])
        memory["turn"].fill_((turn + 1) % around.trained)
        return turn


class ProbeSearch(_InTurn):
    """Tries wᵢ + rate. If that is lower it goes there, and otherwise as far the other way."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, around: Around) -> None:
        i, probe = self.next_turn(memory, around), w.clone()
        probe[i] += rate
        w[i] += rate if around.value(probe) < around.value(w) else -rate


class CoordinateDescent(_InTurn):
    """Newton's step along one axis: wᵢ ← wᵢ − gᵢ / Hᵢᵢ, which on a bowl is the lowest point of that line."""

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, around: Around) -> None:
        i = self.next_turn(memory, around)
        _newton_step(w, gradient, slice(i, i + 1), around)


class Newton:
    """w ← w − H⁻¹ g, the lowest point of the bowl that fits here. It is damped where there is no such bowl."""

    def init(self, w: Tensor) -> Memory:
        return {}

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, around: Around) -> None:
        _newton_step(w, gradient, slice(0, around.trained), around)


def _newton_step(w: Tensor, gradient: Tensor, moved: slice, around: Around) -> None:
    """Where H is not positive, a multiple of the identity is added. A step that would climb is halved."""
    slope = gradient[moved].double()
    hessian = around.hessian(w, range(moved.start, moved.stop))[:, moved].double()
    if not slope.any():
        return
    if not (hessian.isfinite().all() and slope.isfinite().all()):
        w[moved] = torch.nan  # the run stops, and says why
        return
    curvatures, axes = torch.linalg.eigh(hessian)
    if curvatures[0] <= _FLAT * curvatures[-1].abs():
        curvatures = curvatures - 2 * curvatures[0].clamp_max(0) + slope.norm()
    step, here, trial = axes @ (axes.t() @ slope / curvatures), around.value(w), w.clone()
    rounding = 4 * torch.finfo(w.dtype).eps * abs(here)
    for halvings in range(_HALVINGS):
        trial[moved] = w[moved] - step / 2**halvings
        if around.value(trial) <= here + rounding:
            w.copy_(trial)
            return
