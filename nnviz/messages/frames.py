"""What the model thread tells the window."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nnviz.messages.description import Description
from nnviz.messages.requests import Request, Result
from nnviz.spec.experiment import Experiment
from nnviz.spec.settings import Settings

CURRENT = "current"
Query = tuple[str, Request[Any]]  # a run's name, and what is asked of it


@dataclass(frozen=True)
class Divergence:
    step: int  # the last finite one
    best_step: int  # where the training loss was nearest to 0
    cause: str
    remedy: str
    values: Mapping[str, Any]  # the remedy, as dotted keys

    def __str__(self) -> str:
        return f"Training blew up after step {self.step:,}. Most likely {self.cause}."


@dataclass(frozen=True, eq=False)
class Frame:
    generation: int
    commands_obeyed: int
    step: int
    epoch: int
    furthest: int
    playing: bool
    experiment: Experiment
    settings: Settings  # as they stand at this step
    description: Description
    divergence: Divergence | None  # when the run stands on its last finite step
    results: Mapping[Query, object]
    is_settled: bool  # nothing more will come until the next command

    def get(self, request: Request[Result], run: str = CURRENT) -> Result | None:
        """The same object as in the last frame, if nothing has changed."""
        result: Any = self.results.get((run, request))
        return result  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Edited:
    """A command has replaced the experiment."""

    command: object
    experiment: Experiment
    step_before: int


@dataclass(frozen=True, eq=False)
class Refused:
    command: object
    reason: str


@dataclass(frozen=True)
class Failed:
    """A fault in nnviz itself. Training has paused; the run is intact."""

    reason: str


Notice = Edited | Refused | Failed
