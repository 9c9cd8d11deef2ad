"""What the model thread does all day: obey, train, and send a frame when the window is ready for one."""

import logging
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from nnviz.analysis.observer import Observer
from nnviz.messages import commands
from nnviz.messages.commands import Command
from nnviz.messages.frames import Edited, Failed, Frame, Notice, Refused
from nnviz.runtime.player import Player
from nnviz.spec.refusal import Refusal
from nnviz.training.workspace import Workspace

FRAME_SECONDS = 1 / 60
_ANALYSIS_SECONDS = 0.003
_RESTING_ANALYSIS_SECONDS = 0.010
# Painting holds the GIL. However dear frames are, training gets this long between two of them.
_TRAINING_SECONDS = 0.002
# A seek shows its end, not the way there, unless it takes longer than this.
_QUIET_SEEK_SECONDS = 0.15

_log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self,
        inbox: SimpleQueue[Command],
        send_frame: Callable[[Frame], None],
        notify: Callable[[Notice], None],
    ) -> None:
        self._inbox, self._send_frame, self._notify = inbox, send_frame, notify
        self._workspace = Workspace()
        self._player, self._observer = Player(self._workspace), Observer(self._workspace)
        self._generation = self._commands_obeyed = 0
        self._is_open = True
        self._is_acknowledged = True
        self._has_news = False
        self._frame_due = 0.0
        self._quiet_until = 0.0
        self._painting_until = 0.0

    def run(self) -> None:
        while self._is_open:
            try:
                self._turn()
            except Exception as error:
                _log.exception("The model thread failed")
                self._player.pause()
                self._has_news = False
                self._notify(Failed(f"{type(error).__name__}: {error}"))

    def _turn(self) -> None:
        try:
            self._obey(self._inbox.get(timeout=self._patience()))
            while self._is_open:
                self._obey(self._inbox.get_nowait())
        except Empty:
            pass
        if not (self._is_open and self._workspace.runs):
            return
        if self._player.is_moving:
            self._player.train_a_slice()
            self._has_news = True
        if self._owes_a_frame() and time.perf_counter() >= self._frame_time():
            self._frame()

    def _owes_a_frame(self) -> bool:
        return self._is_acknowledged and bool(self._workspace.runs) and (self._has_news or self._observer.is_busy)

    def _frame_time(self) -> float:
        return self._frame_due if self._player.goal is None else max(self._frame_due, self._quiet_until)

    def _patience(self) -> float | None:
        """How long there is nothing to do but wait for a command."""
        if self._player.has_work:
            # Painting needs the GIL. Fighting for it would lengthen the frame and win no steps.
            return 0 if self._is_acknowledged else max(0, self._painting_until - time.perf_counter())
        return max(0, self._frame_time() - time.perf_counter()) if self._owes_a_frame() else None

    def _obey(self, command: Command) -> None:
        player = self._player
        self._commands_obeyed += not isinstance(command, commands.Acknowledge)
        match command:
            case commands.Acknowledge():
                self._is_acknowledged = True
                if player.has_work:
                    self._frame_due = max(self._frame_due, time.perf_counter() + _TRAINING_SECONDS)
                return
            case commands.Quit():
                self._is_open = False
            case commands.Watch(queries):
                self._observer.watch(queries)
            case commands.SetPace(pace):
                player.pace = pace
            case commands.StopAt(step):
                player.stop_at = step
            case commands.Open() | commands.Revisit() | commands.Restart() | commands.Apply():
                self._edit(command)
            case _ if not self._workspace.runs:
                return
            case commands.Play():
                player.play()
            case commands.Pause():
                player.pause()
            case commands.Step(steps):
                player.step(steps)
            case commands.FinishEpoch():
                player.finish_epoch()
            case commands.Seek(step):
                player.pause()
                player.seek(step)
        self._has_news = True
        if not isinstance(command, commands.Watch):
            self._quiet_until = (
                max(self._frame_due, time.perf_counter() - _QUIET_SEEK_SECONDS / 2) + _QUIET_SEEK_SECONDS
            )

    def _edit(self, command: commands.Editing) -> None:
        workspace, player = self._workspace, self._player
        self._generation += isinstance(command, commands.NewGeneration)
        if not workspace.runs and not isinstance(command, commands.Open):
            return
        step_before = workspace.current.step if workspace.runs else 0
        try:
            match command:
                case commands.Open(experiment):
                    workspace.open(experiment)
                    player.pause()
                case commands.Revisit(experiment, step):
                    workspace.revisit(experiment, step)
                case commands.Restart(values):
                    workspace.restart(values)
                case commands.Apply(change):
                    workspace.change(change)
        except Refusal as refusal:
            self._notify(Refused(command, str(refusal)))
            return
        player.expect_slower_steps()
        player.goal = command.step if isinstance(command, commands.Revisit) else None
        if isinstance(command, commands.NewGeneration):
            self._observer.forget()
        self._notify(Edited(command, workspace.current.experiment, step_before))

    def _frame(self) -> None:
        player, run = self._player, self._workspace.current
        self._frame_due = max(self._frame_due + FRAME_SECONDS, time.perf_counter() + FRAME_SECONDS / 2)
        is_resting = not player.has_work and not (player.playing and player.pace > 2)
        self._observer.work(_RESTING_ANALYSIS_SECONDS if is_resting else _ANALYSIS_SECONDS, is_resting)
        if run.is_stuck:
            player.pause()
        self._is_acknowledged, self._has_news = False, player.is_moving
        self._painting_until = time.perf_counter() + FRAME_SECONDS
        self._send_frame(
            Frame(
                generation=self._generation,
                commands_obeyed=self._commands_obeyed,
                step=run.step,
                epoch=run.trainer.epoch,
                furthest=run.furthest,
                playing=player.playing,
                experiment=run.experiment,
                settings=run.problem.settings,
                description=run.problem.description,
                divergence=run.divergence if run.is_stuck else None,
                results=dict(self._observer.results),
                is_settled=not (player.is_moving or self._observer.is_busy),
            )
        )
