"""Update rules, on the flat vector. Each is torch's own, with its default constants."""

import torch
from torch import Tensor
from torch.optim.adagrad import adagrad
from torch.optim.adam import adam
from torch.optim.rmsprop import rmsprop

from nnviz.training.samplers import HamiltonianMonteCarlo, Langevin
from nnviz.training.searches import CoordinateDescent, Newton, ProbeSearch
from nnviz.training.step_context import Memory, Method, StepContext

MEAN_KEPT = 0.9
SQUARE_KEPT = {"adam": 0.999, "rmsprop": 0.99}
EPSILON = {"adam": 1e-8, "rmsprop": 1e-8, "adagrad": 1e-10}


def _zeros(w: Tensor, *names: str) -> Memory:
    return {name: torch.zeros((), dtype=torch.float32) if name == "count" else torch.zeros_like(w) for name in names}


class SGD:
    """v ← momentum v + g; w ← w − rate v. With Nesterov, w ← w − rate (g + momentum v)."""

    def init(self, w: Tensor) -> Memory:
        return _zeros(w, "velocity")

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        # The same calls as torch.optim.sgd makes, whose checks take as long as a small network's layer.
        if momentum := context.spec.momentum:
            velocity = memory["velocity"].mul_(momentum).add_(gradient)
            gradient = gradient.add(velocity, alpha=momentum) if context.spec.nesterov else velocity
        w.add_(gradient, alpha=-rate)


class Adam:
    """m and s are running means of g and g², corrected for their start at 0; w ← w − rate m / (√s + ε)."""

    def init(self, w: Tensor) -> Memory:
        return _zeros(w, "mean", "square", "count")

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        adam(
            [w], [gradient], [memory["mean"]], [memory["square"]], [], [memory["count"]], foreach=False,
            fused=True, lr=rate, beta1=MEAN_KEPT, beta2=SQUARE_KEPT["adam"], eps=EPSILON["adam"],
            amsgrad=False, weight_decay=0, maximize=False,
        )  # fmt: skip


class RMSprop:
    """s ← 0.99 s + 0.01 g²; v ← momentum v + g / (√s + ε); w ← w − rate v."""

    def init(self, w: Tensor) -> Memory:
        return _zeros(w, "square", "velocity", "count")

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        rmsprop(
            [w], [gradient], [memory["square"]], [], [memory["velocity"]], [memory["count"]], foreach=False,
            lr=rate, alpha=SQUARE_KEPT["rmsprop"], eps=EPSILON["rmsprop"],
            momentum=context.spec.momentum, centered=False, weight_decay=0,
        )  # fmt: skip


class Adagrad:
    """s ← s + g²; w ← w − rate g / (√s + ε)."""

    def init(self, w: Tensor) -> Memory:
        return _zeros(w, "square", "count")

    def step(self, w: Tensor, gradient: Tensor, memory: Memory, rate: float, context: StepContext) -> None:
        adagrad(
            [w], [gradient], [memory["square"]], [memory["count"]], foreach=False, fused=False,
            lr=rate, eps=EPSILON["adagrad"], lr_decay=0, weight_decay=0, maximize=False,
        )  # fmt: skip


METHODS: dict[str, Method] = {
    "sgd": SGD(),
    "adam": Adam(),
    "rmsprop": RMSprop(),
    "adagrad": Adagrad(),
    "probe": ProbeSearch(),
    "coordinate": CoordinateDescent(),
    "newton": Newton(),
    "langevin": Langevin(),
    "hmc": HamiltonianMonteCarlo(),
}
