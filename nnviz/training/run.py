"""A run: an experiment being trained, with its history."""

import math
from bisect import bisect_left, bisect_right
from copy import copy
from operator import attrgetter
from typing import Self

import numpy as np

from nnviz.data.source import Source, naming, with_table
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.frames import Divergence
from nnviz.messages.results import Scores
from nnviz.spec.changes import Change
from nnviz.spec.editing import first_difference
from nnviz.spec.experiment import Experiment
from nnviz.spec.ids import new_id
from nnviz.spec.refusal import Refusal
from nnviz.training.chain import keeping
from nnviz.training.divergence import diagnose, has_run_away
from nnviz.training.history import Checkpoint, History
from nnviz.training.problem import Problem
from nnviz.training.problems import make_problem
from nnviz.training.scoring import at_once, is_expensive_to_score, is_finite, quick_rows, sampled_rows, score
from nnviz.training.series import Series
from nnviz.training.slow_steps import SLOW, SlowStep, step_cost
from nnviz.training.state import changed, changed_problem, first_state
from nnviz.training.trainer import Trainer, Update

_STEP = attrgetter("step")


def _with_its_table(experiment: Experiment) -> Experiment:
    if experiment.model.kind == "surface":
        return experiment
    with naming(experiment.data):
        data = with_table(experiment.data)
    return experiment if data is experiment.data else experiment.model_copy(update={"data": data})


class Run:
    """The state at a step always includes the changes scheduled for that step."""

    trainer: Trainer

    def __init__(self, experiment: Experiment, source: Source | None = None) -> None:
        self.experiment = experiment = _with_its_table(experiment)
        self.source = source if source and source.serves(experiment.data) else Source(experiment.data)
        self.furthest = 0
        self.divergence: Divergence | None = None
        self._slow_update: Update | None = None  # the next step, if it was computed on another thread
        # Differs between runs whose histories may differ, so that a view knows when to redraw its curves.
        self.history_id = new_id()
        problem = make_problem(experiment.start, self.source)
        self._check(problem, experiment.changes)
        first = Checkpoint(problem.settings, first_state(problem))
        self.history = History(first, is_expensive_to_score(problem))
        if not self._restore(first):
            raise Refusal("the loss is infinite or undefined at the start: the weights or the inputs are out of range.")

    @property
    def step(self) -> int:
        return self.trainer.step

    @property
    def problem(self) -> Problem:
        return self.trainer.problem

    @property
    def trail(self) -> Series:
        return self.history.trail(self.trainer.shape_since_step, self.problem.table.size)

    @property
    def gradient_sizes(self) -> Series:
        return self.history.gradient_sizes(self.trainer.shape_since_step, self.problem.table.layers)

    @property
    def is_stuck(self) -> bool:
        return self.divergence is not None and self.step >= self.divergence.step

    def kept_samples(self) -> tuple[Array, Floats]:
        """The steps and parameter vectors of the samples kept so far."""
        rule, series = keeping(self.problem, self.trainer.chain), self.history.samples.get(self.trainer.chain)
        if rule is None or series is None:
            return np.empty(0, int), np.empty((0, self.problem.table.size))
        steps, states = series.before(self.step + 1)
        counted = rule.among(steps, self.step)
        return (steps, states) if counted.all() else (steps[counted], states[counted])

    def advance(self, steps: int) -> None:
        """Trains for this many steps, or up to the last finite state."""
        goal = min(self.step + steps, self.divergence.step if self.divergence else math.inf)
        if not self._train_until(goal) and not self.is_stuck:
            (self._stop if self._has_run_away() else self._fall_back)()
        self.furthest = max(self.furthest, self.step)

    def advance_briefly(self, steps: int) -> bool:
        """Like `advance`, but waits only briefly for a slow step. Returns False if that step is still running."""
        if step_cost(self.problem) > SLOW and not self.is_stuck:
            self._slow_update, steps = SlowStep.after(self.problem, self.trainer.state()).result(), 1
            if self._slow_update is None:
                return False
        self.advance(steps)
        return True

    def approach(self, step: int) -> None:
        """Jumps to the latest known state from which training can reach this step."""
        checkpoint = self.history.checkpoint_for(step)
        if not checkpoint.state.step <= self.step <= step:
            self._restore(checkpoint)

    def seek(self, step: int) -> None:
        self.approach(step)
        self.advance(step - self.step)

    def quick_scores(self) -> Scores:
        """Scores the current step. If the scores are not finite, first rewinds to the last finite step."""
        if (scores := self._finite_scores()) is None:
            self._fall_back()
            return self.quick_scores()
        return scores

    def recent_scores(self) -> Scores:
        """The current step's scores if they are cheap to compute, otherwise the last recorded ones."""
        if not is_expensive_to_score(self.problem):
            return self.quick_scores()
        steps, values = self.history.scores.before(self.step + 1)
        train, test, penalty, *accuracies = values[-1].tolist()
        sampled = sampled_rows(self.problem, quick_rows(self.problem))
        return Scores(int(steps[-1]), train, test, penalty, accuracies[0], accuracies[1], sampled)

    def branch(self, experiment: Experiment) -> Self:
        """A run of another experiment that shares this history. Its step is no later than where the two differ."""
        parting = first_difference(self.experiment, experiment)
        if parting < 0:
            return type(self)(experiment, self.source)
        child = copy(self)
        child.experiment, child.history = experiment, self.history.cut(parting)
        child.furthest = int(min(self.furthest, parting))
        if self.divergence and parting <= self.divergence.step + 1:
            child.divergence = None
        if not parting == self.step == self.furthest:
            child.history_id = new_id()
        start = child.history.checkpoint_for(parting) if parting < self.step else self.checkpoint()
        if not child._restore(start):
            raise Refusal("that would make the loss infinite or undefined.")
        child._check(child.problem, experiment.changes[bisect_right(experiment.changes, child.step, key=_STEP) :])
        if not child.divergence and not child._changes_at(child.step) and child._has_run_away():
            child._stop()  # the change that let it continue has been undone
        return child

    def checkpoint(self) -> Checkpoint:
        """A checkpoint of the current step, from before that step's changes."""
        return self._arrival if self._changes_at(self.step) else Checkpoint(self.problem.settings, self.trainer.state())

    def resume(self, history: History, step: int, furthest: int) -> bool:
        """Continues from a saved history. Returns False if the state at `step` is not finite."""
        self.history, self.furthest = history, furthest
        if not (self._restore(history.checkpoint_for(step)) and self._finite_scores()):
            return False
        if self._has_run_away():
            self._stop()
        return True

    @staticmethod
    def _check(problem: Problem, changes: tuple[Change, ...]) -> None:
        for change in changes:
            try:
                problem = changed_problem(problem, change)
            except Refusal as refusal:
                raise Refusal(f"changes at step {change.step}: {refusal}") from None

    def _changes_at(self, step: int) -> tuple[Change, ...]:
        changes = self.experiment.changes
        return changes[bisect_left(changes, step, key=_STEP) : bisect_right(changes, step, key=_STEP)]

    def _train_until(self, goal: float) -> bool:
        changes = self.experiment.changes
        while (step := self.step) < goal:
            upcoming = bisect_right(changes, step, key=_STEP)
            next_change = changes[upcoming].step if upcoming < len(changes) else math.inf
            recorded = [series.next_due(step) for series in (self.history.scores, self.gradient_sizes, self.trail)]
            rule = keeping(self.problem, self.trainer.chain)
            next_sample = rule.next_after(step) if rule else math.inf
            stop = int(min(goal, next_change, self.history.next_checkpoint(step), next_sample, *recorded))
            if not self._train(stop - step):
                return False
            if stop > (sizes := self.gradient_sizes).last_step and sizes.is_due(stop):
                sizes.add(stop, self.problem.table.layer_sizes(self.trainer.model.gradient.numpy()))
            if stop == next_sample:
                samples = self.history.samples_of(self.trainer.chain, self.problem.table.size)
                if stop > samples.last_step:
                    samples.add(stop, self._parameters)
            if stop <= self.history.loaded_until:
                self._rejoin_the_record()
            if self.history.wants_checkpoint(stop):
                self.history.keep(Checkpoint(self.problem.settings, self.trainer.state()))
            if stop == next_change:
                is_sound = self._restore(Checkpoint(self.problem.settings, self.trainer.state()))
            else:
                is_sound = self._record(was_changed=False) and not (
                    stop == self.history.scores.last_step and self._has_run_away()
                )
            if not is_sound:
                return False
        return True

    def _train(self, steps: int) -> bool:
        update, self._slow_update = self._slow_update, None
        if update is None:
            return self.trainer.train(steps)
        self.trainer = Trainer(self.problem, update.state)
        self.trainer.model.gradient.numpy()[...] = update.gradient
        return update.is_finite

    def _rejoin_the_record(self) -> None:
        """A replay may drift on another machine, so reset to each saved checkpoint on reaching it, as a seek would."""
        saved = self.history.checkpoint_for(self.step).state
        if saved.step == self.step and not np.array_equal(self._parameters, saved.parameters):
            self.history.compare(self.step, self._parameters, saved.parameters)
            self.trainer = Trainer(self.problem, saved)

    @property
    def _parameters(self) -> Floats:
        return self.trainer.model.parameters.numpy()

    def _restore(self, checkpoint: Checkpoint) -> bool:
        """Loads a checkpoint and applies the changes at its step."""
        self._arrival = checkpoint
        problem, state = make_problem(checkpoint.settings, self.source), checkpoint.state
        changes = self._changes_at(state.step)
        for change in changes:
            problem, state = changed(problem, state, change)
        self.trainer = Trainer(problem, state)
        return self._record(was_changed=bool(changes))

    def _record(self, was_changed: bool) -> bool:
        step, curves, trail = self.step, self.history.scores, self.trail
        if step > curves.last_step and (was_changed or curves.is_due(step)):
            if (scores := self._finite_scores()) is None:
                return False
            curves.add(step, scores.values)
            self.history.is_sampled |= scores.sampled is not None
        if step > trail.last_step and trail.is_due(step):
            trail.add(step, self._parameters)
        elif 0 < step <= self.history.loaded_until:
            steps, rows = trail.before(step + 1)
            if len(steps) and steps[-1] == step:
                self.history.compare(step, self._parameters, rows[-1])
        return True

    def _finite_scores(self) -> Scores | None:
        return scores if is_finite(self.problem, scores := self._scores()) else None

    def _scores(self) -> Scores:
        return at_once(score(self.problem, self.trainer.objective, self.step, quick_rows(self.problem)))

    def _has_run_away(self) -> bool:
        """Checked only at recorded steps, against the loss at the start and just after the last change."""
        steps, scores = self.history.scores.before(self.step + 1)
        changes = self.experiment.changes
        made = bisect_right(changes, self.step, key=_STEP)
        since = min(int(steps.searchsorted(changes[made - 1].step)), len(steps) - 1) if made else 0
        usual = max(abs(scores[0, 0]), abs(scores[since, 0]))
        return steps[-1] == self.step and has_run_away(self.problem, float(scores[-1, 0]), float(usual))

    def _fall_back(self) -> None:
        """Bisects between the last scored step and this one for the last finite step, and stops there."""
        bad = self.step
        good = int(self.history.scores.before(bad)[0][-1])
        while bad - good > 1:
            middle = (good + bad) // 2
            if self._replay(middle) and self._finite_scores():
                good = middle
            else:
                bad = middle
        self._replay(good)
        self._stop()

    def _stop(self) -> None:
        """Stops the run at the current step and diagnoses the divergence."""
        step = self.furthest = self.step
        self.history = self.history.cut(step + 1)
        replayed = copy(self)

        def replay(at: int) -> tuple[Problem, Floats, float]:
            replayed._replay(at)
            return replayed.problem, replayed.trainer.state().parameters, replayed._scores().train_loss

        self.divergence = diagnose(step, self.history.scores.before(step + 1), replay)

    def _replay(self, step: int) -> bool:
        return self._restore(self.history.checkpoint_for(step)) and self._train_until(step)
