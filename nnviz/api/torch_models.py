"""A user's own torch model as an experiment, and back."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parametrize

from nnviz.api.arrays import as_array, points
from nnviz.api.tracing import chain_of
from nnviz.export.sequential import MODULES, sequential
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


class Original(NamedTuple):
    """A copy of the user's model, and its layers in order. The two share their Linear modules."""

    model: nn.Module
    chain: nn.Sequential


def settings_for(model: nn.Module, x: Any, y: Any, task: str | None) -> tuple[dict[str, Any], Original]:
    _check_is_ordinary(model)
    points(x, y)  # reject bad arrays before the model sees them
    copy = deepcopy(model)
    some_rows = torch.tensor(np.atleast_2d(as_array(x)[:8].T).T.astype(float))
    original = Original(copy, chain_of(copy, some_rows.to(next(copy.parameters(), some_rows))))
    *hidden, last = layers = _layers(original.chain)
    first, outputs = layers[0].linear, last.linear.out_features
    if outputs == 2 and last.activation == "sigmoid" and as_array(y).shape[1:] == (2,):
        task = task or "regression"  # two classes cannot have a sigmoid each
    data = points(x, y, outputs, task)
    if len(data["x"][0]) != first.in_features:
        raise Refusal(f"the model takes {first.in_features} inputs, but x has {len(data['x'][0])} columns.")
    targets, has_classes = np.array(data["y"]), data["task"] == "classification"
    classes = data.get("classes") or len(np.unique(targets))
    if outputs not in (((1, 2) if classes == 2 else (classes,)) if has_classes else (targets[0].size,)):
        are_labels = has_classes or points(x, y)["task"] == "classification"
        found = (
            f"{classes} classes" if are_labels and targets.ndim == 1 else f"{targets[0].size} numbers for each point"
        )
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
    return {"data": data, "model": settings}, original


def trained(run: Run, original: Original | None) -> nn.Module:
    """The trained weights in a copy of the user's model, or in a new Sequential if the architecture has changed."""
    model = sequential(run)
    if original is None or _outline(model) != _outline(original.chain):
        return model
    if _layers(original.chain)[-1].activation not in ("linear", run.problem.description.output):
        return model
    copy = deepcopy(original)
    with torch.no_grad():
        for theirs, ours in zip(_layers(copy.chain), _layers(model), strict=True):
            theirs.linear.weight.copy_(ours.linear.weight)
            if theirs.linear.bias is not None:
                theirs.linear.bias.copy_(ours.linear.bias)
            elif ours.linear.bias.any():
                return model
    return copy.model


def _check_is_ordinary(model: nn.Module) -> None:
    """Rejects hooks and frozen, shared or parametrised weights: nnviz trains every weight directly."""
    for path, module in model.named_modules():
        name = f"layer {path}, {type(module).__name__}," if path else type(module).__name__
        hooks = (module._forward_hooks, module._forward_pre_hooks, module._backward_hooks, module._backward_pre_hooks)
        if any(hooks) or parametrize.is_parametrized(module):
            raise Refusal(
                f"{name} has hooks or a parametrisation, as from spectral_norm, weight_norm or pruning. "
                "nnviz would train it without them: remove them first."
            )
    owners: dict[int, str] = {}
    for name, parameter in model.named_parameters(remove_duplicate=False):
        if isinstance(parameter, nn.UninitializedParameter) or parameter.is_meta:
            raise Refusal(f"{name} has no values yet. Run the model once first.")
        if parameter._backward_hooks:
            raise Refusal(f"{name} has hooks on its gradient. nnviz would train it without them: remove them first.")
        if not parameter.requires_grad:
            raise Refusal(f"{name} is frozen, but nnviz trains every parameter. Call requires_grad_() on the model.")
        if (owner := owners.setdefault(parameter.data_ptr(), name)) != name:
            raise Refusal(f"{name} shares its weights with {owner}, but nnviz would train them apart.")


def _outline(model: nn.Sequential) -> object:
    *hidden, last = _layers(model)
    return [(layer.linear.weight.shape, layer.activation, layer.dropout) for layer in hidden], last.linear.weight.shape


def _modules(model: nn.Sequential, prefix: str = "") -> Iterator[tuple[str, nn.Module]]:
    for place, module in enumerate(model):
        if isinstance(module, nn.Sequential):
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
