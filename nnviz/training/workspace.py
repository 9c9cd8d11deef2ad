"""The open runs, and the step that they should reach (the cursor)."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from nnviz.messages.frames import CURRENT
from nnviz.spec.changes import Change
from nnviz.spec.comparisons import MAX_LANES, Comparisons, rival_name, rival_of
from nnviz.spec.editing import first_difference, restarted, with_change
from nnviz.spec.experiment import Experiment
from nnviz.spec.ids import new_id
from nnviz.spec.refusal import Refusal
from nnviz.training.history import BUDGET
from nnviz.training.run import Run
from nnviz.training.state import is_reshaped

# Earlier runs make undo instant. Anything older is replayed from its experiment.
_EARLIER_RUNS = MAX_LANES + 2
_SHARE_OF_THE_RESTING = 0.2


class Workspace:
    """An operation that raises Refusal leaves every run unchanged."""

    def __init__(self) -> None:
        self.runs: dict[str, Run] = {}  # the current one, its rivals and the ghosts
        self.comparisons = Comparisons()
        self.cursor = 0
        self.curve_limit: int | None = None  # the last step that curves may show after a rewind
        self._look_ahead = 0  # a step that the racing runs train to first, before they come back to the cursor
        self.is_in_a_slow_step = False  # as of the last `catch_up`
        self._earlier: deque[Run] = deque(maxlen=_EARLIER_RUNS)

    @property
    def current(self) -> Run:
        return self.runs[CURRENT]

    @property
    def racing(self) -> list[Run]:
        return [self.current, *(self.runs[rival_name(lane + 1)] for lane in range(len(self.comparisons.rivals)))]

    @property
    def leader(self) -> Run:
        """The run that sets the race's step: the current one, unless it has diverged."""
        racing = self.racing
        return next((run for run in racing if not run.is_stuck), None) or max(racing, key=lambda run: run.step)

    @property
    def curves_end(self) -> int:
        """The step that curves run on to after a rewind: the furthest that every lane still in the race has reached."""
        racing = self.racing
        reached = [run.furthest for run in racing if not run.divergence] or [max(run.furthest for run in racing)]
        return min(reached if self.curve_limit is None else [*reached, self.curve_limit])

    @property
    def is_behind(self) -> bool:
        return bool(self.runs and self._lagging())

    def seek(self, step: int) -> None:
        """Moves the cursor. Each run jumps to its nearest known state, and `catch_up` trains the rest of the way."""
        self.cursor, self._look_ahead = step, 0
        for run in self.racing:
            run.approach(step)

    def catch_up(self, most_steps: int) -> None:
        done = [run.advance_briefly(min(most_steps, goal - run.step)) for run, goal in self._lagging()]
        self.is_in_a_slow_step = not all(done)
        for run in self.racing if self._look_ahead else ():
            if run.step > self._goal(run):
                run.approach(self.cursor)
        if self.leader.is_stuck:
            self.cursor = min(self.cursor, self.leader.step)

    def give_up(self) -> None:
        """After an internal error: drops the comparisons and any pending seek, so that nothing more is trained."""
        if self.runs:
            self.take_up(self.current)

    def open(self, experiment: Experiment) -> None:
        self.take_up(Run(experiment))

    def take_up(self, run: Run, spare: Iterable[Run] = ()) -> None:
        """Makes a run current, with no comparisons. `spare` runs are cached for comparisons that are set later."""
        self._earlier.extend(reversed(self.runs.values()))
        spare = list(spare)
        self._earlier = deque([*self._earlier, *spare], maxlen=max(_EARLIER_RUNS, len(spare) + len(self.runs)))
        self.runs, self.comparisons, self.cursor = {CURRENT: run}, Comparisons(), run.step
        self._look_ahead = 0
        self._share_memory()

    def revisit(self, experiment: Experiment, step: int, spare: Iterable[Run] = ()) -> None:
        """Goes to a step of an experiment, reusing `spare` runs if it can. For the current experiment, only seeks.

        It first trains up to any `curve_limit`, so that a slide has the same curves however it is reached.
        """
        self._earlier.extend(spare)
        if self.runs and self.current.experiment == experiment:
            self.seek(step)
        else:
            self.take_up(self._nearest(experiment, step))
            self.cursor = step
        self._look_ahead = self.curve_limit if self.curve_limit and self.curve_limit > step else 0

    def restart(self, values: Mapping[str, Any]) -> None:
        run = self.current
        self.take_up(Run(restarted(run.experiment, run.problem.settings, run.step, values), run.source))

    def change(self, change: Change) -> int | None:
        """Applies a change at the current step. If that discards later steps, returns the furthest of them."""
        parent, step = self.current, self.leader.step
        experiment = with_change(parent.experiment, change.model_copy(update={"step": step}))
        children = {CURRENT: parent.branch(experiment)}
        children |= self._rivals(experiment, self.comparisons, step)
        left_behind = parent.furthest if step < parent.furthest else None
        if left_behind or (step and is_reshaped(parent.problem, children[CURRENT].problem)):
            self._earlier.append(parent)
        self.runs |= children
        self.seek(step)
        self._share_memory()
        return left_behind

    def set_comparisons(self, comparisons: Comparisons) -> None:
        if comparisons == self.comparisons:
            return
        runs = {CURRENT: self.current, **self._rivals(self.current.experiment, comparisons, self.cursor)}
        for ghost in comparisons.ghosts:
            known = self.runs.get(ghost.name)
            is_known = known is not None and known.experiment == ghost.experiment and known.step <= ghost.step
            runs[ghost.name] = known if known and is_known else self._nearest(ghost.experiment, ghost.step)
        self._earlier.extend(run for name, run in self.runs.items() if name not in runs)
        self.runs, self.comparisons = runs, comparisons
        self._share_memory()

    def _rivals(self, experiment: Experiment, comparisons: Comparisons, step: int) -> dict[str, Run]:
        rivals = {}
        for lane, values in enumerate(comparisons.rivals, start=1):
            try:
                known = self.runs.get(rival_name(lane))
                wanted = rival_of(experiment, values)
                is_known = known is not None and first_difference(known.experiment, wanted) >= 0
                rivals[rival_name(lane)] = known.branch(wanted) if known and is_known else self._nearest(wanted, step)
            except Refusal as refusal:
                raise Refusal(f"Lane {lane + 1} of the race: {refusal}") from None
        return rivals

    def _nearest(self, experiment: Experiment, step: int) -> Run:
        """A run of the experiment, branched from the known run that gets closest to the step without passing it."""

        def shared_steps(run: Run) -> tuple[float, bool]:
            shared = min(first_difference(run.experiment, experiment), run.furthest, step)
            return shared, run.source.serves(experiment.data)

        known = max([*self.runs.values(), *reversed(self._earlier)], key=shared_steps, default=None)
        run = known.branch(experiment) if known else Run(experiment)
        run.history_id = new_id()
        run.approach(step)
        return run

    def _goal(self, run: Run) -> int:
        is_ahead_unknown = run.furthest < self._look_ahead and not run.divergence
        return max(self.cursor, self._look_ahead) if is_ahead_unknown else self.cursor

    def _lagging(self) -> list[tuple[Run, int]]:
        goals = [(run, self._goal(run)) for run in self.racing]
        goals += [(self.runs[ghost.name], ghost.step) for ghost in self.comparisons.ghosts]
        return [(run, goal) for run, goal in goals if run.step < goal and not run.is_stuck]

    def _share_memory(self) -> None:
        """Divides one memory budget among all histories. Runs that are not training get a small share."""
        racing = self.racing
        resting = [run for run in (*self.runs.values(), *self._earlier) if run not in racing]
        for runs, share in ((racing, 1 - _SHARE_OF_THE_RESTING), (resting, _SHARE_OF_THE_RESTING)):
            for run in runs:
                run.history.limit(int(BUDGET * share / len(runs)))
