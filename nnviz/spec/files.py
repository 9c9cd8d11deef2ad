"""Experiments to and from TOML. A file is data: nothing in it is executed."""

import os
import re
import tomllib
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from nnviz.spec.disk import as_text, read_bytes, write_whole
from nnviz.spec.experiment import Experiment
from nnviz.spec.model import ModelSpec
from nnviz.spec.module import needs_the_module
from nnviz.spec.refusal import Refusal, quoted

MAX_FILE_MB = 8
_OWN_KEYS = {
    "mlp": ("hidden", "activation", "dropout", "init", "train_biases"),
    "radial": ("bases", "basis", "placement", "train_radii"),
    "surface": ("surface", "formula", "curvature", "cross_curvature", "tilt"),
}
_FORMULA = ModelSpec().formula
_MOST_MERGED_MB = 1  # tomlkit reads slowly
_BACKSLASHES = "Write a path with /, and put other text with a backslash in 'single quotes'."
EXPERIMENT_SUFFIX = ".toml"
RUN_SUFFIX = ".nnviz"


def open_experiment(path: Path) -> Experiment:
    """The experiment in a TOML file. Any other file is taken as a table, and gets a default experiment."""
    if path.suffix.lower() != EXPERIMENT_SUFFIX:
        return Experiment.read({"data": {"source": str(path.absolute())}})
    try:
        return parse(as_text(read_bytes(path, MAX_FILE_MB)), path.absolute().parent)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


def parse(text: str, folder: Path = Path()) -> Experiment:
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"is not valid TOML: {error}.{_line_at_fault(text, str(error))}") from None
    except RecursionError:
        raise Refusal("is not valid TOML: its brackets nest too deeply.") from None
    except ValueError:
        raise Refusal("is not valid TOML: a number has too many digits.") from None
    source = data.get("source") if isinstance(data := values.get("data"), dict) else None
    if isinstance(source, str) and re.search(r"[\b\t\n\f\r]", source):  # e.g. the \n in "data\new.csv"
        raise Refusal(f"data.source: {quoted(source)} has a control character. {_BACKSLASHES}")
    return from_values(values, folder)


def from_values(values: dict[str, Any], folder: Path) -> Experiment:
    experiment = Experiment.read(values)
    if not experiment.data.is_file:
        return experiment
    source = experiment.data.source
    table = os.path.normpath(folder / os.path.expanduser(source.replace("\\", "/")))  # noqa: PTH111
    return experiment.model_copy(update={"data": experiment.data.model_copy(update={"source": table})})


def save_experiment(experiment: Experiment, path: Path) -> None:
    """When overwriting an experiment file, keeps its comments, key order and line endings."""
    if experiment.model.kind == "module":
        raise Refusal(needs_the_module("this experiment trains"))
    try:
        document = tomlkit.parse((old := as_text(read_bytes(path, _MOST_MERGED_MB))).replace("\r\n", "\n"))
    except Refusal, TOMLKitError:
        old, document = "", tomlkit.document()
    _merge(as_values(experiment, path.absolute().parent), document)
    content = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in old else "\n").encode()
    if len(content) > MAX_FILE_MB * 2**20:
        raise Refusal(
            f"{path.name} would be past the limit of {MAX_FILE_MB} MB, and not open again. Save the run instead."
        )
    write_whole(path, content)


def to_toml(experiment: Experiment, folder: Path = Path()) -> str:
    return tomlkit.dumps(as_values(experiment, folder))


def as_values(experiment: Experiment, folder: Path) -> dict[str, Any]:
    values: dict[str, Any] = {
        "format": experiment.format,
        **experiment.start.model_dump(mode="json", exclude_none=True),
    }
    # Keys of other kinds of model would only be noise, unless they have been set.
    model = experiment.model
    for key, field in ModelSpec.model_fields.items():
        kind = next((kind for kind, keys in _OWN_KEYS.items() if key in keys), model.kind)
        if kind != model.kind and getattr(model, key) == field.default and model.formula == _FORMULA:
            values["model"].pop(key, None)
    if experiment.data.is_file:
        values["data"]["source"] = _relative(Path(experiment.data.source), folder)
    if experiment.changes:
        values["changes"] = [change.model_dump(mode="json", exclude_defaults=True) for change in experiment.changes]
    return values


def _merge(values: dict[str, Any], table: MutableMapping[str, Any]) -> None:
    for key in set(table) - set(values):
        del table[key]
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(table.get(key), MutableMapping):
            _merge(value, table[key])
        elif table.get(key) != value:
            table[key] = value


def _relative(table: Path, folder: Path) -> str:
    if table.drive != folder.drive:
        return table.as_posix()
    relative = Path(os.path.relpath(table, folder))
    return relative.as_posix() if relative.suffix else f"./{relative.as_posix()}"


def _line_at_fault(text: str, message: str) -> str:
    _, found, place = message.rpartition("(at line ")
    if not found:
        return ""
    line = text.split("\n")[int(place.split(",")[0]) - 1].strip()
    advice = f" {_BACKSLASHES}" if "\\" in line and '"' in line else ""
    return f" The line is {quoted(line)}.{advice}"
