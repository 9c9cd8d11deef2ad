"""The state needed to resume a run from a step, and how a change alters it."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.spec.changes import Change
from nnviz.spec.refusal import Refusal
from nnviz.training.problem import Problem
from nnviz.training.problem_kinds import make_problem


@dataclass(frozen=True, eq=False)
class State:
    """Random numbers depend only on the seed and the step or epoch, so no generator state is stored."""

    step: int
    parameters: Floats
    memory: dict[str, Array]  # the optimiser's state, omitting arrays that are all 0
    epoch: int = 0
    rows_seen: int = 0  # in this epoch
    shape_since_step: int = 0  # the step at which the network got its shape
    chain: int = 0  # the step at which the optimiser or sampler was last reset

    @property
    def acceptance(self) -> float:
        """The fraction of a sampler's proposals that were accepted."""
        proposals = self.step - self.chain
        return float(self.memory.get("accepted", 0)) / proposals if proposals else np.nan

    @property
    def nbytes(self) -> int:
        return self.parameters.nbytes + sum(array.nbytes for array in self.memory.values())


def first_state(problem: Problem) -> State:
    return State(0, problem.first_parameters(), {})


def changed_problem(problem: Problem, change: Change) -> Problem:
    """The problem after a change. Raises Refusal if the change does not fit the network."""
    settings = change.applied_to(problem.settings)
    after = problem if settings is problem.settings else make_problem(settings, problem.source)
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
        state = replace(state, parameters=_survivors(before, after, state, change), shape_since_step=state.step)
    old, new = before.settings, after.settings
    # Samples of one posterior must not be mixed with those of another, or with a state set by hand.
    is_new_chain = new.training.is_sampler and bool(change.edits or change.data or change.model or change.objective)
    is_new_method = (old.training.method, before.trained) != (new.training.method, after.trained)
    if is_new_method or is_new_chain or is_reshaped(before, after):
        state = replace(state, memory={}, chain=state.step)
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
    """Parameters for the new shape. Surviving units keep their biases and the weights between them; others are new."""
    # One entry per new column of units, starting at the inputs: (its old column, its units' old indices), or None.
    old_features = {name: place for place, name in enumerate(before.description.data.features)}
    hidden = [o and (o[0] + 1, o[1]) for o in change.lineage(before.settings.model)]
    same_outputs = (before.shape.widths[-1] == 1) == (after.shape.widths[-1] == 1)
    columns = [
        (0, [old_features.get(name, -1) for name in after.description.data.features]),
        *hidden,
        (before.shape.layers, list(range(before.shape.widths[-1]))) if same_outputs else None,
    ]
    vector = after.fresh_parameters(state.step)
    for layer, (source, target) in enumerate(pairwise(columns)):
        if target is None:
            continue
        old_layer = target[0] - 1
        units, old_units = _kept(target[1], after.shape.widths[layer + 1])
        if layer < after.shape.biased_layers:
            after.shape.biases(vector, layer)[units] = before.shape.biases(state.parameters, old_layer)[old_units]
        if source is not None and source[0] == old_layer:
            inputs, old_inputs = _kept(source[1], after.shape.widths[layer])
            old_weights = before.shape.weights(state.parameters, old_layer)[np.ix_(old_units, old_inputs)]
            after.shape.weights(vector, layer)[np.ix_(units, inputs)] = old_weights
    return vector


def _kept(old_places: list[int], width: int) -> tuple[Array, Array]:
    places = np.array(old_places[:width], int)
    return np.flatnonzero(places >= 0), places[places >= 0]
