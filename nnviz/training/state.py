"""The state needed to resume a run from a step, and how a change alters it."""

from dataclasses import dataclass, field, replace

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.spec.changes import Change
from nnviz.spec.refusal import Refusal
from nnviz.training.problem import Problem
from nnviz.training.problems import make_problem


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
    buffers: dict[str, Array] = field(default_factory=dict)  # such as batch norm's running statistics

    @property
    def acceptance(self) -> float:
        """The fraction of a sampler's proposals that were accepted."""
        proposals = self.step - self.chain
        return float(self.memory.get("accepted", 0)) / proposals if proposals else np.nan

    @property
    def nbytes(self) -> int:
        return self.parameters.nbytes + sum(array.nbytes for array in (*self.memory.values(), *self.buffers.values()))


def first_state(problem: Problem) -> State:
    return State(0, problem.first_parameters(), {}, buffers=problem.first_buffers())


def changed_problem(problem: Problem, change: Change) -> Problem:
    """The problem after a change. Raises Refusal if the change does not fit the model."""
    settings = change.applied_to(problem.settings)
    after = problem if settings is problem.settings else make_problem(settings, problem.source)
    for edit in change.edits:
        if after.table.has(edit.address):
            continue
        if edit.parameter:
            raise Refusal(f"edits: the model has no parameter {edit.parameter}.")
        place = f"layer {edit.layer}, unit {edit.unit}" + (f", input {edit.input}" if edit.input is not None else "")
        raise Refusal(f"edits: a {after.table} network has no {place} (counting from 0).")
    return after


def changed(before: Problem, state: State, change: Change) -> tuple[Problem, State]:
    after = changed_problem(before, change)
    if is_reshaped(before, after):
        parameters = after.carried_over(before, state.parameters, change)
        state = replace(state, parameters=parameters, shape_since_step=state.step)
    old, new = before.settings, after.settings
    # Samples of one posterior must not be mixed with those of another, or with a state set by hand.
    is_new_chain = new.training.is_sampler and bool(change.edits or change.data or change.model or change.objective)
    is_new_method = (old.training.method, before.trained) != (new.training.method, after.trained)
    if is_new_method or is_new_chain or is_reshaped(before, after):
        state = replace(state, memory={}, chain=state.step)
    if state.rows_seen >= after.row_count("train") > 0:
        state = replace(state, epoch=state.epoch + 1, rows_seen=0)
    if change.edits:
        parameters = state.parameters.copy()
        for edit in change.edits:
            parameters[after.table.index(edit.address)] = edit.value
        state = replace(state, parameters=parameters)
    return after, state


def is_reshaped(before: Problem, after: Problem) -> bool:
    if before.table != after.table:
        return True
    return after.description.has("data") and before.description.data.features != after.description.data.features
