"""A run's network as a torch.nn.Sequential: Linear, activation, and so on, ending with the last Linear."""

import io

import torch
from torch import Tensor, nn

from nnviz.messages.arrays import Array
from nnviz.spec.refusal import Refusal
from nnviz.training.problem import Problem
from nnviz.training.run import Run


class SineModule(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.sin()


MODULES: dict[str, type[nn.Module]] = {
    "tanh": nn.Tanh,
    "relu": nn.ReLU,
    "leaky_relu": nn.LeakyReLU,
    "sigmoid": nn.Sigmoid,
    "gelu": nn.GELU,
    "silu": nn.SiLU,
    "sine": SineModule,
    "linear": nn.Identity,
}


def places(problem: Problem) -> list[int]:
    """Of each layer's Linear."""
    return [layer * (3 if problem.settings.model.dropout else 2) for layer in range(problem.shape.layers)]


def named_arrays(problem: Problem, vector: Array) -> dict[str, Array]:
    """As a state dict has them."""
    return {
        f"{place}.{name}": part(vector, layer)
        for layer, place in enumerate(places(problem))
        for name, part in (("weight", problem.shape.weights), ("bias", problem.shape.biases))
    }


def _in_the_targets_units(run: Run) -> Array:
    """The parameters, with a last layer that also undoes the standardising of the target."""
    shape, scaling, vector = run.problem.shape, run.problem.target_scaling, run.trainer.state().parameters
    shape.weights(vector, shape.layers - 1)[...] *= scaling.scale
    biases = shape.biases(vector, shape.layers - 1)
    biases[...] = scaling.undo(biases)
    return vector


def sequential(run: Run) -> nn.Sequential:
    problem, modules = run.problem, list[nn.Module]()
    if not problem.description.has("dense layers"):
        raise Refusal(f'model.kind = "{problem.description.kind}" is no chain of torch.nn.Linear layers.')
    widths, dropout = problem.shape.widths, problem.settings.model.dropout
    for layer, activation in enumerate((*problem.description.activations, None)):
        # On no device, it draws no random numbers.
        modules.append(nn.Linear(widths[layer], widths[layer + 1], device="meta"))
        modules += [MODULES[activation](), *([nn.Dropout(dropout)] if dropout else [])] if activation else []
    model, arrays = nn.Sequential(*modules), named_arrays(problem, _in_the_targets_units(run))
    model.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()}, assign=True)
    return model.eval()


def weights(run: Run) -> bytes:
    file = io.BytesIO()
    torch.save(dict(sequential(run).state_dict()), file)
    return file.getvalue()
