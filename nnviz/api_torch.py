"""A user's own torch.nn.Sequential and arrays as an experiment, and back."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import nn

from nnviz.data.labels import counts_from
from nnviz.export.sequential import MODULES, sequential
from nnviz.messages.arrays import Array
from nnviz.spec.refusal import Refusal
from nnviz.training.run import Run

_NAMES: dict[type, str] = {
    **{kind: name for name, kind in MODULES.items()},
    nn.Softmax: "softmax",
    nn.LogSoftmax: "softmax",
}
_ONLY = {"negative_slope": (0.01,), "approximate": ("none",), "dim": (1, -1, None)}
_SUPPORTED = "Linear, Tanh, ReLU, LeakyReLU, Sigmoid, GELU, SiLU, Identity, Dropout, a first Flatten and a last Softmax"


@dataclass
class _Layer:
    linear: nn.Linear
    activation: str = "linear"
    dropout: float = 0.0
    names: list[str] = field(default_factory=list)  # of its modules, for messages


def as_array(values: Any) -> Array:
    try:
        return values.detach().cpu().numpy() if isinstance(values, torch.Tensor) else np.asarray(values)
    except (ValueError, TypeError) as error:
        raise Refusal(f"that is no array: {error}") from None


def points(x: Any, y: Any) -> dict[str, Any]:
    """The [data] section."""
    inputs, targets = as_array(x), as_array(y)
    if inputs.dtype.kind not in "biuf" or not inputs.ndim or not inputs.size:
        raise Refusal("x must be an array of numbers, with a row for each point.")
    if targets.ndim not in (1, 2) or len(targets) != len(inputs):
        raise Refusal(f"y must have a label, a number or a row for each of the {len(inputs):,} rows of x.")
    targets = targets[:, 0] if targets.shape[1:] == (1,) else targets
    targets = targets.astype(float if targets.dtype.kind in "biuf" else str)
    return {"source": "points", "x": inputs.reshape(len(inputs), -1).astype(float).tolist(), "y": targets.tolist()}


def settings_for(model: nn.Module, x: Any, y: Any) -> tuple[dict[str, Any], nn.Sequential]:
    """Also a copy of the model as it is now."""
    if not isinstance(model, nn.Sequential) or type(model).forward is not nn.Sequential.forward:
        raise Refusal(f"nnviz shows a torch.nn.Sequential, not a {type(model).__name__}.")
    *hidden, last = layers = _layers(model)
    data, first, outputs = points(x, y), layers[0].linear, last.linear.out_features
    if len(data["x"][0]) != first.in_features:
        raise Refusal(f"the model takes {first.in_features} inputs, but x has {len(data['x'][0])} columns.")
    targets = np.array(data["y"])
    classes = (
        len(np.unique(targets)) if targets.ndim == 1 and (targets.dtype.kind == "U" or counts_from(0, targets)) else 0
    )
    has_classes = classes > 1 and outputs in ((1, 2) if classes == 2 else (classes,))
    if not has_classes and (targets.dtype.kind == "U" or targets[0].size != outputs):
        found = f"{classes} classes" if classes else f"{targets[0].size} numbers for each point"
        raise Refusal(f"the model has {outputs} outputs, but y has {found}.")
    if has_classes and outputs == 2 and last.activation == "sigmoid":
        raise Refusal(f"{last.names[-1]}: two classes take one sigmoid output, or two with a softmax.")
    # A classifier that ends in a Linear gives logits, as torch's losses want them.
    logits = "linear" if not has_classes else "sigmoid" if outputs == 1 else "softmax"
    settings = {
        "hidden": [layer.linear.out_features for layer in hidden],
        "activation": [layer.activation for layer in hidden]
        if len({h.activation for h in hidden}) > 1
        else layers[0].activation
        if hidden
        else "tanh",
        "output": logits if last.activation == "linear" else last.activation,
        "dropout": layers[0].dropout,
        "weights": [layer.linear.weight.tolist() for layer in layers],
        "biases": [
            [0.0] * layer.linear.out_features if first.bias is None else layer.linear.bias.tolist() for layer in layers
        ],
        "train_biases": first.bias is not None,
        "dtype": "float64" if first.weight.dtype == torch.float64 else "float32",
    }
    return {"data": data | {"task": "classification" if has_classes else "regression"}, "model": settings}, deepcopy(
        model
    )


def trained(run: Run, original: nn.Sequential | None) -> nn.Sequential:
    """In the original's own form, unless the network's shape or activations have been changed since."""
    model = sequential(run)
    if original is None or _outline(model) != _outline(original):
        return model
    copy = deepcopy(original)
    with torch.no_grad():
        for theirs, ours in zip(_layers(copy), _layers(model), strict=True):
            theirs.linear.weight.copy_(ours.linear.weight)
            if theirs.linear.bias is not None:
                theirs.linear.bias.copy_(ours.linear.bias)
            elif ours.linear.bias.any():
                return model
    return copy


def _outline(model: nn.Sequential) -> object:
    *hidden, last = _layers(model)
    return [(layer.linear.weight.shape, layer.activation, layer.dropout) for layer in hidden], last.linear.weight.shape


def _modules(model: nn.Sequential, prefix: str = "") -> Iterator[tuple[str, nn.Module]]:
    for place, module in enumerate(model):
        if type(module) is nn.Sequential:
            yield from _modules(module, f"{prefix}{place}.")
        elif type(module) is not nn.Identity:
            yield f"layer {prefix}{place}, {type(module).__name__}", module


def _layers(model: nn.Sequential) -> list[_Layer]:
    layers: list[_Layer] = []
    for name, module in _modules(model):
        kind, last = type(module), layers[-1] if layers else None
        if kind is nn.Flatten and last is None:
            continue
        if isinstance(module, nn.Linear) and kind is nn.Linear:
            if last and (
                last.linear.out_features != module.in_features or any(module is each.linear for each in layers)
            ):
                raise Refusal(f"{name}, does not fit the layer before it, or shares its weights with one.")
            layers.append(last := _Layer(module))
        elif kind not in (*_NAMES, nn.Dropout):
            raise Refusal(f"{name}, is not supported. nnviz has {_SUPPORTED}.")
        elif last is None or last.dropout or (kind is not nn.Dropout and last.activation != "linear"):
            raise Refusal(f"{name}, is not supported there: a Linear comes first, then one activation, then Dropout.")
        elif isinstance(module, nn.Dropout):
            last.dropout = module.p
        else:
            last.activation = _NAMES[kind]
        last.names.append(name)
        for option, allowed in _ONLY.items():
            if getattr(module, option, allowed[0]) not in allowed:
                raise Refusal(f"{name}, is supported only with {option} = {allowed[0]!r}.")
    if not layers:
        raise Refusal("the model has no Linear layer.")
    _check(layers)
    return layers


def _check(layers: list[_Layer]) -> None:
    for layer in layers:
        if (layer.linear.bias is None) != (layers[0].linear.bias is None):
            raise Refusal(f"{layer.names[0]}: either every Linear has a bias, or none has.")
        if layer is layers[-1]:
            if layer.dropout or layer.activation not in ("linear", "sigmoid", "softmax"):
                raise Refusal(f"{layer.names[-1]}, is not supported at the end: only Sigmoid and Softmax are.")
        elif layer.activation == "softmax":
            raise Refusal(f"{layer.names[1]}, is supported only at the end.")
        elif layer.dropout != layers[0].dropout:
            raise Refusal(f"{layer.names[-1]}: every hidden layer needs the same Dropout after it, or none.")
