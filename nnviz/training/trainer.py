"""The training loop."""

import math
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor

from nnviz.messages.arrays import Array, Floats
from nnviz.spec.names import SAMPLERS, SEARCHES
from nnviz.training.batches import batches
from nnviz.training.methods import METHODS
from nnviz.training.problem import Problem
from nnviz.training.repeatable import repeatable
from nnviz.training.state import State
from nnviz.training.step_context import Proposal, StepContext

# A loss or a sum of squared weights above this counts as infinite: float32 overflows soon after.
CEILING = 1e36


def _is_finite(w: Tensor) -> bool:
    return w.dot(w).item() < CEILING


class Trainer:
    """Trains from a state, with fixed settings."""

    @repeatable()
    def __init__(self, problem: Problem, state: State, batches_ahead: int = 256) -> None:
        self.problem = problem
        self.step, self.epoch, self.rows_seen, self.shape_since_step = (
            state.step,
            state.epoch,
            state.rows_seen,
            state.shape_since_step,
        )
        self.model = problem.model(state.parameters, state.buffers)
        self.objective = problem.objective(self.model)
        self.context, self.chain = StepContext(problem, self.objective), state.chain
        self._method = METHODS[problem.settings.training.method]
        self.memory = self._method.init(self.model.parameters)
        for name, array in state.memory.items():
            self.memory[name].numpy()[...] = array
        self._batches = batches(problem, state.epoch, state.rows_seen, batches_ahead)
        self._noise_at = problem.noise()

    @repeatable()
    def train(self, steps: int) -> bool:
        """Returns False if the sum of squared weights has passed CEILING. It may then have stopped early."""
        spec, w, memory, noise_at = (self.problem.settings.training, self.model.parameters, self.memory, self._noise_at)
        gradient_of, update, context = self.objective.gradient, self._method.step, self.context
        # The check costs a twentieth of a small step. Gradient descent never comes back from so far, so once is enough.
        checks_each_step = spec.method in (*SEARCHES, *SAMPLERS)
        for step in range(self.step, self.step + steps):
            x, target, self.epoch, self.rows_seen = next(self._batches)
            context.step = step
            context.batch = batch = x, target, noise_at(step, x.shape[0]) if noise_at else ()
            update(w, gradient_of(*batch), memory, spec.learning_rate / (1 + spec.decay * step), context)
            self.step = step + 1
            if checks_each_step and not _is_finite(w):
                return False
        return _is_finite(w)

    def steps_until(self, epoch: int) -> int:
        """How many steps are left before this many epochs are done."""
        rows, size = self.problem.row_count("train") or 1, self.problem.batch_size or 1  # with no data, a step each
        return math.ceil((rows - self.rows_seen) / size) + (epoch - self.epoch - 1) * math.ceil(rows / size)

    def state(self) -> State:
        memory = {name: tensor.numpy().copy() for name, tensor in self.memory.items() if tensor.numpy().any()}
        parameters = self.model.parameters.numpy().copy()
        buffers = {name: tensor.numpy().copy() for name, tensor in self.model.buffers.items()}
        counts = self.epoch, self.rows_seen, self.shape_since_step, self.chain
        return State(self.step, parameters, memory, *counts, buffers)


class Update(NamedTuple):
    gradient: Floats  # of the batch's loss, with the penalties
    after: Floats
    memory: dict[str, Array]  # the optimiser's state after the step
    proposal: Proposal | None  # only for a sampler
    state: State  # after the step
    is_finite: bool


def next_update(problem: Problem, state: State, between_passes: Callable[[], None] = lambda: None) -> Update:
    """Computes exactly the step that training will take next, on a copy."""
    trainer = Trainer(problem, state, batches_ahead=1)
    trainer.context.is_watched, trainer.context.between_passes = True, between_passes
    is_finite, after = trainer.train(1), trainer.state()
    memory = {name: tensor.numpy() for name, tensor in trainer.memory.items()}
    return Update(trainer.model.gradient.numpy(), after.parameters, memory, trainer.context.proposal, after, is_finite)
