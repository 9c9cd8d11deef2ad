"""Test error against the number of training rows: the run's own settings, trained afresh on each."""

from weakref import WeakKeyDictionary

import numpy as np

from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import Dataset
from nnviz.data.source import Source
from nnviz.data.splitting import subset
from nnviz.messages.arrays import Floats
from nnviz.messages.radial import DataNeeded, DataNeededRequest
from nnviz.spec.data import DataSpec
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.training.problems import make_problem
from nnviz.training.scoring import Slow, score
from nnviz.training.state import first_state
from nnviz.training.trainer import Trainer

ROWS = (16, 32, 64, 128, 256)
_POOL = 2_000  # rows to draw from, and as many to test on
_STEPS, _DRAWS = 400, 8
_errors: WeakKeyDictionary[Dataset, dict[tuple[Settings, int], float]] = WeakKeyDictionary()


class TrainingSubset(Source):
    """A subset of the training rows, chosen by the run's seed. A larger subset contains the smaller ones."""

    def __init__(self, data: DataSpec, rows: int) -> None:
        super().__init__(data)
        self._rows = rows

    def dataset(self, data: DataSpec, seed: int) -> Dataset:
        pool = super().dataset(data, seed)
        return pool.with_rows(pool.train.at(subset(len(pool.train), self._rows, seed)), pool.test, pool.names)


def data_needed(request: DataNeededRequest, snapshot: RunSnapshot) -> Answers[DataNeeded]:
    """Trains only while the run is paused, and resumes where it left off."""
    settings, known = snapshot.problem.settings, _errors.setdefault(snapshot.problem.dataset, {})
    if not (settings.data.is_generated and snapshot.description.data.classes):
        yield DataNeeded(_STEPS, 0, np.empty(0), np.empty(0), np.empty(0))
        return
    errors = np.full((_DRAWS, len(ROWS)), np.nan)
    values: dict[str, object] = {"data.seed": settings.data_seed, "data.samples": 2 * _POOL, "data.test_fraction": 0.5}
    values |= dict.fromkeys(("data.drawn", "data.drawing", "model.weights", "model.biases"))
    for draw in range(_DRAWS):
        trial = settings.updated(values | {"seed": (settings.seed + draw) % 2**63})
        for column, rows in enumerate(ROWS):
            if (trial, rows) not in known:
                yield _result(errors)
                if not snapshot.is_resting:
                    return
                known[trial, rows] = yield from _test_error(trial, rows)
            errors[draw, column] = known[trial, rows]
    yield _result(errors)


def _result(errors: Floats) -> DataNeeded:
    counts = (~np.isnan(errors)).sum(axis=0)
    done = counts > 0
    doubts = np.nanstd(errors[:, done], axis=0) / np.sqrt(np.maximum(1, counts[done] - 1))
    return DataNeeded(_STEPS, int(counts.min()), np.array(ROWS)[done], np.nanmean(errors[:, done], axis=0), doubts)


def _test_error(settings: Settings, rows: int) -> Slow[float]:
    try:
        problem = make_problem(settings, TrainingSubset(settings.data, rows))
    except Refusal:
        return np.nan
    trainer = Trainer(problem, first_state(problem))
    stride = max(1, min(10, problem.rows_per_pass // 1000)) if settings.training.method in ("sgd", "adam") else 1
    while trainer.step < _STEPS:
        if not trainer.train(min(stride, _STEPS - trainer.step)):
            return np.nan
        yield
    return 1 - (yield from score(problem, trainer.objective, trainer.step)).test_accuracy
