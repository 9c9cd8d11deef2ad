"""Frames for an export, with no engine process: it waits for no clock, and finishes every analysis before a frame."""

import time

from nnviz.analysis.observer import Observer
from nnviz.export.options import Report
from nnviz.messages.commands import Watch
from nnviz.messages.frames import CURRENT, Frame
from nnviz.runtime.framing import frame_of
from nnviz.spec.scene import Scene
from nnviz.training.run import Run
from nnviz.training.run_file import SavedRun, copies_of_runs
from nnviz.training.workspace import Workspace

_SLICE_SECONDS = 0.05


class Replay:
    """Works on copies of the runs that it is given."""

    def __init__(self, saved: SavedRun, report: Report) -> None:
        self.scene, self._listener, self._news = saved.scene, report, ("Drawing", 0.0)
        runs, self._workspace = dict(copies_of_runs(*saved).runs), Workspace()
        self._workspace.take_up(runs.pop(CURRENT), runs.values())
        self._workspace.set_comparisons(saved.scene.comparisons)
        self._observer = Observer(self._workspace)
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
        self._workspace.seek(step)
        self._catch_up(doing)

    def _catch_up(self, doing: str | None = None) -> None:
        workspace, step = self._workspace, self._workspace.cursor
        while workspace.is_behind:
            began = time.perf_counter()
            workspace.catch_up(self._stride)
            is_quick = time.perf_counter() - began < _SLICE_SECONDS
            self._stride = min(2 * self._stride, 4096) if is_quick else max(1, self._stride // 2)
            self.tell(doing, min(1, self.step / max(1, step)))

    def revisit(self, scene: Scene, step: int) -> None:
        """Takes up another scene, and shares whatever training it has in common with the last."""
        self.scene = scene
        self._observer.forget()
        self._workspace.revisit(scene.experiment, step)
        self._workspace.set_comparisons(scene.comparisons)
        self.seek(step)

    def limit_curves(self, step: int) -> None:
        """Curves then show the later steps up to this one, which is trained to if need be, and no others."""
        workspace = self._workspace
        workspace.curve_limit = step
        workspace.revisit(workspace.current.experiment, workspace.cursor)
        self._catch_up()

    def watch(self, watch: Watch) -> None:
        self._observer.watch(watch.queries)

    def frame(self) -> Frame:
        """With all the refinements that a paused window gets."""
        self._observer.work(_SLICE_SECONDS, is_resting=True)
        while self._observer.is_busy:
            self.tell()
            self._observer.work(_SLICE_SECONDS, is_resting=True)
        if self._observer.faults:  # the window can go on without one view, but a file must not be written without it
            raise self._observer.faults.pop()
        return frame_of(self._workspace, self._observer)
