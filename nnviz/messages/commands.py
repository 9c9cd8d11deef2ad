"""What the window asks of the engine. Commands take effect between two steps, in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from nnviz.messages.frames import Query
from nnviz.spec.changes import Change
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.experiment import Experiment
from nnviz.spec.ids import HasId
from nnviz.spec.scene import Scene


@dataclass(frozen=True)
class Play:
    pass


@dataclass(frozen=True)
class Pause:
    pass


@dataclass(frozen=True)
class Step:
    """Pauses, and moves on or back."""

    steps: int = 1


@dataclass(frozen=True)
class FinishEpoch:
    pass


@dataclass(frozen=True)
class Seek:
    step: int


@dataclass(frozen=True)
class SetPace:
    steps_per_second: float  # infinity is flat out


@dataclass(frozen=True)
class StopAt:
    step: int | None


@dataclass(frozen=True, eq=False)
class Open(HasId):
    experiment: Experiment


@dataclass(frozen=True, eq=False)
class OpenRun(HasId):
    path: Path
    folder: Path | None = None  # that the paths in it start from, if not its own


@dataclass(frozen=True, eq=False)
class SaveRun(HasId):
    path: Path
    scene: Scene
    is_light: bool = False  # nnviz's own copy: quick to write, slower to rewind in


@dataclass(frozen=True, eq=False)
class SetComparisons(HasId):
    """Sets the ghosts and rivals. A run that has been opened or restarted has none until this follows."""

    comparisons: Comparisons


@dataclass(frozen=True, eq=False)
class Revisit(HasId):
    """Goes to an experiment as it was at a step."""

    experiment: Experiment
    step: int
    checkpoints: Path | None = None  # a saved run that may spare a new engine some of the training


@dataclass(frozen=True, eq=False)
class Apply(HasId):
    """Makes the change at whatever step the run has reached."""

    change: Change
    gesture: object = None  # one id for all the changes of a drag, which are undone together
    note: str = ""  # for the user, once the change has been made


@dataclass(frozen=True, eq=False)
class Restart(HasId):
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Check(HasId):
    """Asks whether these can be opened, and changes nothing."""

    experiments: tuple[tuple[str, Experiment], ...] = ()  # each with the place that a refusal should name
    run_file: Path | None = None


@dataclass(frozen=True)
class Preload:
    """Names bundled data sets that will be needed soon."""

    sources: frozenset[str]


@dataclass(frozen=True)
class Watch:
    queries: frozenset[Query]


@dataclass(frozen=True)
class Acknowledge:
    """The last frame is on the screen."""

    painting_seconds: float = 0.0


# After one of these, a frame that is already on its way shows a run that has gone.
NewGeneration = Open | OpenRun | Revisit | Restart
Editing = NewGeneration | Apply
# A notice with the same id says how it went.
Answered = Editing | SetComparisons | SaveRun | Check
# Frames say how many of the others have been obeyed.
Uncounted = Acknowledge | Check | Preload
Command = Answered | Uncounted | Play | Pause | Step | FinishEpoch | Seek | SetPace | StopAt | Watch


def without_the_superseded(waiting: list[Command]) -> list[Command]:
    """A drag sends commands faster than a slow one can be obeyed. Of those in a row, only the last matters."""
    kept = [command for command in waiting if isinstance(command, Acknowledge)]
    others = [command for command in waiting if not isinstance(command, Acknowledge)]
    superseded = [_supersedes(later, command) for command, later in pairwise(others)]
    return [*kept, *(command for command, is_stale in zip_longest(others, superseded) if not is_stale)]


def _supersedes(later: Command, earlier: Command) -> bool:
    if isinstance(later, Apply) and isinstance(earlier, Apply):
        return (
            later.gesture is not None and later.gesture == earlier.gesture and later.change.overwrites(earlier.change)
        )
    return isinstance(later, Seek | Watch) and type(later) is type(earlier)
