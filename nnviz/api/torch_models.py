"""A user's own torch model as an experiment, and back."""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nnviz.api.arrays import as_array, points
from nnviz.api.dense_layers import DenseLayer, dense_layers
from nnviz.export.sequential import sequential
from nnviz.model.module_source import ending_of, explaining, loaded_state, pickled, trial_pass, unpickled
from nnviz.spec.names import MAX_LAYERS, MAX_UNITS
from nnviz.spec.refusal import Refusal
from nnviz.training.run import Run


class Original(NamedTuple):
    """A copy of a user's model that became a network of dense layers."""

    model: nn.Module
    layers: list[DenseLayer]


def settings_for(
    model: nn.Module, x: Any, y: Any, task: str | None, seed: int
) -> tuple[dict[str, Any], Original | None]:
    """A chain of dense layers becomes one of nnviz's own networks. Any other model is trained as it is."""
    _check_parameters(model)
    points(x, y)  # reject bad arrays before the model sees them
    with explaining(f"{type(model).__name__} cannot be copied"):
        copy, trial = deepcopy(model), deepcopy(model).cpu()
    rows = _rows_it_takes(trial, as_array(x))
    result, tape, _ = trial_pass(trial.train(), rows)
    data = _data(x, y, result[0].numel(), ending_of(tape), task)
    layers = dense_layers(trial, tape) if torch.equal(result, tape.values[-1]) else None
    if layers and len(layers) <= MAX_LAYERS + 1 and all(_units(copy, each) <= MAX_UNITS for each in layers[:-1]):
        return {"data": data, "model": _dense_settings(copy, layers, data)}, Original(copy, layers)
    return {"data": data, "model": {"kind": "module", "module": pickled(copy, tuple(rows.shape[1:]), seed)}}, None


def trained(run: Run, original: Original | None) -> nn.Module:
    """The trained values in a copy of the user's model, or in a new Sequential if there is none that fits."""
    state, table, model = run.trainer.state(), run.problem.table, run.problem.settings.model
    if model.kind == "module" and model.module:
        arrays = {array.name: array.view(state.parameters) for array in table.arrays} | state.buffers
        return loaded_state(unpickled(model.module), {name: torch.tensor(array) for name, array in arrays.items()})
    network = sequential(run)
    if original is None or not _still_fits(original, run):
        return network
    values: dict[str, Tensor] = {}
    for theirs, ours in zip(original.layers, (each for each in network if isinstance(each, nn.Linear)), strict=True):
        if theirs.bias is None and ours.bias.any():
            return network
        values |= {theirs.weight: ours.weight, theirs.bias or "": ours.bias}
    return loaded_state(deepcopy(original.model), values)


def _check_parameters(model: nn.Module) -> None:
    for name, parameter in model.named_parameters():
        if isinstance(parameter, nn.UninitializedParameter) or parameter.is_meta:
            raise Refusal(f"{name} has no values yet. Run the model once first.")
        if parameter._backward_hooks:
            raise Refusal(f"{name} has hooks on its gradient. nnviz would train it without them: remove them first.")
    if not any(parameter.requires_grad for parameter in model.parameters()):
        raise Refusal(f"{type(model).__name__} has no parameter to train.")


def _rows_it_takes(model: nn.Module, x: Any) -> Tensor:
    """A few rows of x, in their own shape if the model takes that, or else flattened."""
    rows = torch.tensor(np.resize(x[:3], (3, *x.shape[1:])).astype(float)).to(next(model.parameters()).dtype)
    flat = rows.reshape(len(rows), -1)
    try:
        trial_pass(model.train(), rows if rows.ndim > 1 else flat)
    except Refusal:
        first = next(each for each in model.modules() if [*each.parameters(recurse=False)])
        if not isinstance(first, nn.Linear):
            raise
        if first.in_features != flat.shape[1]:
            raise Refusal(f"the model takes {first.in_features} inputs, but x has {flat.shape[1]} columns.") from None
        return flat
    return rows if rows.ndim > 1 else flat


def _data(x: Any, y: Any, outputs: int, ending: str, task: str | None) -> dict[str, Any]:
    if outputs == 2 and ending == "sigmoid" and as_array(y).shape[1:] == (2,):
        task = task or "regression"  # two classes cannot have a sigmoid each
    data = points(x, y, outputs, task)
    targets, has_classes = np.array(data["y"]), data["task"] == "classification"
    classes = data.get("classes") or len(np.unique(targets))
    if outputs not in (((1, 2) if classes == 2 else (classes,)) if has_classes else (targets[0].size,)):
        are_labels = has_classes or points(x, y)["task"] == "classification"
        found = (
            f"{classes} classes" if are_labels and targets.ndim == 1 else f"{targets[0].size} numbers for each point"
        )
        raise Refusal(f"the model has {outputs} outputs, but y has {found}.")
    if has_classes and outputs == 2 and ending == "sigmoid":
        raise Refusal("the model ends in a Sigmoid: two classes take one sigmoid output, or two with a softmax.")
    return data


def _dense_settings(model: nn.Module, layers: list[DenseLayer], data: dict[str, Any]) -> dict[str, Any]:
    *hidden, last = layers
    activations = [layer.activation for layer in hidden]
    # A classifier that ends in a Linear gives logits, as torch's losses want them.
    logits = "linear" if data["task"] != "classification" else "sigmoid" if _units(model, last) == 1 else "softmax"
    return {
        "hidden": [_units(model, layer) for layer in hidden],
        "activation": activations if len(set(activations)) > 1 else next(iter(activations), "tanh"),
        "output": logits if last.activation == "linear" else last.activation,
        "dropout": layers[0].dropout,
        "weights": [model.get_parameter(layer.weight).tolist() for layer in layers],
        "biases": [
            model.get_parameter(layer.bias).tolist() if layer.bias else [0.0] * _units(model, layer) for layer in layers
        ],
        "train_biases": last.bias is not None,
        "dtype": "float64" if model.get_parameter(last.weight).dtype == torch.float64 else "float32",
    }


def _units(model: nn.Module, layer: DenseLayer) -> int:
    return len(model.get_parameter(layer.weight))


def _still_fits(original: Original, run: Run) -> bool:
    *hidden, last = original.layers
    description, dropout = run.problem.description, run.problem.settings.model.dropout
    shapes = [tuple(original.model.get_parameter(layer.weight).shape) for layer in original.layers]
    return (
        shapes == [array.shape for array in description.parameters.arrays if array.role == "weight"]
        and [(layer.activation, layer.dropout) for layer in hidden]
        == [(name, dropout) for name in description.activations]
        and last.activation in ("linear", description.output)
    )
