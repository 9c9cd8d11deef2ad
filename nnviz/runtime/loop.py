"""What the model thread does all day: obey, train, and send a frame when the window is ready for one."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from nnviz.analysis.observer import Observer
from nnviz.messages import commands
from nnviz.messages.commands import Command
from nnviz.messages.frames import Edited, Failed, Frame, Notice, Standing
from nnviz.runtime.keeper import Keeper
from nnviz.runtime.player import Player
from nnviz.training.workspace import Workspace

FRAME_SECONDS = 1 / 60
_ANALYSIS_SECONDS = 0.003
_RESTING_ANALYSIS_SECONDS = 0.010
# Painting holds the GIL. However dear frames are, training gets this long between two of them.
_TRAINING_SECONDS = 0.003
# A window that takes longer than this over a frame is busy with something else, and training goes on.
_MOST_PAINTING_SECONDS = 0.05
# A seek shows its end, not the way there, unless it takes longer than this.
_QUIET_SEEK_SECONDS = 0.15
_LONG_SEEK_FRAME_SECONDS = 0.04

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
        self._keeper = Keeper(self._workspace, self._on_notice)
        self._generation = self._commands_obeyed = 0
        self._is_open = True
        self._is_acknowledged = True
        self._has_news = False
        self._frame_due = 0.0
        self._quiet_until = self._sought = 0.0
        self._sent = self._head_start = self._training_until = 0.0

    def run(self) -> None:
        while self._is_open:
            try:
                self._turn()
            except Exception as error:
                self._workspace.give_up()
                self._player.playing, self._has_news = False, True
                self._report(error, "A fault in nnviz has paused training")
        self._keeper.close()

    def _report(self, error: Exception, summary: str = "nnviz has met a fault") -> None:
        _log.error(summary, exc_info=error)
        self._notify(Failed(f"{type(error).__name__}: {error}"))

    def _turn(self) -> None:
        waiting = self._collect()
        self._commands_obeyed += sum(not isinstance(command, commands.Acknowledge) for command in waiting)
        for command in commands.without_the_superseded(waiting):
            try:
                self._obey(command)
            except Exception as error:  # the rest, which may include Quit, must still be obeyed
                self._has_news = True
                self._report(error)
        if not (self._is_open and self._workspace.runs):
            return
        if any(isinstance(command, commands.Seek) for command in waiting):
            self._follow_a_drag()
        if self._player.is_moving:
            self._player.train_a_slice()
            self._has_news = True
        if self._owes_a_frame() and time.perf_counter() >= self._frame_time():
            self._frame()

    def _follow_a_drag(self) -> None:
        """Seeks that come thick and fast would undo one another. Each is shown before the next, as far as it gets."""
        last, self._sought = self._sought, time.perf_counter()
        if self._sought - last < _QUIET_SEEK_SECONDS and self._is_acknowledged and not self._player.playing:
            while self._player.is_moving and time.perf_counter() < self._sought + FRAME_SECONDS:
                self._player.train_a_slice()
            if not self._inbox.empty():
                self._frame()

    def _collect(self) -> list[Command]:
        """Painting needs the GIL. Fighting for it would lengthen the frame and win nothing, so this waits."""
        waiting: list[Command] = []
        with suppress(Empty):
            while not (
                self._is_acknowledged or any(isinstance(command, commands.Acknowledge) for command in waiting[-1:])
            ):
                left = self._sent + _MOST_PAINTING_SECONDS - time.perf_counter()
                waiting.append(self._inbox.get(timeout=max(0, left)))
        with suppress(Empty):
            waiting.append(self._inbox.get(timeout=0 if waiting else self._patience()))
            while True:
                waiting.append(self._inbox.get_nowait())
        return waiting

    def _owes_a_frame(self) -> bool:
        return self._is_acknowledged and bool(self._workspace.runs) and (self._has_news or self._observer.is_busy)

    def _frame_time(self) -> float:
        is_seeking = not self._player.playing and self._workspace.is_behind
        return max(self._frame_due - self._head_start, self._training_until, self._quiet_until if is_seeking else 0)

    def _patience(self) -> float | None:
        """How long there is nothing to do but wait for a command."""
        if self._player.has_work:
            return 0
        return max(0, self._frame_time() - time.perf_counter()) if self._owes_a_frame() else None

    def _obey(self, command: Command) -> None:
        player = self._player
        match command:
            case commands.Acknowledge():
                self._is_acknowledged = True
                painting = min(time.perf_counter() - self._sent, _MOST_PAINTING_SECONDS)
                self._observer.turns.note_painting(painting)
                # A dear frame sets out early, so that it arrives in step with the rest.
                self._head_start = self._observer.turns.extra_seconds() if player.playing else 0
                self._training_until = self._sent + painting + _TRAINING_SECONDS if player.has_work else 0
                return
            case commands.Quit():
                self._is_open = False
            case commands.Watch(queries):
                self._observer.watch(queries)
            case commands.SetPace(pace):
                player.pace = pace
            case commands.StopAt(step):
                player.stop_at = step
            case commands.Open() | commands.OpenRun() | commands.Revisit() | commands.Restart() | commands.Apply():
                self._generation += isinstance(command, commands.NewGeneration)
                self._keeper.attempt(command)
                player.expect_slower_steps()
            case _ if not (self._workspace.runs or isinstance(command, commands.SaveRun)):
                return
            case commands.Accompany() | commands.SaveRun():
                self._keeper.attempt(command)
                player.expect_slower_steps()
            case commands.Play():
                player.play()
            case commands.Pause():
                player.pause()
            case commands.Step(steps):
                player.step(steps)
            case commands.FinishEpoch():
                player.finish_epoch()
            case commands.Seek(step):
                player.seek(step)
        self._has_news = True
        if not isinstance(command, commands.Watch):
            self._quiet_until = (
                max(self._frame_due, time.perf_counter() - _QUIET_SEEK_SECONDS / 2) + _QUIET_SEEK_SECONDS
            )

    def _on_notice(self, notice: Notice) -> None:
        if isinstance(notice, Edited) and isinstance(notice.command, commands.NewGeneration):
            self._observer.forget()
            self._player.playing &= not isinstance(notice.command, commands.Open | commands.OpenRun)
        self._notify(notice)

    def _frame(self) -> None:
        player, workspace, began = self._player, self._workspace, time.perf_counter()
        self._frame_due = max(self._frame_due + FRAME_SECONDS, began)
        is_resting = not player.has_work and not (player.playing and player.pace > 2)
        is_hurried = player.playing and player.has_work
        self._observer.work(_RESTING_ANALYSIS_SECONDS if is_resting else _ANALYSIS_SECONDS, is_resting, is_hurried)
        while self._observer.faults:
            self._report(self._observer.faults.pop())
        if not player.playing and workspace.is_behind:
            self._quiet_until = time.perf_counter() + _LONG_SEEK_FRAME_SECONDS
        if player.has_work:  # a huge network's pictures cost many steps each: training gets as long again
            self._frame_due = max(self._frame_due, 2 * time.perf_counter() - began)
        run, leader = workspace.current, workspace.leader
        player.playing &= not leader.is_stuck
        self._is_acknowledged, self._has_news = False, player.is_moving
        self._sent = time.perf_counter()
        standings = {
            name: Standing(
                r.step,
                r.experiment,
                r.problem.settings,
                r.problem.description,
                r.problem.trained,
                r.divergence if r.is_stuck else None,
            )
            for name, r in workspace.runs.items()
        }
        self._send_frame(
            Frame(
                generation=self._generation,
                commands_obeyed=self._commands_obeyed,
                step=leader.step,
                epoch=leader.trainer.epoch,
                furthest=max(racer.furthest for racer in workspace.racing),
                playing=player.playing,
                experiment=run.experiment,
                settings=run.problem.settings,
                description=run.problem.description,
                divergence=run.divergence if leader.is_stuck else None,
                standings=standings,
                results=dict(self._observer.results),
                is_settled=not (player.is_moving or self._observer.is_busy),
                broken=frozenset(self._observer.broken),
                awaited=self._observer.awaited,
            )
        )
