"""The engine's model thread: it obeys commands, trains, and sends a frame when the window is ready for one."""

import time
from contextlib import suppress
from queue import Empty
from threading import Thread

from nnviz.analysis.observer import Observer
from nnviz.data.bundled import read_ahead_of_need
from nnviz.messages import commands
from nnviz.messages.commands import Command
from nnviz.messages.frames import CURRENT, Failed
from nnviz.processes.connection import Connection
from nnviz.runtime.command_handler import CommandHandler
from nnviz.runtime.framing import frame_of
from nnviz.runtime.pacer import Pacer
from nnviz.training.workspace import Workspace

FRAME_SECONDS = 1 / 60
_ANALYSIS_SECONDS = 0.003
_RESTING_ANALYSIS_SECONDS = 0.015
# A seek shows its end, not the way there, unless it takes longer than this.
_QUIET_SEEK_SECONDS = 0.15
_LONG_SEEK_FRAME_SECONDS = 0.04
_INTERACTION_SECONDS = 0.3


class Loop:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._workspace = Workspace()
        self._pacer, self._observer = Pacer(self._workspace), Observer(self._workspace)
        self._handler = CommandHandler(self._workspace, connection.send)
        self._generation = self._commands_obeyed = 0
        self._is_acknowledged = True
        self._has_news = False
        self._frame_due = 0.0
        self._quiet_until = self._sought = self._commanded_at = 0.0

    def run(self) -> None:
        """Until the window's end of the connection is closed."""
        while True:
            try:
                self._turn()
            except EOFError:
                self._handler.close()
                return
            except Exception as error:
                self._workspace.give_up()
                self._pacer.playing, self._has_news = False, True
                self._connection.send(Failed.of(error, "An internal error has paused training"))

    def _turn(self) -> None:
        waiting = self._collect()
        self._commands_obeyed += sum(not isinstance(command, commands.Uncounted) for command in waiting)
        for command in commands.without_the_superseded(waiting):
            try:
                self._obey(command)
            except Exception as error:  # the rest must still be obeyed
                self._has_news = True
                self._connection.send(Failed.of(error))
        if not self._workspace.runs:
            return
        if any(isinstance(command, commands.Seek) for command in waiting):
            self._follow_a_drag()
        if self._pacer.is_moving:
            self._pacer.train_a_slice(self._slice_seconds())
            self._has_news = True
        if self._owes_a_frame() and time.perf_counter() >= self._frame_time():
            self._frame()

    def _slice_seconds(self) -> float:
        """Most of the time until the next frame. Just after a command, more may follow, and they should not wait."""
        now = time.perf_counter()
        return 0.75 * (self._frame_due - now) if now > self._commanded_at + _INTERACTION_SECONDS else 0

    def _follow_a_drag(self) -> None:
        """Seeks that come thick and fast would undo one another. Each is shown before the next, as far as it gets."""
        last, self._sought = self._sought, time.perf_counter()
        if self._sought - last < _QUIET_SEEK_SECONDS and self._is_acknowledged and not self._pacer.playing:
            while self._pacer.is_moving and time.perf_counter() < self._sought + FRAME_SECONDS:
                self._pacer.train_a_slice()
            if self._connection.has_messages:
                self._frame()

    def _collect(self) -> list[Command]:
        waiting: list[Command] = []
        with suppress(Empty):
            waiting.append(self._connection.receive(self._patience()))
            while True:
                waiting.append(self._connection.receive(0))
        return waiting

    def _owes_a_frame(self) -> bool:
        return self._is_acknowledged and bool(self._workspace.runs) and (self._has_news or self._observer.is_busy)

    def _frame_time(self) -> float:
        is_seeking = not self._pacer.playing and self._workspace.is_behind
        return max(self._frame_due, self._quiet_until if is_seeking else 0)

    def _patience(self) -> float | None:
        """How long there is nothing to do but wait for a command."""
        if self._pacer.has_work:
            return 0
        return max(0, self._frame_time() - time.perf_counter()) if self._owes_a_frame() else None

    def _obey(self, command: Command) -> None:
        pacer = self._pacer
        match command:
            case commands.Acknowledge(painting_seconds):
                self._is_acknowledged = True
                self._observer.throttle.note_painting(painting_seconds)
                return
            case commands.Preload(sources):
                Thread(target=read_ahead_of_need, args=(sources,), daemon=True).start()
                return
            case commands.Watch(queries):
                self._observer.watch(queries)
            case commands.SetPace(pace):
                pacer.pace = pace
            case commands.StopAt(step):
                pacer.stop_at = step
            case commands.LimitCurves(step):
                self._workspace.curve_limit = step
            case _ if isinstance(command, commands.Answered):
                self._attempt(command)
            case _ if not self._workspace.runs:
                return
            case commands.Play():
                pacer.play()
            case commands.Pause():
                pacer.pause()
            case commands.Step(steps):
                pacer.step(steps)
            case commands.FinishEpoch():
                pacer.finish_epoch()
            case commands.Seek(step):
                pacer.seek(step)
        self._has_news = True
        if not isinstance(command, commands.Watch):
            self._commanded_at = now = time.perf_counter()
            self._quiet_until = max(self._frame_due, now - _QUIET_SEEK_SECONDS / 2) + _QUIET_SEEK_SECONDS

    def _attempt(self, command: commands.Answered) -> None:
        before = self._workspace.runs.get(CURRENT)
        self._handler.attempt(command)
        self._pacer.expect_slower_steps()
        if isinstance(command, commands.NewGeneration):
            self._generation = command.id
            if self._workspace.runs.get(CURRENT) is not before:
                self._observer.forget()
                self._pacer.playing &= not isinstance(command, commands.Open | commands.OpenRun)

    def _frame(self) -> None:
        pacer, workspace, began = self._pacer, self._workspace, time.perf_counter()
        self._frame_due = max(self._frame_due + FRAME_SECONDS, began)
        is_resting = not pacer.has_work and not (pacer.playing and pacer.pace > 2)
        is_hurried = pacer.playing and pacer.has_work
        self._observer.work(_RESTING_ANALYSIS_SECONDS if is_resting else _ANALYSIS_SECONDS, is_resting, is_hurried)
        while self._observer.faults:
            self._connection.send(Failed.of(self._observer.faults.pop()))
        if not pacer.playing and workspace.is_behind:
            self._quiet_until = time.perf_counter() + _LONG_SEEK_FRAME_SECONDS
        if pacer.has_work:  # a huge network's pictures cost many steps each: training gets as long again
            self._frame_due = max(self._frame_due, 2 * time.perf_counter() - began)
        pacer.playing &= not workspace.leader.is_stuck
        self._is_acknowledged, self._has_news = False, pacer.is_moving
        self._connection.send(
            frame_of(workspace, self._observer, pacer.playing, self._generation, self._commands_obeyed)
        )
