"""What the engine tells the window."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from traceback import format_exception
from typing import Any

from nnviz.messages.description import Description
from nnviz.messages.requests import Request
from nnviz.spec.experiment import Experiment
from nnviz.spec.scene import Scene
from nnviz.spec.settings import Settings

CURRENT = "current"
Query = tuple[str, Request[Any]]  # a run's name, and what is asked of it


@dataclass(frozen=True)
class Divergence:
    step: int  # the last step that can be shown
    symptom: str
    calm_step: int  # a step from before the divergence began
    cause: str
    remedy: str
    values: Mapping[str, Any]  # the remedy, as dotted keys

    def __str__(self) -> str:
        return f"Training stopped at step {self.step:,}: {self.symptom}. Most likely {self.cause}."


@dataclass(frozen=True, eq=False)
class RunStatus:
    """The state of one of the displayed runs."""

    step: int
    experiment: Experiment
    settings: Settings
    description: Description
    trained: int  # how many parameters training may move
    divergence: Divergence | None


@dataclass(frozen=True, eq=False)
class Frame:
    generation: int  # the id of the last command that opened, revisited or restarted a run
    commands_obeyed: int
    step: int
    epoch: int
    furthest: int
    playing: bool
    experiment: Experiment
    settings: Settings  # in force at this step
    description: Description
    divergence: Divergence | None  # set only when every run of the race has stopped
    statuses: Mapping[str, RunStatus]  # of the current run, its rivals and the ghosts
    results: Mapping[Query, object]
    is_settled: bool  # nothing more will come until the next command
    broken: frozenset[Query] = frozenset()  # queries whose analyses raised an exception
    awaited: frozenset[Query] = frozenset()  # queries whose first results are still being computed
    is_in_a_slow_step: bool = False
    update_rule: str = ""  # the optimiser's docstring
    curves_end: int = 0  # after a rewind, curves run on to this step

    def in_force(self, key: str, run: str = CURRENT) -> Any:
        """A setting's present value, with any default that depends on the data filled in."""
        settings, description = self.statuses[run].settings, self.statuses[run].description
        section, _, name = key.partition(".")
        if (value := settings.get(key)) is not None or section not in ("data", "objective"):
            return value
        if not (data := description.data_or_none):
            return None
        from_the_data = {
            "data.task": data.task,
            "data.test_fraction": round(data.test_rows / (data.test_rows + data.train_rows), 2),
            "objective.loss": description.loss,
        }
        return from_the_data[key] if key in from_the_data else getattr(settings.data.filled(), name)

    def get[Result](self, request: Request[Result], run: str = CURRENT) -> Result | None:
        """The same object as in the last frame, if nothing has changed."""
        result: Any = self.results.get((run, request))
        return result  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Edited:
    """A command has replaced the experiment."""

    command_id: int
    experiment: Experiment
    step_before: int
    furthest: int
    left_behind: int | None = None  # the old run's furthest step, if the edit branched off earlier
    scene: Scene | None = None  # of a saved run


@dataclass(frozen=True)
class Saved:
    command_id: int
    furthest: int


@dataclass(frozen=True)
class Done:
    command_id: int


@dataclass(frozen=True)
class Refused:
    command_id: int
    reason: str
    is_fault: bool = False  # an internal error, which is also reported separately as Failed


class ChildProcessFault(RuntimeError):
    """An error from another process. Its traceback is in a note."""


@dataclass(frozen=True)
class Failed:
    """An internal error in nnviz. The run is intact."""

    reason: str
    summary: str = field(default="", compare=False)
    traceback: str = field(default="", compare=False)

    @classmethod
    def of(cls, error: Exception, summary: str = "nnviz hit an internal error") -> Failed:
        return cls(f"{type(error).__name__}: {error}", summary, "".join(format_exception(error)))

    def as_error(self) -> ChildProcessFault:
        error = ChildProcessFault(self.reason)
        error.add_note(self.traceback)
        return error


Answer = Edited | Saved | Done | Refused
Notice = Answer | Failed
