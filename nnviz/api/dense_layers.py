"""Finds out whether a torch module is a plain chain of dense layers, which nnviz can draw with wires."""

from dataclasses import dataclass
from typing import Any

from torch import nn
from torch.nn.utils import parametrize

from nnviz.model.module_source import RESHAPING
from nnviz.model.tape import Node, Tape

# Each function's name in nnviz, and the values that its second argument may have, with that argument's name.
_ACTIVATIONS: dict[str, tuple[str, str, tuple[Any, ...]]] = {
    "tanh": ("tanh", "", ()),
    "relu": ("relu", "", ()),
    "sigmoid": ("sigmoid", "", ()),
    "silu": ("silu", "", ()),
    "sin": ("sine", "", ()),
    "leaky_relu": ("leaky_relu", "negative_slope", (0.01, None)),
    "gelu": ("gelu", "approximate", ("none", None)),
    "softmax": ("softmax", "dim", (1, -1, None)),
    "log_softmax": ("softmax", "dim", (1, -1, None)),
}


@dataclass
class DenseLayer:
    weight: str  # the names of its parameters in the module
    bias: str | None
    activation: str = "linear"
    dropout: float = 0.0


def dense_layers(module: nn.Module, tape: Tape) -> list[DenseLayer] | None:
    """`tape` is a pass in training mode. None if the module is anything else."""
    layers: list[DenseLayer] = []
    rows = len(tape.values[0])
    for position, node in enumerate(tape.nodes):
        if node.inputs != (position,) or tape.values[position + 1].shape[:1] != (rows,):
            return None
        before = tape.values[position]
        if node.operation in RESHAPING:
            continue
        if before.numel() != rows * before.shape[-1] and before.ndim > 1:  # it would act on each part of a row
            return None
        if not _add(node, layers):
            return None
    return layers if layers and _is_uniform(layers) and _is_ordinary(module, layers) else None


def _add(node: Node, layers: list[DenseLayer]) -> bool:
    """A layer is a Linear, then at most one activation, then at most one dropout."""
    operation, options = node.operation.removesuffix("_"), node.options
    if operation == "linear" and node.parameters:
        layers.append(DenseLayer(node.parameters[0], next(iter(node.parameters[1:]), None)))
        return not node.constants
    if not layers or layers[-1].dropout:
        return False
    if operation == "dropout":
        layers[-1].dropout = options.get("p", options.get(1, 0.5)) if options.get("training", True) else 0.0
        return True
    if operation not in _ACTIVATIONS or layers[-1].activation != "linear":
        return False
    layers[-1].activation, option, allowed = _ACTIVATIONS[operation]
    return not option or options.get(option, options.get(1)) in allowed


def _is_uniform(layers: list[DenseLayer]) -> bool:
    """An experiment has one dropout rate, and either every layer has biases or none has."""
    *hidden, last = layers
    return (
        len({layer.bias is None for layer in layers}) == 1
        and len({layer.dropout for layer in hidden}) <= 1
        and all(layer.activation != "softmax" and layer.dropout < 1 for layer in hidden)
        and last.activation in ("linear", "sigmoid", "softmax")
        and not last.dropout
    )


def _is_ordinary(module: nn.Module, layers: list[DenseLayer]) -> bool:
    """With no hooks, and no frozen, shared or parametrised weights."""
    parameters = [module.get_parameter(name) for layer in layers for name in (layer.weight, layer.bias) if name]
    has_hooks = any(
        each._forward_hooks or each._forward_pre_hooks or each._backward_hooks or each._backward_pre_hooks
        for each in module.modules()
    )
    return (
        not has_hooks
        and not any(map(parametrize.is_parametrized, module.modules()))
        and all(parameter.requires_grad for parameter in parameters)
        and len({parameter.data_ptr() for parameter in parameters}) == len(parameters)
    )
