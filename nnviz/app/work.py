"""An open document: its file, its last saved state and its recovery copy. Undo can switch between documents."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nnviz.spec.comparisons import Comparisons
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import MAX_FILE_MB
from nnviz.spec.scene import Scene


class SavedState(NamedTuple):
    """The state stored in a file. The experiment includes its table."""

    experiment: Experiment
    comparisons: Comparisons
    furthest: float

    @classmethod
    def of(cls, scene: Scene, furthest: float) -> SavedState:
        return cls(scene.experiment, scene.comparisons, furthest)

    def covers(self, scene: Scene, furthest: float) -> bool:
        return (self.experiment, self.comparisons) == (
            scene.experiment,
            scene.comparisons,
        ) and furthest <= self.furthest


class OpenFile:
    """The file that Save writes to, with its version when nnviz last read or wrote it."""

    def __init__(self, path: Path) -> None:
        self.path, self._version = path, _version(path)

    @property
    def has_changed_on_disk(self) -> bool:
        return _version(self.path) not in (self._version, None)


@dataclass(eq=False)
class Work:
    file: OpenFile | None = None
    saved: SavedState | None = None  # None if it has never been saved
    furthest: int = 0  # the step that it has been trained to
    saves_under_way: int = 0
    copy: Path | None = None  # for recovery
    copied: SavedState | None = None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    def resume(self, scene: Scene) -> None:
        """On resuming with a different experiment, starts a new recovery copy, so that the old one survives."""
        if self.copied and self.copied.experiment != scene.experiment:
            self.copy = self.copied = None

    def is_saved(self, scene: Scene) -> bool:
        return self.saved is not None and self.saved.covers(scene, self.furthest)

    def is_safe(self, scene: Scene) -> bool:
        """Whether it is on disk, in its file or in its recovery copy."""
        return self.is_saved(scene) or (self.copied is not None and self.copied.covers(scene, self.furthest))


def _version(path: Path) -> object:
    """A content hash if the file is small, because a backup program may touch a file without changing it."""
    try:
        status = path.stat()
        if status.st_size > MAX_FILE_MB * 2**20 or not path.is_file():
            return status.st_size, status.st_mtime_ns
        return hashlib.sha256(path.read_bytes()).digest()
    except OSError:
        return None
