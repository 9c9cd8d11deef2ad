"""Owns the Scene. Every intent passes through here on its way to the model thread."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot

from nnviz.app.branching import as_a_ghost, following, scene_after
from nnviz.app.message import Message as Message
from nnviz.app.message import explained
from nnviz.app.steering import Steering
from nnviz.app.undo import Memento, UndoHistory
from nnviz.app.work import OpenFile, SavedState, Work
from nnviz.messages import commands
from nnviz.messages.frames import CURRENT, Divergence, Edited, Failed, Frame, Notice, Refused, Saved
from nnviz.runtime.engine import Engine
from nnviz.spec.changes import LiveChange
from nnviz.spec.company import Company
from nnviz.spec.experiment import Experiment
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Layout, Scene, Selection, ViewName
from nnviz.spec.settings import Settings
from nnviz.views.intents import Complain, Follow, Intent, Set, Show, StartRace

_PATIENCE_SECONDS = 10


@dataclass(frozen=True, eq=False)
class _OpenFile(commands.Open):
    file: OpenFile | None
    is_saved: bool


@dataclass(frozen=True, eq=False)
class _OpenSlide(commands.Revisit):
    name: str


class Session(QObject):
    scene_changed = Signal(object)
    frame_ready = Signal(object)
    said = Signal(object)  # a Message, or None once the last one no longer holds
    closing = Signal()
    leaving_work = Signal()  # other work is about to take its place
    raced = Signal()  # a race has been set up
    file_used = Signal(object)  # the path of a file that has been opened or saved

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene = Scene()
        self.frame: Frame | None = None
        self.message: Message | None = None
        self.work = self._no_work = Work(saved=SavedState.of(self.scene, math.inf))
        self.history = UndoHistory()
        self.slide_scene: Scene | None = None  # while a lesson is open
        self._under_way: list[commands.Editing] = []  # edits that the model thread has yet to answer
        self._awaited: commands.Revisit | None = None  # it overrules any edit that is still on its way
        self._untouched: Experiment | None = None  # a slide's, until an edit is sent
        self._being_saved: dict[object, Work] = {}
        self._is_playing = False
        self._shown_divergence: Divergence | None = None
        self.engine = Engine(self)
        self.engine.frame_ready.connect(self._on_frame)
        self.engine.noticed.connect(self._on_notice)
        self._steering = Steering(self.engine, self.scene)

    @property
    def pace(self) -> float:
        return self._steering.pace

    @property
    def stop_at(self) -> commands.StopAt:
        return self._steering.stop_at

    @property
    def path(self) -> Path | None:
        return self.work.path

    @property
    def is_modified(self) -> bool:
        return self.work.saved is None or self.scene.experiment != self.work.saved.experiment

    @property
    def has_unsaved_work(self) -> bool:
        return self.frame is not None and not self.work.is_saved(self.scene)

    @property
    def is_opening(self) -> bool:
        return any(isinstance(edit, commands.Open | commands.OpenRun) for edit in self._under_way)

    @property
    def has_edits_under_way(self) -> bool:
        return bool(self._under_way)

    @property
    def memento(self) -> Memento:
        return Memento(self.scene, self.work, self.frame.step if self.frame else 0)

    def finish_edits(self) -> None:
        """Waits until the Scene has every edit that has been sent. Whatever stores the Scene calls this first."""
        if not self.engine.wait_until(lambda: not self._under_way, _PATIENCE_SECONDS):
            raise Refusal("nnviz is still busy with the last change. Try again when that shows.")

    def close(self) -> None:
        self.closing.emit()
        self.engine.close()

    def open(self, experiment: Experiment, path: Path | None = None, is_saved: bool = True) -> None:
        """`is_saved` says that it can be had again from a file, or from nnviz itself."""
        self.intend(_OpenFile(experiment, OpenFile(path) if path else None, is_saved))

    @Slot(object)
    def intend(self, intent: Intent) -> None:
        if isinstance(intent, Set | commands.Editing):
            self._untouched = None
        if isinstance(intent, commands.Open | commands.OpenRun):
            self.leaving_work.emit()
        if isinstance(intent, commands.SaveRun) and not intent.is_light:
            self._being_saved[intent] = self.work
            self.work.saves_under_way += 1
        try:
            match intent:
                case Show():
                    self._show(intent)
                case Set(values, gesture):
                    self._set(values, gesture)
                case Complain(reason):
                    raise Refusal(reason)
                case Follow(name):
                    if self.frame and name != CURRENT and name in self.frame.standings:
                        scene, step = following(self.scene, self.frame, name)
                        self.go_to(Memento(scene, self.work, step))
                case _:
                    self._send(intent)
        except Refusal as refusal:
            self.say(Message(str(refusal)))

    def say(self, message: Message | None) -> None:
        self.message = message
        self.said.emit(message)

    def toggle_playing(self) -> None:
        self._is_playing = not self._is_playing  # ahead of the next frame, in case of a second press
        self._shown_divergence = None
        self.intend(commands.Play() if self._is_playing else commands.Pause())

    def rearrange(self, rows: tuple[tuple[ViewName, ...], ...], in_columns: bool = False) -> None:
        """Shows other views as a consequence of something else, with which it is undone."""
        self._become(self.scene.having(layout=Layout(rows=rows, in_columns=in_columns, panel=self.scene.layout.panel)))

    def reroll(self) -> None:
        """Other first weights and another batch order, on the same data."""
        if self.frame:
            settings = self.frame.settings
            self.intend(Set({"seed": (settings.seed + 1) % 2**63, "data.seed": settings.data_seed}))

    def keep_as_ghost(self) -> None:
        try:
            if self.frame:
                self.intend(Show("company", as_a_ghost(self.scene.company, self.frame, pinned=True)))
        except Refusal as refusal:
            self.say(Message(str(refusal)))

    def go_to(self, memento: Memento) -> None:
        self.history.remember(self.memento)
        self.take_up(memento)

    def undo(self) -> None:
        self.take_up(self.history.travel(True, self.memento))

    def redo(self) -> None:
        self.take_up(self.history.travel(False, self.memento))

    def take_up(self, memento: Memento | None) -> None:
        if memento is None:
            return
        if memento.step is not None:
            self._turn_to(memento.work)
            self._awaited = commands.Revisit(memento.scene.experiment, memento.step)
            self.engine.send(self._awaited)
            self._steering.forget_company()
        self._become(memento.scene)

    def take_up_slide(self, scene: Scene, step: int, name: str = "") -> None:
        """Pauses at that state. Any edit that is still on its way is overruled."""
        self.slide_scene, self._shown_divergence = scene, None
        self._turn_to(Work(saved=SavedState.of(scene, math.inf)))
        if self._untouched is scene.experiment is self.scene.experiment:
            self._steering.send(commands.Seek(step))  # which, unlike a new run, pushes no earlier run out of memory
        else:
            self._awaited = _OpenSlide(scene.experiment, step, name)
            self._steering.forget_company()
            self.engine.send(commands.Pause())
            self.engine.send(self._awaited)
        self._untouched = scene.experiment
        self.say(None)
        self._become(scene)

    def mark_saved(self, work: Work, path: Path, scene: Scene, furthest: int) -> None:
        work.file, work.saved = OpenFile(path), SavedState.of(scene, furthest)
        if work is self.work:
            self.file_used.emit(path)

    def _turn_to(self, work: Work) -> None:
        if work is not self.work:
            self.leaving_work.emit()
            self.work = work
        self._under_way.clear()  # they are overruled

    def _send(self, command: commands.Command) -> None:
        if isinstance(command, commands.Editing):
            self._under_way.append(command)
        self._steering.send(command)

    def _set(self, values: dict[str, Any], gesture: object) -> None:
        restarts = any(map(Settings.restarts, values))
        self._send(commands.Restart(values) if restarts else commands.Apply(LiveChange.setting(values), gesture))

    def _show(self, intent: Show) -> None:
        scene = self.scene.having(**{intent.part: intent.value})
        if isinstance(intent.value, Selection):
            scene = scene.with_selected_on_the_plane()
        elif intent.value != getattr(self.scene, intent.part):
            self.history.remember(Memento(self.scene, self.work, None), intent.gesture)
        self._become(scene)

    def _become(self, scene: Scene) -> None:
        self.scene = scene
        self._steering.follow(scene)
        self.scene_changed.emit(scene)

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        self.frame, self._is_playing = frame, frame.playing
        self.work.furthest = frame.furthest
        if frame.divergence is not self._shown_divergence:
            self._shown_divergence = frame.divergence
            self.say(explained(frame.divergence, self.intend) if frame.divergence else None)
        self.frame_ready.emit(frame)

    @Slot(object)
    def _on_notice(self, notice: Notice) -> None:
        if isinstance(notice, Edited | Refused) and notice.command is self._awaited:
            self._awaited = None
        if isinstance(notice, Edited | Refused) and notice.command in self._under_way:
            # Earlier ones that have had no answer were superseded by this one.
            self._under_way = self._under_way[self._under_way.index(notice.command) + 1 :]
        if isinstance(notice, Saved | Refused) and isinstance(notice.command, commands.SaveRun):
            self._on_written(notice, notice.command)
        match notice:
            case Edited() if not (self._awaited or isinstance(notice.command, commands.Revisit)):
                self._on_edited(notice)
            case Refused():
                self._on_refused(notice)
            case Failed():  # it is in the log, and from there reaches the banner
                self._steering.lose_company()

    def _on_written(self, notice: Saved | Refused, command: commands.SaveRun) -> None:
        if work := self._being_saved.pop(command, None):
            work.saves_under_way -= 1
            if isinstance(notice, Saved):
                self.mark_saved(work, command.path, command.scene, notice.furthest)
                self.say(Message(f"Saved {command.path.name}.", is_alarm=False))

    def _on_refused(self, refused: Refused) -> None:
        command, reason = refused.command, refused.reason
        if isinstance(command, _OpenFile) and command.file and not reason.startswith(command.file.path.name):
            reason = f"{command.file.path.name}: {reason}"
        elif isinstance(command, commands.Revisit) and self.frame:
            reason = f"{command.name}: {reason}" if isinstance(command, _OpenSlide) else reason
            self.work = Work()
            self._become(self.scene.having(experiment=self.frame.experiment))
        elif isinstance(command, commands.Accompany):
            company = self.scene.company
            self._become(self.scene.having(company=company.racing(()) if company.rivals else Company()))
        if not (refused.is_fault or (isinstance(command, commands.SaveRun) and command.is_quiet)):
            self.say(Message(reason))

    def _on_edited(self, edited: Edited) -> None:
        command, is_first = edited.command, self.work is self._no_work
        if not is_first:
            gesture = command.gesture if isinstance(command, commands.Apply) else None
            self.history.remember(Memento(self.scene, self.work, edited.step_before), gesture)
        scene = edited.scene or scene_after(self.scene, edited)
        if isinstance(command, commands.NewGeneration):
            self._steering.forget_company()
        if isinstance(command, commands.Open | commands.OpenRun):
            self.work = _opened(command, SavedState.of(scene, edited.furthest))
            self.file_used.emit(self.path)
        self.work.furthest = edited.furthest
        if self._shown_divergence is None and not is_first:
            note = command.note if isinstance(command, commands.Apply) else ""
            self.say(Message(note, is_alarm=False) if note else None)
        self._become(scene)
        if isinstance(command, StartRace):
            self.raced.emit()


def _opened(command: commands.Open | commands.OpenRun, state: SavedState) -> Work:
    if isinstance(command, _OpenFile):
        return Work(command.file, state if command.is_saved else None)
    # Restored work is still unsaved.
    return Work(OpenFile(command.path), state) if type(command) is commands.OpenRun else Work()
