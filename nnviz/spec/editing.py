"""What the window's edits do to an experiment. The result is always a complete recipe for the run."""

import math
from collections.abc import Mapping
from typing import Any

from nnviz.spec.changes import Change, LiveChange
from nnviz.spec.experiment import Experiment
from nnviz.spec.settings import Settings

_DEFINES_THE_PROBLEM = ("data.source", "data.target", "data.task", "model.kind", "model.surface", "model.formula")
_DRAWS_THE_WEIGHTS = ("seed", "model.init", "model.start", "model.placement", "model.radius")


def with_change(experiment: Experiment, change: Change) -> Experiment:
    """Adds a change at its step, and discards any live changes after that step."""
    past = [earlier for earlier in experiment.changes if earlier.step <= change.step]
    future = [c for c in experiment.changes if c.step > change.step and not isinstance(c, LiveChange)]
    start = experiment.start
    if change.step == 0 and not past and _can_start_with(start, change):
        return Experiment.of(change.applied_to(start), future)
    if past and _supersedes(change, past[-1]):
        past.pop()
    return Experiment.of(start, [*past, change, *future])


def restarted(experiment: Experiment, now: Settings, step: int, values: Mapping[str, Any]) -> Experiment:
    """A restart with the current settings plus `values`. Changes scheduled by the file are kept."""
    if is_new_problem(values):
        fitted_to_the_old_problem = ("model.weights", "model.biases", "model.start", "objective.loss")
        fresh = {**dict.fromkeys(fitted_to_the_old_problem), "model.output": "auto"}
        return Experiment.of(now.updated({**fresh, **values}))

    redrawn = any(key in values for key in _DRAWS_THE_WEIGHTS)
    start = experiment.start.updated({"model.weights": None, "model.biases": None} if redrawn else {})
    kept: list[Change] = []
    carried: dict[str, Any] = {}
    for change in experiment.changes:
        if not isinstance(change, LiveChange) or (change.step == 0 and not redrawn):
            kept.append(change)
        elif change.step <= step:
            reshaped = change.is_surgery or "hidden" in change.model
            keys = [*change.values, *(("model.hidden", "model.activation", "model.bases") if reshaped else ())]
            carried |= {key: now.get(key) for key in keys}
    at_start = {key: value for key, value in values.items() if Settings.restarts(key)}
    carried |= {key: value for key, value in values.items() if key not in at_start}
    again = Experiment.of(start.updated(at_start), kept)
    return with_change(again, LiveChange.setting(carried)) if carried else again


def with_target(name: str, old: str, features: tuple[str, ...] | None) -> dict[str, Any]:
    """The [data] keys for predicting another column. The old target becomes an input; unused columns stay unused."""
    swapped = features and tuple(each for each in (*features, old) if each and each != name)
    return {"target": name, "task": None, "features": swapped or None}


def is_new_problem(values: Mapping[str, Any]) -> bool:
    return any(key in values for key in _DEFINES_THE_PROBLEM)


def first_difference(one: Experiment, other: Experiment) -> float:
    """The first step at which two runs differ: -1 if they start differently, infinity if they never differ."""
    if one.start != other.start:
        return -1
    for mine, theirs in zip(one.changes, other.changes, strict=False):
        if mine is not theirs and mine != theirs:
            return min(mine.step, theirs.step)
    shared = min(len(one.changes), len(other.changes))
    extra = one.changes[shared:] + other.changes[shared:]
    return extra[0].step if extra else math.inf


def _can_start_with(start: Settings, change: Change) -> bool:
    """Whether a change at step 0 can be merged into the initial settings."""
    has_given_weights = start.model.weights is not None or start.model.biases is not None
    may_reshape = bool(change.data) or "hidden" in change.model or "output" in change.model
    return not (change.edits or change.is_surgery or (has_given_weights and may_reshape))


def _supersedes(change: Change, last: Change) -> bool:
    """A drag on a paused run leaves one change, not one for each move of the mouse."""
    return isinstance(last, LiveChange) and last.step == change.step and change.overwrites(last)
