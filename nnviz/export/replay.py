"""The model thread's loop, turned by hand: it waits for no clock, and finishes every analysis before a frame."""

import time
from queue import SimpleQueue

from nnviz.analysis.observer import Observer
from nnviz.export.order import Report
from nnviz.messages.commands import Watch
from nnviz.messages.frames import CURRENT, Frame, Notice
from nnviz.runtime.loop import Loop
from nnviz.spec.scene import Scene
from nnviz.training.run import Run
from nnviz.training.run_file import SavedRun, snapshot
from nnviz.training.workspace import Workspace

_SLICE_SECONDS = 0.05


class _Thorough(Observer):
    """Every frame gets the refinements that a paused window gets."""

    def __init__(self, workspace: Workspace, replay: "Replay") -> None:
        super().__init__(workspace)
        self._replay = replay

    def work(self, seconds: float, is_resting: bool, is_hurried: bool = False) -> None:
        super().work(_SLICE_SECONDS, is_resting=True)
        while self.is_busy:
            self._replay.tell()
            super().work(_SLICE_SECONDS, is_resting=True)


class Replay(Loop):
    """Works on copies of the runs that it is given."""

    def __init__(self, saved: SavedRun, report: Report) -> None:
        self._frames: list[Frame] = []
        super().__init__(SimpleQueue(), self._frames.append, _fail)
        self.scene, self._listener, self._news = saved.scene, report, ("Drawing", 0.0)
        runs = dict(snapshot(*saved).runs)
        self._workspace.take_up(runs.pop(CURRENT), runs.values())
        self._workspace.accompany(saved.scene.company)
        self._observer = _Thorough(self._workspace, self)
        self._stride = 1

    @property
    def run_on_show(self) -> Run:
        return self._workspace.current

    @property
    def step(self) -> int:
        return self._workspace.leader.step

    def tell(self, doing: str | None = None, share: float = 0.0) -> None:
        """With no news, it repeats the last, which gives the listener a chance to cancel."""
        self._news = (doing, share) if doing else self._news
        self._listener(*self._news)

    def seek(self, step: int, doing: str | None = None) -> None:
        """Goes there, or as far as training stays finite."""
        workspace = self._workspace
        workspace.seek(step)
        while workspace.is_behind:
            began = time.perf_counter()
            workspace.catch_up(self._stride)
            is_quick = time.perf_counter() - began < _SLICE_SECONDS
            self._stride = min(2 * self._stride, 4096) if is_quick else max(1, self._stride // 2)
            self.tell(doing, self.step / max(1, step))

    def revisit(self, scene: Scene, step: int) -> None:
        """Takes up another scene, and shares whatever training it has in common with the last."""
        self.scene = scene
        self._observer.forget()
        self._workspace.revisit(scene.experiment, step)
        self._workspace.accompany(scene.company)
        self.seek(step)

    def watch(self, watch: Watch) -> None:
        self._observer.watch(watch.queries)

    def frame(self) -> Frame:
        self._frame()
        return self._frames.pop()


def _fail(notice: Notice) -> None:
    """The window can go on without one view. A file must not be written without it."""
    raise RuntimeError(notice)
