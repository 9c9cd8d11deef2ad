"""Plays an experiment at full speed in the real window, and counts the frames that are actually painted."""

import gc
import math
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch  # noqa: F401  (on Windows, torch fails to load after Qt)
from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, QTimer, Slot
from PySide6.QtWidgets import QWidget

from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.session import Session
from nnviz.app.window import Window
from nnviz.bench.baseline import baseline_steps_per_second
from nnviz.data.source import Source
from nnviz.messages.arrays import Floats
from nnviz.messages.commands import Play, SetPace
from nnviz.messages.frames import Frame
from nnviz.messages.results import DecisionMap
from nnviz.spec.experiment import Experiment
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import ViewName
from nnviz.spec.stopping import scratch
from nnviz.stage.stage import Stage
from nnviz.training.problems import make_problem
from nnviz.views.view import View

SIZE = QSize(1920, 1080)
_WARM_UP_SECONDS = 0.7
_BASELINE_SECONDS = 1.0


@dataclass(frozen=True)
class Report:
    network: str
    window: str
    seconds: float
    fps: float
    map_fps: float  # decision map updates per second: a large network's map takes several frames
    gap_p99_ms: float
    steps_per_second: float
    baseline_steps_per_second: float
    baseline_ratio: float


@dataclass(frozen=True)
class Played:
    gaps: Floats  # between frames, in seconds
    steps: int = 0
    maps: int = 0
    pictures: dict[ViewName, int] = field(default_factory=dict)  # how many new ones each view painted

    @property
    def seconds(self) -> float:
        return float(self.gaps.sum())

    @property
    def fps(self) -> float:
        return len(self.gaps) / self.seconds

    @property
    def gap_p99_ms(self) -> float:
        return 1000 * float(np.percentile(self.gaps, 99))

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.seconds


class PaintCounter(QObject):
    """Counts frames in which the step advanced and a view painted a new result. Each is timed by its last paint."""

    def __init__(self, session: Session, stage: Stage, readout: QWidget | None) -> None:
        """`readout`, a widget that shows the step, counts as a view."""
        super().__init__(stage)
        self._results: dict[View, list[object]] = {view: [] for view in stage.shown}
        self._unpainted: dict[QObject, View | None] = {}
        self._step = -1
        self.painted: dict[int, float] = {}  # by step
        self.steps_of: dict[View, set[int]] = {view: set() for view in stage.shown}
        self.map_steps: set[int] = set()
        self._readouts = [readout] if readout else []
        for canvas in (*self._readouts, *(canvas for view in self._results for canvas in view.canvases())):
            canvas.installEventFilter(self)
        session.frame_ready.connect(self._on_frame)

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        if frame.step != self._step:
            self._step, self._unpainted = frame.step, dict.fromkeys(self._readouts)
            for view, last in self._results.items():
                self._results[view] = [feed.result for feed in view.feeds]
                self._unpainted |= dict.fromkeys(view.canvases() if self._results[view] != last else (), view)
            self.map_steps |= {result.step for result in frame.results.values() if isinstance(result, DecisionMap)}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and watched in self._unpainted:
            self.painted[self._step] = time.perf_counter()
            if view := self._unpainted.pop(watched):
                self.steps_of[view].add(self._step)
        return False


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop, loop.quit)
    loop.exec()


def measure(experiment: Experiment, seconds: float) -> Report:
    """The baseline is timed before and after, and the two averaged, as a machine's speed drifts."""
    problem = make_problem(experiment.start, Source(experiment.data))
    if not problem.description.has("dense layers") or experiment.training.is_sampler:
        raise Refusal("bench compares a network's training with PyTorch's, so it takes no surface, bases or sampler.")
    before = baseline_steps_per_second(problem, _BASELINE_SECONDS)
    application()
    with scratch(Path(tempfile.mkdtemp())) as folder:
        window = Window(Preferences(Path(folder, "preferences.ini")), SIZE, experiment)
        try:
            window.show()
            while window.session.frame is None and window.session.message is None:
                wait(0.05)
            played = flat_out(window.session, window.studio.stage, seconds)
        finally:
            window.close()
    gc.unfreeze()  # or triton, which torch.optim has imported, reports its objects as leaked at exit
    baseline = (before + baseline_steps_per_second(problem, _BASELINE_SECONDS)) / 2
    return Report(
        network=str(problem.table),
        window=f"{window.width()}x{window.height()}",
        seconds=played.seconds,
        fps=played.fps,
        map_fps=played.maps / played.seconds,
        gap_p99_ms=played.gap_p99_ms,
        steps_per_second=played.steps_per_second,
        baseline_steps_per_second=baseline,
        baseline_ratio=played.steps_per_second / baseline,
    )


def flat_out(session: Session, stage: Stage, seconds: float, readout: QWidget | None = None) -> Played:
    session.intend(SetPace(math.inf))
    session.intend(Play())
    wait(min(_WARM_UP_SECONDS, seconds / 4))
    counter = PaintCounter(session, stage, readout)
    wait(seconds)
    counter.deleteLater()
    if session.message and session.message.is_alarm:
        raise Refusal(f"nothing to measure. {session.message.text}")
    if len(counter.painted) < 2:
        raise Refusal("too few frames were painted to measure. Give more --seconds, and leave the window in sight.")
    steps, times = zip(*counter.painted.items(), strict=True)
    pictures = {view.name: len(painted) for view, painted in counter.steps_of.items() if painted}
    return Played(np.diff(times), steps[-1] - steps[0], max(0, len(counter.map_steps) - 1), pictures)
