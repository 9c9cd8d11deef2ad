"""Runs from Python. See docs/python-api.md."""

import atexit
import operator
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from numpy.typing import ArrayLike
from torch import nn

from nnviz.analysis.catalogue import remarks_on
from nnviz.api import torch_models as api_torch
from nnviz.api.arrays import as_array, points, raw_inputs
from nnviz.cli.opening import opened
from nnviz.data.choices import with_options
from nnviz.data.dataset import Dataset, Rows
from nnviz.data.labels import counts_from
from nnviz.data.saving import save_with_its_table
from nnviz.data.table_summary import task_fields
from nnviz.export import making, tables
from nnviz.export.options import ExportOptions
from nnviz.export.process import ExportProcess
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary
from nnviz.messages.frames import CURRENT
from nnviz.messages.results import Scores
from nnviz.spec.changes import Change
from nnviz.spec.disk import check_writable
from nnviz.spec.editing import with_change
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX, from_values
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.training import run as training
from nnviz.training.run_file import SavedRun, copies_of_runs, open_run, pack_run, save_run, unpack_run
from nnviz.training.scoring import at_once, averaged, predict

File = str | os.PathLike[str]
_DRAWN = (".png", ".svg", ".pdf", ".gif", ".mp4")
_export_process = ExportProcess()
atexit.register(_export_process.close)


@contextmanager
def _torch_defaults() -> Iterator[None]:
    """Runs on the CPU whatever torch modes the caller has set, then restores them and the caller's thread count."""
    threads = torch.get_num_threads()
    # A device context slows every operation down, so it is entered only when needed.
    on_the_cpu = nullcontext() if torch.get_default_device().type == "cpu" else torch.device("cpu")
    try:
        with on_the_cpu, torch.inference_mode(False), torch.autocast("cpu", enabled=False):
            yield
    finally:
        torch.set_num_threads(threads)


class Run:
    """An experiment being trained. Get one from `load` or `build`. Every array that it gives is a copy."""

    def __init__(self, saved: SavedRun, original: api_torch.Original | None = None) -> None:
        self._scene, self._runs, self._original = saved.scene, dict(saved.runs), original

    def __repr__(self) -> str:
        problem = self._run.problem
        task = f" ({self.task} of {self.target!r})" if self.task else ""
        on = f" on {self._data.name}{task}" if self._data else ""
        return f"<nnviz.Run: {problem.table}{on}, step {self.step:,}>"

    @property
    def experiment(self) -> Experiment:
        return self._run.experiment

    @property
    def step(self) -> int:
        return self._run.step

    @property
    def target(self) -> str | None:
        """The name of what is predicted. A surface has none."""
        return task_fields(self._run.problem.description)["target"]

    @property
    def task(self) -> str | None:
        """Either "classification" or "regression"."""
        return task_fields(self._run.problem.description)["task"]

    @property
    def classes(self) -> list[str]:
        """The class names, in the order of `predict`'s columns. A single output is the second class's probability."""
        return list(self._data.classes) if self._data else []

    @property
    def notes(self) -> list[str]:
        """Notes on how a table was read, such as the rows and columns that were left out."""
        return list(self._dataset.names.notes) if self._data else []

    @property
    def stopped(self) -> str | None:
        """Why training cannot go on, if it has diverged."""
        return str(self._run.divergence) if self._run.is_stuck else None

    @property
    @_torch_defaults()
    def remarks(self) -> list[str]:
        """Warnings about poor or surprising training, each with a remedy. Usually there are none."""
        return remarks_on(self._run)

    @property
    def weights(self) -> list[Floats]:
        """[layer][unit, input], as in torch.nn.Linear."""
        table, vector = self._run.problem.table, self._run.trainer.state().parameters
        return [table.weights(vector, layer) for layer in range(table.layers)]

    @property
    def biases(self) -> list[Floats]:
        table, vector = self._run.problem.table, self._run.trainer.state().parameters
        return [table.biases(vector, layer) for layer in range(table.layers)]

    @property
    @_torch_defaults()
    def parameters(self) -> dict[str, Floats]:
        """By name. The names are those of `to_torch().named_parameters()`, for a model that has a torch form."""
        if self._run.problem.description.has("dense layers"):
            return {name: value.detach().numpy().copy() for name, value in self.to_torch().named_parameters()}
        table, vector = self._run.problem.table, self._run.trainer.state().parameters
        return {array.name: array.view(vector) for layer in range(table.layers) for array in table.of_layer(layer)}

    @property
    @_torch_defaults()
    def scores(self) -> Scores:
        """Losses and accuracies on all rows. What does not apply is NaN."""
        return tables.final_scores(self._run)

    @property
    @_torch_defaults()
    def history(self) -> dict[str, Array]:
        """`step`, and each score at those steps."""
        return tables.history_of(self._run)

    @property
    def samples(self) -> Floats:
        """A sampler's kept states: [sample, parameter], with all weights before all biases."""
        return self._run.kept_samples()[1].copy()

    @property
    def train_data(self) -> tuple[Array, Array]:
        """Inputs in their original units, and class indices or targets."""
        return _copies(self._dataset.train)

    @property
    def test_data(self) -> tuple[Array, Array]:
        return _copies(self._dataset.test)

    def train(self, steps: int) -> Self:
        """Takes this many more steps."""
        if operator.index(steps) < 0:
            raise Refusal("steps must be at least 0. To go back, use seek.")
        return self.seek(self.step + steps)

    @_torch_defaults()
    def seek(self, step: int) -> Self:
        """Goes to a step, forwards or back. Training that diverges stops short: see `stopped`."""
        if operator.index(step) < 0:
            raise Refusal("step must be at least 0.")
        self._run.seek(int(step))
        self._run.quick_scores()
        return self

    @_torch_defaults()
    def change(self, **sections: Any) -> Self:
        """Changes settings from this step on, with the keys of a file's [[changes]]."""
        change = Change.read({**_plain(sections), "step": self.step})
        self._runs[CURRENT] = self._run.branch(with_change(self.experiment, change))
        return self

    def features(self, x: ArrayLike) -> Floats:
        """Rows of raw inputs as the first layer sees them, and as the model from `to_torch` needs them."""
        return self._dataset.encode(self._raw(x))

    @_torch_defaults()
    def predict(self, x: ArrayLike) -> Floats:
        """[row, output]: probabilities, or values in the target's original units. A sampler averages its samples."""
        problem, states = self._run.problem, self.samples
        if not len(states):
            return predict(problem, self._run.trainer.model, self._raw(x))
        return problem.in_own_units(at_once(averaged(problem, states, torch.tensor(self.features(x))))[0])

    @_torch_defaults()
    def to_torch(self) -> Any:
        """The present weights in a copy of the model that the run began with, or else in a new Sequential."""
        return api_torch.trained(self._run, self._original)

    @_torch_defaults()
    def save(self, path: File) -> None:
        """The run with its history (.nnviz), or its experiment (.toml)."""
        if Path(path).suffix.lower() == EXPERIMENT_SUFFIX:
            save_with_its_table(self.experiment, Path(path))
        elif Path(path).suffix.lower() == RUN_SUFFIX:
            save_run(copies_of_runs(*self._saved), Path(path))
        else:
            raise Refusal(f"the name must end in {RUN_SUFFIX} or {EXPERIMENT_SUFFIX}. For other files, use export.")

    def save_figure(self, path: File, view: str | None = None, **options: Any) -> None:
        """One view, or the whole layout, as PNG, SVG or PDF."""
        self.export(path, what="figure", view=view, **options)

    @_torch_defaults()
    def export(self, path: File, **options: Any) -> None:
        """Exports by file extension, with the options of `nnviz export`. Give the size as `width` and `height`."""
        job = ExportOptions.read({"path": Path(path), **_plain(options)})
        check_writable(job.path)
        if job.ending not in _DRAWN:
            making.export(self._saved, job)
            return
        # Draw in a child process. A process gets only one QApplication, and an offscreen one can never show a window.
        with TemporaryDirectory(prefix="nnviz-") as folder:
            self.save(copy := Path(folder, f"run{RUN_SUFFIX}"))
            _export_process.export(copy, job, module=self._saved.scene.module)

    @property
    def _run(self) -> training.Run:
        return self._runs[CURRENT]

    @property
    def _saved(self) -> SavedRun:
        return SavedRun(self._scene.having(experiment=self.experiment), self._runs)

    @_torch_defaults()
    def _packed(self, folder: Path) -> bytes:
        """The run as bytes, to send to a window opened by `show`. Empty if the experiment alone describes it."""
        is_new = not self.step and self._saved.scene == Scene().having(experiment=self.experiment)
        return b"" if is_new else pack_run(copies_of_runs(*self._saved), folder, keeps_unused_columns=True)

    @classmethod
    @_torch_defaults()
    def _unpacked(cls, content: bytes, folder: Path, given: Self) -> Self:
        """A run that has come back from the window to which `given` was sent."""
        return cls(unpack_run(content, folder, given._saved.scene.module), given._original)

    @property
    def _data(self) -> DataSummary | None:
        return self._run.problem.description.data_or_none

    @property
    def _dataset(self) -> Dataset:
        if not self._data:
            raise Refusal("a surface has no inputs.")
        return self._run.problem.dataset

    def _raw(self, x: ArrayLike) -> Floats:
        return raw_inputs(x, self._dataset)


@_torch_defaults()
def load(file: File, slide: int | None = None, model: nn.Module | None = None, **table: Any) -> Run:
    """An experiment, a saved run, a table, or one slide of a lesson. A table takes keys of [data]: `target="price"`.

    A saved run of your own module needs `model`, an instance of the same class. Its values do not matter.
    """
    if model is not None:
        if Path(file).suffix.lower() != RUN_SUFFIX or slide is not None or table or not isinstance(model, nn.Module):
            raise Refusal(f"model= takes a torch module, and goes only with a saved run ({RUN_SUFFIX}).")
        return Run(open_run(Path(file), module=model))
    return Run(opened(Path(file), slide, _plain(table)))


@_torch_defaults()
def build(*given: Any, **settings: Any) -> Run:
    """A new run of `()`, `(x, y)`, `(model, x, y)` or `(experiment)`, with the keys of an experiment file.

    For example: `build(x, y, model={"hidden": [8, 8]}, training={"method": "adam"})`.
    """
    original, values, settings = None, dict[str, Any](), _plain(settings)
    match given:
        case (Experiment() as experiment,) if not settings:
            return _begun(experiment, None)
        case (nn.Module() as model, x, y):
            values, original = api_torch.settings_for(model, x, y, _task(settings, y), settings.get("seed", 0))
            if original is None:
                _refuse_model_settings(model, settings)
        case (nn.Module(), *_):
            raise Refusal("a model needs data to be shown on: give model, x, y.")
        case (x, y):
            values = {"data": points(x, y, task=_task(settings, y))}
            _leave_out_unused_columns(values["data"], _setting(settings, "data", "features"))
        case (_, *_):
            raise Refusal("give x and y, or a torch model with x and y, or only settings.")
    for key, value in settings.items():
        values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
    experiment = from_values(values, Path.cwd())
    if experiment.data.is_file and experiment.model.kind != "surface":
        experiment = with_options(experiment, {}, is_new=True)
    return _begun(experiment, original)


def _refuse_model_settings(model: nn.Module, settings: dict[str, Any]) -> None:
    given = settings.get("model")
    for key in given.keys() - {"output"} if isinstance(given, dict) else ():
        raise Refusal(f"model.{key} has no meaning for {type(model).__name__}, which is trained as it is.")


def _setting(settings: dict[str, Any], section: str, key: str) -> Any:
    values = settings.get(section)
    return values.get(key) if isinstance(values, dict) else None


def _task(settings: dict[str, Any], y: Any) -> str | None:
    """A squared loss on targets such as -1 and +1 means regression: as classes they would become 0 and 1."""
    output, loss = _setting(settings, "model", "output"), _setting(settings, "objective", "loss")
    fits_numbers = output == "linear" or loss == "squared" or _setting(settings, "model", "weights") is not None
    targets = as_array(y)
    are_numbers = targets.dtype.kind in "iuf" and (
        (targets.ndim == 2 and targets.shape[1] > 1) or not counts_from(0, targets)
    )
    task: str | None = _setting(settings, "data", "task")
    return task or ("regression" if fits_numbers and are_numbers else None)


def _leave_out_unused_columns(data: dict[str, Any], features: Any) -> None:
    """Drops a DataFrame's unused columns, so that they are never saved to a file."""
    columns = data.get("columns", [])
    if isinstance(features, list) and features and all(name in columns for name in features):
        used = [place for place, name in enumerate(columns) if name in features]
        data |= {
            "columns": [columns[place] for place in used],
            "x": [[row[place] for place in used] for row in data["x"]],
        }


def _begun(experiment: Experiment, original: api_torch.Original | None) -> Run:
    return Run(SavedRun(Scene().having(experiment=experiment), {CURRENT: training.Run(experiment)}), original)


def _copies(rows: Rows) -> tuple[Array, Array]:
    return rows.x.copy(), rows.y.copy()


def _plain(value: Any) -> Any:
    """Converts arrays, numpy scalars and paths to the plain values that a TOML file would hold."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else str(value) if isinstance(value, Path) else value
