"""Keeps the engine's pace, requests, ghosts and rivals in sync with the window."""

from nnviz.app.engine import Engine, OnAnswer
from nnviz.messages import commands
from nnviz.messages.frames import Frame
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.scene import Scene

# Slow enough to watch a boundary form, or a point zigzag.
_PACES = {"mlp": 200.0, "radial": 100.0, "surface": 10.0, "module": 200.0}
_MOVING = commands.Play | commands.Step | commands.FinishEpoch | commands.Seek | commands.Apply | commands.SaveRun


class EngineSettings:
    def __init__(self, engine: Engine, scene: Scene, on_comparisons_answer: OnAnswer) -> None:
        self._engine, self._scene, self._on_comparisons_answer = engine, scene, on_comparisons_answer
        self.stop_at = commands.StopAt(None)
        self._paces = dict(_PACES)
        self._watch = commands.Watch(frozenset())
        self._curve_limit = commands.LimitCurves(None)
        self.send_the_settings()

    @property
    def pace(self) -> float:
        return self._paces[self._scene.experiment.model.kind]

    def send(self, command: commands.Command, on_answer: OnAnswer | None, frame: Frame | None) -> None:
        if isinstance(command, commands.SetPace):
            self._paces[self._scene.experiment.model.kind] = command.steps_per_second
        elif isinstance(command, commands.StopAt):
            self.stop_at = command
        elif isinstance(command, commands.Watch):
            self._watch = command
        elif isinstance(command, commands.LimitCurves):
            self._curve_limit = command
        elif isinstance(command, _MOVING) and frame and len(frame.statuses) == 1 and self._engine.is_idle:
            # After an internal error, comparisons are restored only on the user's next action: they may have caused it.
            self._send_comparisons(Comparisons())
        self._engine.send(command, on_answer)

    def follow(self, scene: Scene, is_new_run: bool) -> None:
        pace, before, self._scene = self.pace, self._scene.comparisons, scene
        if is_new_run and scene.comparisons == before:
            before = Comparisons()
        self._send_comparisons(before)
        if self.pace != pace:
            self._engine.send(commands.SetPace(self.pace))

    def send_the_settings(self) -> None:
        """Sends everything that a new engine needs, apart from its run."""
        for command in (commands.SetPace(self.pace), self.stop_at, self._watch, self._curve_limit):
            self._engine.send(command)

    def _send_comparisons(self, known: Comparisons) -> None:
        if self._scene.comparisons != known:
            self._engine.send(commands.SetComparisons(self._scene.comparisons), self._on_comparisons_answer)
