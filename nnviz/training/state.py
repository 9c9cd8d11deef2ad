"""All that a run needs to carry on from a step, and what a change does to it."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.model.initialisation import drawn
from nnviz.spec.changes import Change
from nnviz.spec.refusal import Refusal
from nnviz.training.posing import pose
from nnviz.training.problem import Problem


@dataclass(frozen=True, eq=False)
class State:
    """Chance is a function of the seed and the step or epoch, so these fields are the random state too."""

    step: int
    parameters: Floats
    memory: dict[str, Array]  # the method's, without what is still all 0
    epoch: int = 0
    rows_seen: int = 0  # in this epoch
    born: int = 0  # the step at which the network got its shape

    @property
    def nbytes(self) -> int:
        return self.parameters.nbytes + sum(array.nbytes for array in self.memory.values())


def first_state(problem: Problem) -> State:
    return State(0, problem.first_parameters(), {})


def changed_problem(problem: Problem, change: Change) -> Problem:
    """Refuses a change that does not fit."""
    settings = change.applied_to(problem.settings)
    after = problem if settings is problem.settings else pose(settings, problem.source)
    for edit in change.edits:
        if not after.shape.has(edit.address):
            place = f"layer {edit.layer}, unit {edit.unit}" + (
                f", input {edit.input}" if edit.input is not None else ""
            )
            raise Refusal(f"edits: a {after.shape} network has no {place} (counting from 0).")
    return after


def changed(before: Problem, state: State, change: Change) -> tuple[Problem, State]:
    after = changed_problem(before, change)
    if is_reshaped(before, after):
        state = replace(state, parameters=_survivors(before, after, state, change), memory={}, born=state.step)
    old, new = before.settings, after.settings
    if (old.training.method, old.model.train_biases) != (new.training.method, new.model.train_biases):
        state = replace(state, memory={})
    if state.rows_seen >= len(after.dataset.train):
        state = replace(state, epoch=state.epoch + 1, rows_seen=0)
    if change.edits:
        parameters = state.parameters.copy()
        for edit in change.edits:
            parameters[after.shape.index(edit.address)] = edit.value
        state = replace(state, parameters=parameters)
    return after, state


def is_reshaped(before: Problem, after: Problem) -> bool:
    return before.shape != after.shape or before.description.data.features != after.description.data.features


def _survivors(before: Problem, after: Problem, state: State, change: Change) -> Floats:
    """Newly drawn parameters, but for the units that live on and the weights between them."""
    # Columns of units count from the inputs. Each new one knows its old column, and its units' old places.
    old_features = {name: place for place, name in enumerate(before.description.data.features)}
    hidden = [o and (o[0] + 1, o[1]) for o in change.lineage(before.settings.model)]
    same_outputs = (before.shape.widths[-1] == 1) == (after.shape.widths[-1] == 1)
    columns = [
        (0, [old_features.get(name, -1) for name in after.description.data.features]),
        *hidden,
        (before.shape.layers, list(range(before.shape.widths[-1]))) if same_outputs else None,
    ]
    vector = drawn(after.shape, after.settings.model.init, after.settings.seed, occasion=state.step)
    for layer, (source, target) in enumerate(pairwise(columns)):
        if target is None:
            continue
        old_layer = target[0] - 1
        units, old_units = _kept(target[1], after.shape.widths[layer + 1])
        after.shape.biases(vector, layer)[units] = before.shape.biases(state.parameters, old_layer)[old_units]
        if source is not None and source[0] == old_layer:
            inputs, old_inputs = _kept(source[1], after.shape.widths[layer])
            old_weights = before.shape.weights(state.parameters, old_layer)[np.ix_(old_units, old_inputs)]
            after.shape.weights(vector, layer)[np.ix_(units, inputs)] = old_weights
    return vector


def _kept(old_places: list[int], width: int) -> tuple[Array, Array]:
    places = np.array(old_places[:width], int)
    return np.flatnonzero(places >= 0), places[places >= 0]
