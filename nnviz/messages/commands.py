"""What the window asks of the model thread. Commands take effect between two steps, in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any, ClassVar

from nnviz.messages.frames import Query
from nnviz.spec.changes import Change
from nnviz.spec.company import Company
from nnviz.spec.experiment import Experiment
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
class Open:
    experiment: Experiment


@dataclass(frozen=True, eq=False)
class OpenRun:
    path: Path


@dataclass(frozen=True, eq=False)
class SaveRun:
    path: Path
    scene: Scene
    is_light: bool = False  # nnviz's own copy: quick to write, slower to rewind in
    is_quiet: ClassVar[bool] = False  # whether its sender reports a failure itself


@dataclass(frozen=True, eq=False)
class Accompany:
    """Sets the ghosts and rivals. A new generation has none until this follows it."""

    company: Company


@dataclass(frozen=True, eq=False)
class Revisit:
    """Goes back to an experiment as it was at a step."""

    experiment: Experiment
    step: int


@dataclass(frozen=True, eq=False)
class Apply:
    """Makes the change at whatever step the run has reached."""

    change: Change
    gesture: object = None  # one object for all the changes of a drag, which are undone together
    note: str = ""  # for the user, once the change has been made


@dataclass(frozen=True, eq=False)
class Restart:
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Watch:
    queries: frozenset[Query]


@dataclass(frozen=True)
class Acknowledge:
    """The last frame is on the screen."""


@dataclass(frozen=True)
class Quit:
    pass


# After one of these, a frame that is already on its way shows a run that has gone.
NewGeneration = Open | OpenRun | Revisit | Restart
Editing = NewGeneration | Apply
Command = (
    Editing
    | Accompany
    | SaveRun
    | Play
    | Pause
    | Step
    | FinishEpoch
    | Seek
    | SetPace
    | StopAt
    | Watch
    | Acknowledge
    | Quit
)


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
