"""What a Python program and the window that it has opened with `nnviz.show` tell each other."""

from dataclasses import dataclass
from pathlib import Path

from nnviz.spec.experiment import Experiment


@dataclass(frozen=True)
class ShowRun:
    experiment: Experiment
    saved_run: bytes  # empty if the experiment alone describes the run
    folder: Path  # the base of the saved run's relative paths
    lesson: Path | None


@dataclass(frozen=True)
class SendTheRun:
    pass


@dataclass(frozen=True)
class CloseWindow:
    pass


@dataclass(frozen=True)
class WindowIsOpen:
    pass


@dataclass(frozen=True)
class CopyOfTheRun:
    saved_run: bytes  # empty if it could not be written
    folder: Path
    is_last: bool  # the window has closed
