"""What the window asks of the model thread. Commands take effect between two steps, in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nnviz.messages.frames import Query
from nnviz.spec.changes import Change
from nnviz.spec.experiment import Experiment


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
class Revisit:
    """Goes back to an experiment as it was at a step."""

    experiment: Experiment
    step: int


@dataclass(frozen=True, eq=False)
class Apply:
    """Makes the change at whatever step the run has reached."""

    change: Change
    gesture: object = None  # one object for all the changes of a drag, which are undone together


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
NewGeneration = Open | Revisit | Restart
Editing = NewGeneration | Apply
Command = Editing | Play | Pause | Step | FinishEpoch | Seek | SetPace | StopAt | Watch | Acknowledge | Quit
