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
from nnviz.spec.module import PickledModule
from nnviz.spec.scene import Scene


@dataclass(frozen=True)
class Play:
    pass


@dataclass(frozen=True)
class Pause:
    pass


@dataclass(frozen=True)
class Step:
    """Pauses, then steps forwards or backwards."""

    steps: int = 1


@dataclass(frozen=True)
class FinishEpoch:
    pass


@dataclass(frozen=True)
class Seek:
    step: int


@dataclass(frozen=True)
class SetPace:
    steps_per_second: float  # infinity means full speed


@dataclass(frozen=True)
class StopAt:
    step: int | None


@dataclass(frozen=True)
class LimitCurves:
    """After a rewind, curves show the later steps only up to this one, so that a slide gives nothing away."""

    step: int | None


@dataclass(frozen=True, eq=False)
class Open(HasId):
    experiment: Experiment


@dataclass(frozen=True, eq=False)
class OpenRun(HasId):
    path: Path
    folder: Path | None = None  # the base of its relative paths, if not the file's own folder
    module: PickledModule | None = None  # which a run of a torch module needs


@dataclass(frozen=True, eq=False)
class SaveRun(HasId):
    path: Path
    scene: Scene
    is_light: bool = False  # for nnviz's internal copies: quicker to write, slower to rewind


@dataclass(frozen=True, eq=False)
class SetComparisons(HasId):
    """Sets the ghosts and rivals. A run that has been opened or restarted has none until this follows."""

    comparisons: Comparisons


@dataclass(frozen=True, eq=False)
class Revisit(HasId):
    """Goes to an experiment as it was at a step."""

    experiment: Experiment
    step: int
    checkpoints: Path | None = None  # a saved run whose checkpoints may save a restarted engine some training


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

    experiments: tuple[tuple[str, Experiment], ...] = ()  # each with the location to name in an error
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


# After one of these, any frame already in transit shows the previous run.
NewGeneration = Open | OpenRun | Revisit | Restart
Editing = NewGeneration | Apply
# These get a reply with the same id.
Answered = Editing | SetComparisons | SaveRun | Check
# These are left out of `Frame.commands_obeyed`.
Uncounted = Acknowledge | Check | Preload
Command = Answered | Uncounted | Play | Pause | Step | FinishEpoch | Seek | SetPace | StopAt | LimitCurves | Watch


def without_the_superseded(waiting: list[Command]) -> list[Command]:
    """Drops each command that the next one overrides, because a drag can send them faster than they are handled."""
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
