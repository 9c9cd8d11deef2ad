"""Test error against the number of training rows: the run's own settings, trained afresh on each."""

from weakref import WeakKeyDictionary

import numpy as np

from nnviz.analysis.moment import Answers, Moment
from nnviz.data.dataset import Dataset
from nnviz.data.source import Source
from nnviz.messages.arrays import Floats
from nnviz.messages.theory import DataNeeded, DataNeededRequest
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.training.posing import pose
from nnviz.training.scoring import Slow, score
from nnviz.training.state import first_state
from nnviz.training.trainer import Trainer

ROWS = (8, 16, 32, 64, 128, 256)
_TEST_ROWS = 1_000
_STEPS, _DRAWS = 400, 3
_errors: WeakKeyDictionary[Dataset, dict[Settings, float]] = WeakKeyDictionary()


def data_needed(request: DataNeededRequest, moment: Moment) -> Answers[DataNeeded]:
    """Trains only while the run rests, and carries on where it left off."""
    settings, known = moment.problem.settings, _errors.setdefault(moment.problem.dataset, {})
    if not (settings.data.is_generated and moment.description.data.classes):
        yield DataNeeded(_STEPS, 0, np.empty(0), np.empty(0))
        return
    errors = np.full((_DRAWS, len(ROWS)), np.nan)
    for draw, column in np.ndindex(errors.shape):
        rows = ROWS[column]
        values = {"seed": (settings.seed + draw) % 2**63, "data.seed": settings.data_seed, "data.drawn": None}
        values |= {"data.drawing": None, "model.weights": None, "model.biases": None}
        trial = settings.updated(
            values | {"data.samples": rows + _TEST_ROWS, "data.test_fraction": _TEST_ROWS / (rows + _TEST_ROWS)}
        )
        if trial not in known:
            yield _result(errors)
            if not moment.is_resting:
                return
            known[trial] = yield from _test_error(trial)
        errors[draw, column] = known[trial]
    yield _result(errors)


def _result(errors: Floats) -> DataNeeded:
    counts = (~np.isnan(errors)).sum(axis=0)
    done = counts > 0
    return DataNeeded(_STEPS, int(counts.min()), np.array(ROWS)[done], np.nansum(errors, axis=0)[done] / counts[done])


def _test_error(settings: Settings) -> Slow[float]:
    try:
        problem = pose(settings, Source(settings.data))
    except Refusal:
        return np.nan
    trainer = Trainer(problem, first_state(problem))
    stride = max(1, min(10, problem.rows_per_pass // 1000)) if settings.training.method in ("sgd", "adam") else 1
    while trainer.step < _STEPS:
        if not trainer.train(min(stride, _STEPS - trainer.step)):
            return np.nan
        yield
    return 1 - (yield from score(problem, trainer.objective, trainer.step)).test_accuracy
