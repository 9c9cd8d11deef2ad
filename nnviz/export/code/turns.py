"""What the changes of one step do, worked out by nnviz's own rules but without any training."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nnviz.export.sequential import named_arrays
from nnviz.messages.arrays import Array, Floats
from nnviz.spec.changes import Change
from nnviz.training.problem import Problem
from nnviz.training.state import State, changed


def is_same_data(before: Problem, after: Problem) -> bool:
    def arrays(problem: Problem) -> list[Floats]:
        return [tensor.numpy() for tensor in (*problem.rows("train"), *problem.rows("test"))]

    return before is after or all(map(np.array_equal, arrays(before), arrays(after), strict=False))


def trained_on(state: State, problem: Problem, steps: int) -> State:
    """Where the batches have got to. The parameters are not followed."""
    rows, size = len(problem.dataset.train), problem.batch_size
    left = -(-(rows - state.rows_seen) // size)
    if steps < left:
        return replace(state, step=state.step + steps, rows_seen=state.rows_seen + steps * size)
    epochs, batches = divmod(steps - left, -(-rows // size))
    return replace(state, step=state.step + steps, epoch=state.epoch + 1 + epochs, rows_seen=batches * size)


def outcome(before: Problem, state: State, changes: list[Change]) -> tuple[Problem, State, Array]:
    """Also each parameter's old index, or −1 if the changes set it. Two sets of labels are sent through to tell."""
    outcomes = []
    for offset in (0, 1):
        problem, labelled = (
            before,
            replace(state, parameters=np.arange(before.shape.size, dtype=float) + offset, shape_since_step=-1),
        )
        for change in changes:
            problem, labelled = changed(problem, labelled, change)
        outcomes.append(labelled)
    first, second = (each.parameters for each in outcomes)
    return problem, outcomes[0], np.where(first == second, -1, first).astype(int)


def survivors(before: Problem, after: Problem, origins: Array, values: Floats) -> Iterator[str]:
    """Lines that copy them from the old model into the new."""
    old = named_arrays(before, np.arange(before.shape.size))
    for name, sources in named_arrays(after, origins).items():
        if not (kept := np.nonzero(sources >= 0))[0].size:
            continue
        old_name, indices = next((key, at) for key, at in old.items() if at.min() <= sources[kept][0] <= at.max())
        was = np.unravel_index(sources[kept] - indices.min(), indices.shape)
        new_part, old_part = _picked(kept, sources.shape), _picked(was, indices.shape)
        yield f'model.state_dict()["{name}"][{new_part}] = old["{old_name}"][{old_part}]'
        for place in itertools.product(*(sorted(set(axis.tolist())) for axis in kept)):
            if sources[place] < 0:  # set by hand at this same step
                yield f'model.state_dict()["{name}"][{place}] = {float(named_arrays(after, values)[name][place])!r}'


def _picked(indices: tuple[Array, ...], shape: tuple[int, ...]) -> str:
    """Survivors are whole rows and columns."""
    axes = [list(dict.fromkeys(axis.tolist())) for axis in indices]
    if all(axis == list(range(len(axis))) for axis in axes):
        return ", ".join(":" if len(axis) == size else f":{len(axis)}" for axis, size in zip(axes, shape, strict=True))
    return f"np.ix_({', '.join(map(str, axes))})"
