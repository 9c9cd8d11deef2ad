"""The curves of a run on all of its rows. While training, a large data set is scored on a sample only."""

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.training.run import Run
from nnviz.training.scoring import Slow, score
from nnviz.training.series import Series

# Multiplications to spend on each doubling of the step count: about a third of a second.
_BUDGET = 8_000_000_000
_RECENT_CHANGES = 8


def full_steps(run: Run, before: int) -> list[int]:
    """The recorded steps to score on all rows. There are fewer of them when scoring is expensive."""
    problem, history = run.problem, run.history
    cost = (problem.row_count("train") + problem.row_count("test") or 1) * problem.cost_of_a_row()
    per_doubling = min(history.scores.per_doubling, max(1, _BUDGET // cost))
    schedule = Series(0, np.float64, 1 << per_doubling.bit_length() - 1)
    changes = sorted({change.step for change in run.experiment.changes if change.step < before})[-_RECENT_CHANGES:]
    steps = history.scores.before(before)[0]
    return [*steps[schedule.are_due(steps) | np.isin(steps, changes)].tolist()]


def full_scores(run: Run, steps: list[int]) -> Slow[tuple[Array, Floats]]:
    """The steps, and `Scores.values` at each. Results are cached in the history."""
    history, known = run.history, run.history.full_scores
    if wanted := [step for step in steps if step not in known]:
        replay = run.branch(run.experiment)
        for step in wanted:
            replay.approach(step)
            while replay.step < step and not replay.is_stuck:
                yield
                replay.advance_briefly(min(step - replay.step, _steps_at_once(replay)))
            if replay.step == step:
                known[step] = (yield from score(replay.problem, replay.trainer.objective, step)).values
            history.departure = history.departure or replay.history.departure
            yield
    steps = [step for step in steps if step in known]
    return np.array(steps, np.int64), np.array([known[step] for step in steps]).reshape(-1, 5)


def _steps_at_once(run: Run) -> int:
    return max(1, min(32, run.problem.rows_per_pass // (3 * run.problem.batch_size or 1)))
