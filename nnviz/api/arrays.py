"""A user's arrays and DataFrames as data: for training, and for predictions."""

from numbers import Real
from typing import Any

import numpy as np
import torch

from nnviz.data.dataset import Dataset, parse_cell
from nnviz.data.labels import counts_from, looks_like_labels
from nnviz.messages.arrays import Array, Floats
from nnviz.spec.names import MAX_CLASSES
from nnviz.spec.refusal import Refusal, quoted


def as_array(values: Any) -> Array:
    """Converts to a numpy array. An object array that holds only numbers becomes a float array."""
    try:
        array = values.detach().cpu().numpy() if isinstance(values, torch.Tensor) else np.asarray(values)
    except (ValueError, TypeError, NotImplementedError) as error:
        raise Refusal(f"that is no array: {error}") from None
    are_numbers = array.dtype == object and all(isinstance(value, Real | np.bool_) for value in array.flat)
    return array.astype(float) if are_numbers else array


def points(x: Any, y: Any, outputs: int | None = None, task: str | None = None) -> dict[str, Any]:
    """The [data] section. A model's number of `outputs` helps to tell labels from numbers."""
    inputs = as_array(x)
    if inputs.dtype.kind not in "biuf" or not inputs.ndim or not inputs.size:
        advice = " Turn words into numbers with pandas.get_dummies." if _column_names(x) else ""
        raise Refusal(f"x must be an array of numbers, with a row for each point.{advice}")
    data = {"source": "points", "x": inputs.reshape(len(inputs), -1).astype(float).tolist()}
    if (names := _column_names(x)) and len(set(names)) == len(names):
        data["columns"] = names
    targets = _targets(y, len(inputs))
    if task != "regression" and _is_one_hot(targets) and outputs in (None, targets.shape[1]):
        names = _column_names(y)
        if names and names == sorted(set(names)) and targets.any(axis=0).all():  # as get_dummies leaves them
            return data | {"y": [names[k] for k in targets.argmax(axis=1)], "task": "classification"}
        return data | {"y": targets.argmax(axis=1).tolist(), "task": "classification", "classes": targets.shape[1]}
    data["y"] = targets.tolist()
    if task == "regression" or targets.ndim == 2:
        return data | {"task": task or "regression"}
    if targets.dtype.kind == "U":
        return data | {"task": "classification"}
    distinct = np.unique(targets)
    are_whole = bool((distinct == distinct.round()).all())
    if outputs is None:
        repeats = len(distinct) < len(targets)
        are_labels = (counts_from(0, targets) and (repeats or len(distinct) <= 2)) or (
            are_whole and looks_like_labels(targets)
        )
    elif are_whole and outputs > 1 and 0 <= distinct[0] <= distinct[-1] < outputs:
        return data | {"task": "classification", "classes": outputs}  # class indices, as in torch's losses
    else:
        are_labels = are_whole and len(distinct) == max(2, outputs)
    are_labels = are_labels or (outputs is None and str(getattr(y, "dtype", "")) == "category")
    return data | {"task": task or ("classification" if are_labels else "regression")}


def raw_inputs(x: Any, dataset: Dataset) -> Floats:
    """[row, input]. A DataFrame's columns are found by their names."""
    inputs = dataset.names.inputs
    if hasattr(x, "to_frame") and (len(inputs) > 1 or inputs[0][0] in x.index):  # a row of a DataFrame
        x = x.to_frame().T
    if given := _column_names(x):
        if not (missing := [name for name, _ in inputs if name not in given]):
            return np.column_stack([_values(as_array(x.iloc[:, given.index(n)]), n, kinds) for n, kinds in inputs])
        if [name for name, _ in inputs] != [f"x{place + 1}" for place in range(len(inputs))]:
            raise Refusal(f"x has no column {quoted(missing[0])}. To go by position, give an array.")
    rows = as_array(x)
    if rows.ndim < 2:
        rows = rows.reshape(-1, 1) if len(inputs) == 1 else rows.reshape(1, -1)
    elif rows.ndim > 2:
        rows = rows.reshape(len(rows), -1)  # flatten images
    if rows.dtype.kind not in "biuf":
        return np.array([dataset.parse([str(cell) for cell in row]) for row in rows])
    if rows.shape[1] != len(inputs):
        raise Refusal(f"x must have a row for each point and {len(inputs)} columns, not the shape {np.shape(x)}.")
    for values, (name, categories) in zip(rows.T, inputs, strict=True):
        _check_codes(values, name, categories)
    return rows.astype(float)


def _values(column: Array, name: str, categories: tuple[str, ...]) -> Floats:
    if column.dtype.kind in "iuf" and not any(f"{value:.15g}" in categories for value in np.unique(column)):
        _check_codes(column, name, categories)
        return column.astype(float)
    if column.dtype.kind == "b" and not categories:
        return column.astype(float)
    texts = (f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in column.tolist())
    return np.array([parse_cell(text.strip(), name, categories) for text in texts])


def _check_codes(values: Array, name: str, categories: tuple[str, ...]) -> None:
    if categories and len(wrong := values[~np.isin(values, range(len(categories)))]):
        last = len(categories) - 1
        raise Refusal(f"{wrong[0]:g} is no category of {quoted(name)}. Give its name, or its number from 0 to {last}.")


def _targets(y: Any, rows: int) -> Array:
    targets = as_array(y)
    if targets.ndim not in (1, 2) or len(targets) != rows:
        raise Refusal(f"y must have a label, a number or a row for each of the {rows:,} rows of x.")
    targets = targets[:, 0] if targets.shape[1:] == (1,) else targets
    if targets.dtype.kind in "biuf":
        gaps = np.isnan(targets := targets.astype(float))
    else:
        # numpy turns a list's NaN into the text "nan".
        cells = np.asarray(y, object).reshape(targets.shape).flat
        gaps = np.array([not isinstance(c, str) and str(c) in ("nan", "None", "<NA>", "NaT") for c in cells])
        targets = targets.astype(str)
    if gaps.any():
        row = int(gaps.reshape(rows, -1).any(axis=1).argmax())
        raise Refusal(f"y has no value in row {row:,}, counted from 0. Leave out the rows that have none.")
    return targets


def _is_one_hot(targets: Array) -> bool:
    if targets.ndim != 2 or targets.dtype.kind != "f" or not 2 <= targets.shape[1] <= MAX_CLASSES:
        return False
    return bool(np.isin(targets, (0, 1)).all() and (targets.sum(axis=1) == 1).all())


def _column_names(x: Any) -> list[str]:
    """A DataFrame's column names, or an empty list if it has only the default integer ones."""
    columns = list(x.columns) if hasattr(x, "columns") and hasattr(x, "iloc") else []
    return [str(name).strip() for name in columns] if any(isinstance(name, str) for name in columns) else []
