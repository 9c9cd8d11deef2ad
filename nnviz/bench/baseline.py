"""The baseline: a plain PyTorch training loop that draws nothing."""

import time
from itertools import cycle, pairwise

import torch
from torch import nn

from nnviz.training.problem import Problem

_MODULES: dict[str, type[nn.Module]] = {
    "relu": nn.ReLU, "leaky_relu": nn.LeakyReLU, "sigmoid": nn.Sigmoid, "gelu": nn.GELU, "silu": nn.SiLU,
    "linear": nn.Identity,
}  # fmt: skip
_WARM_UP_SHARE = 0.1


def baseline_steps_per_second(problem: Problem, seconds: float) -> float:
    """nn.Sequential, autograd and torch.optim.SGD, in float32 on one thread, with batches cut beforehand."""
    torch.set_num_threads(1)
    description = problem.description
    widths = len(description.data.features), *problem.settings.model.widths, description.outputs
    layers: list[nn.Module] = []
    activations = description.activations or ("tanh",) * (len(widths) - 2)  # radial bases count as a hidden layer
    for (inputs, units), activation in zip(pairwise(widths), (*activations, None), strict=True):
        layers += [nn.Linear(inputs, units), *([_MODULES.get(activation, nn.Tanh)()] if activation else [])]
    model = nn.Sequential(*layers)
    loss: nn.Module = nn.MSELoss()
    if description.loss == "cross_entropy":
        loss = nn.CrossEntropyLoss() if description.output == "softmax" else nn.BCEWithLogitsLoss()
    optimiser = torch.optim.SGD(model.parameters(), lr=0.001)
    x, target = (
        torch.split(torch.tensor(rows.numpy(), dtype=torch.float32), problem.batch_size)
        for rows in problem.rows("train")
    )
    batches = cycle(zip(x, target, strict=True))

    def rate(duration: float) -> float:
        steps, began = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - began) < duration:
            inputs, targets = next(batches)
            optimiser.zero_grad()
            loss(model(inputs), targets).backward()
            optimiser.step()
            steps += 1
        return steps / elapsed

    rate(_WARM_UP_SHARE * seconds)
    return rate(seconds)
