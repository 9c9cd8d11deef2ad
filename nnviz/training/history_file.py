"""A run's history as plain values and arrays, and back again."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from nnviz.messages.arrays import Array
from nnviz.spec.changes import after
from nnviz.training.history import Checkpoint, History
from nnviz.training.methods import METHODS
from nnviz.training.problems import make_problem
from nnviz.training.run import Run
from nnviz.training.scoring import quick_rows, sampled_rows
from nnviz.training.series import Series
from nnviz.training.state import State
from nnviz.training.trainer import CEILING

# Each of a State's counters, with its key in the file.
_COUNTS = {"step": "step", "epoch": "epoch", "rows_seen": "rows_seen", "shape_since_step": "born", "chain": "chain"}


@dataclass
class ArrayStore:
    """Where the manifest's arrays are kept, by name."""

    arrays: dict[str, Array]
    _names: dict[int, str] = field(default_factory=dict)

    def put(self, array: Array) -> str:
        """An array that several runs share is kept once."""
        name = self._names.setdefault(id(array), f"array {len(self.arrays)}")
        self.arrays[name] = array
        return name

    def take(self, name: str, dimensions: int) -> Array:
        array = self.arrays[name]
        require(array.ndim == dimensions and array.dtype.kind in "fi")
        return array


def pack_history(run: Run, budget: int, store: ArrayStore) -> dict[str, Any]:
    history = run.history
    history.limit(budget)
    # Include the current state, so that the run resumes from exactly these weights on any machine.
    states = {checkpoint.state.step: checkpoint.state for checkpoint in (*history.checkpoints, run.checkpoint())}
    ordered = [states[step] for step in sorted(states)]
    vectors = [array.ravel() for state in ordered for array in (state.parameters, *state.memory.values())]
    return {
        "step": run.step,
        "furthest": run.furthest,
        "interval": history.interval,
        "checkpoints": [
            {
                **{key: getattr(state, name) for name, key in _COUNTS.items()},
                "memory": {name: array.size if array.ndim else 0 for name, array in state.memory.items()},
            }
            for state in ordered
        ],
        "vectors": store.put(np.concatenate(vectors)),
        "buffers": {
            name: store.put(np.stack([state.buffers[name].ravel() for state in ordered], dtype=float))
            for name in run.problem.first_buffers()
        },
        "scores": _pack_series(history.scores, store),
        "full_scores": store.put(np.array([(at, *row) for at, row in history.full_scores.items()]).reshape(-1, 6)),
        "trails": {
            shape_since_step: _pack_series(series, store) for shape_since_step, series in history.trails.items()
        },
        "samples": {chain: _pack_series(series, store) for chain, series in history.samples.items()},
        "gradients": {
            shape_since_step: _pack_series(series, store) for shape_since_step, series in history.gradients.items()
        },
    }


def unpack_history(run: Run, packed: dict[str, Any], store: ArrayStore) -> Run:
    """Restores a new run's saved history. Raises ValueError if it does not match the experiment."""
    buffers = {name: store.take(packed["buffers"][name], 2) for name in run.problem.first_buffers()}
    first, *others = _checkpoints(run, packed["checkpoints"], store.take(packed["vectors"], 1), buffers)
    require(first.state.step == 0 and packed["interval"] >= 1 and 0 <= packed["step"] <= packed["furthest"] < 2**53)
    require(any(checkpoint.state.step == packed["step"] for checkpoint in (first, *others)))
    history = History(first)
    history.interval = int(packed["interval"])
    history.keep(*others)
    history.scores = _unpack_series(packed["scores"], 0, 5, store)
    history.loaded_until = int(packed["furthest"])
    history.is_sampled = _was_sampled(run)
    if "full_scores" in packed:  # format 1 has none
        require((full := store.take(packed["full_scores"], 2)).shape[1] == 6)
        history.full_scores = {int(at): tuple(row) for at, *row in full.tolist()}
    for shape_since_step in {*packed["trails"], *packed["gradients"], *packed["samples"]}:
        changes = [change for change in run.experiment.changes if change.step <= int(shape_since_step)]
        table = make_problem(after(run.experiment.start, changes), run.source).table
        for key, series, width in (
            ("trails", history.trails, table.size),
            ("gradients", history.gradients, table.layers),
            ("samples", history.samples, table.size),
        ):
            if shape_since_step in packed[key]:
                series[int(shape_since_step)] = _unpack_series(
                    packed[key][shape_since_step], int(shape_since_step), width, store
                )
    require(history.scores.before(1)[0].size == 1)
    require((np.abs(history.scores.before(math.inf)[1][:, 0]) < CEILING).all())
    for weights in (*history.trails.values(), *history.samples.values()):
        require(np.isfinite(weights.before(packed["furthest"])[1]).all())
    require(run.resume(history, int(packed["step"]), int(packed["furthest"])))
    return run


def _was_sampled(run: Run) -> bool:
    settings, was_sampled = run.experiment.start, run.history.is_sampled
    for change in run.experiment.changes:
        settings = change.applied_to(settings)
        if not was_sampled and (change.data.keys() - {"noise"} or change.model or change.insert):
            problem = make_problem(settings, run.source)
            was_sampled = sampled_rows(problem, quick_rows(problem)) is not None
    return was_sampled


def _checkpoints(run: Run, packed: list[dict[str, Any]], vectors: Array, buffers: dict[str, Array]) -> list[Checkpoint]:
    problem, changes, checkpoints = make_problem(run.experiment.start, run.source), list(run.experiment.changes), []
    for row, each in enumerate(packed):
        counts = {name: int(each[key]) for name, key in _COUNTS.items()}
        if made := [change for change in changes if change.step < counts["step"]]:
            problem, changes = make_problem(after(problem.settings, made), run.source), changes[len(made) :]
        size, memory = problem.table.size, {}
        parameters, vectors = vectors[:size], vectors[size:]
        remembered = METHODS[problem.settings.training.method].init(torch.empty(size))
        for name, length in each["memory"].items():
            memory[name], vectors = vectors[: length or 1].reshape(remembered[name].shape), vectors[length or 1 :]
        require(len(parameters) == size and min(counts.values()) >= 0 and counts["shape_since_step"] <= counts["step"])
        require(max(counts.values()) < 2**53 and counts["chain"] <= counts["step"])
        require(counts["shape_since_step"] in (0, *(change.step for change in run.experiment.changes)))
        require(np.isfinite(parameters).all())
        require(counts["rows_seen"] < (problem.row_count("train") or 1))
        kept = {
            name: buffers[name][row].reshape(first.shape).astype(first.dtype)
            for name, first in problem.first_buffers().items()
        }
        state = State(parameters=parameters, memory=memory, buffers=kept, **counts)
        checkpoints.append(Checkpoint(problem.settings, state))
    require(not len(vectors))
    return checkpoints


def _pack_series(series: Series, store: ArrayStore) -> dict[str, Any]:
    steps, rows = series.before(math.inf)
    return {"per_doubling": series.per_doubling, "steps": store.put(steps), "rows": store.put(rows)}


def _unpack_series(packed: dict[str, Any], origin: int, width: int, store: ArrayStore) -> Series:
    steps, rows = store.take(packed["steps"], 1), store.take(packed["rows"], 2)
    require(rows.shape == (len(steps), width) and packed["per_doubling"] in (1, 2, 4, 8, 16, 32, 64))
    require(
        steps.dtype == np.int64 and (steps >= origin).all() and (steps < 2**53).all() and (np.diff(steps) > 0).all()
    )
    require(rows.dtype.kind == "f")
    return Series(width, rows.dtype.type, int(packed["per_doubling"]), origin).holding(steps, rows)


def require(holds: bool | np.bool_) -> None:
    if not holds:
        raise ValueError("the parts of the file do not fit together")
