"""Owns the Scene. Every intent passes through here on its way to the engine.

The engine owns the experiment: it makes each edit at the step that it has reached, and its answer updates the Scene.
"""

import logging
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal, Slot

from nnviz.app.branching import as_a_ghost, following, scene_after
from nnviz.app.engine import Engine, OnAnswer
from nnviz.app.engine_settings import EngineSettings
from nnviz.app.message import Actions, explained
from nnviz.app.message import Message as Message
from nnviz.app.undo import Memento, UndoHistory
from nnviz.app.work import OpenFile, SavedState, Work
from nnviz.messages import commands
from nnviz.messages.frames import CURRENT, Answer, Divergence, Edited, Failed, Frame, Refused, Saved
from nnviz.processes.child import ChildProcess
from nnviz.spec.changes import LiveChange
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.experiment import Experiment
from nnviz.spec.module import PickledModule
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Layout, Scene, Selection, ViewName
from nnviz.spec.settings import Settings
from nnviz.views.intents import Complain, Follow, Intent, Set, Show, StartRace

_PATIENCE_SECONDS = 10
_log = logging.getLogger(__name__)


class Session(QObject):
    scene_changed = Signal(object)
    frame_ready = Signal(object)
    said = Signal(object)  # a Message, or None once the last one no longer holds
    closing = Signal()
    leaving_work = Signal()  # other work is about to take its place
    raced = Signal()  # a race has been set up
    file_used = Signal(object)  # the path of a file that has been opened or saved

    def __init__(self, parent: QObject | None = None, process: ChildProcess | None = None) -> None:
        super().__init__(parent)
        self.scene = Scene()
        self.frame: Frame | None = None
        self.message: Message | None = None
        self.work = self._no_work = Work(saved=SavedState.of(self.scene, math.inf))
        self.history = UndoHistory()
        self.slide_scene: Scene | None = None  # while a lesson is open
        self._is_playing = False
        self._shown_divergence: Divergence | None = None
        self.engine = Engine(self, process)
        self.engine.frame_ready.connect(self._on_frame)
        self.engine.failed.connect(self._on_failed)
        self._engine_settings = EngineSettings(self.engine, self.scene, self._on_comparisons_answer)
        self.send_the_settings = self._engine_settings.send_the_settings

    @property
    def pace(self) -> float:
        return self._engine_settings.pace

    @property
    def stop_at(self) -> commands.StopAt:
        return self._engine_settings.stop_at

    @property
    def path(self) -> Path | None:
        return self.work.path

    @property
    def is_modified(self) -> bool:
        return self.work.saved is None or self.scene.experiment != self.work.saved.experiment

    @property
    def has_no_work(self) -> bool:
        """Until the first experiment has been opened."""
        return self.work is self._no_work

    @property
    def is_opening(self) -> bool:
        return any(isinstance(sent.command, commands.Open | commands.OpenRun) for sent in self.engine.unanswered)

    @property
    def has_edits_under_way(self) -> bool:
        kinds = commands.Open, commands.OpenRun, commands.Restart, commands.Apply
        return any(isinstance(sent.command, kinds) for sent in self.engine.unanswered)

    @property
    def memento(self) -> Memento:
        return Memento(self.scene, self.work, self.frame.step if self.frame else 0)

    def finish_edits(self) -> None:
        """Waits until the Scene has every edit that has been sent. Whatever stores the Scene calls this first."""
        if not self.engine.wait_until(lambda: not self.has_edits_under_way, _PATIENCE_SECONDS):
            raise Refusal("nnviz is still busy with the last change. Try again when that shows.")

    def close(self) -> None:
        self.closing.emit()
        self.engine.close()

    def open(
        self, experiment: Experiment, path: Path | None = None, is_saved: bool = True, if_refused: Actions = ()
    ) -> None:
        """`is_saved` says that it can be had again from a file, or from nnviz itself."""
        self._open(commands.Open(experiment), OpenFile(path) if path else None, is_saved, if_refused)

    def open_run(
        self, path: Path, is_a_copy: bool = False, folder: Path | None = None, module: PickledModule | None = None
    ) -> None:
        """A copy, such as one for recovery, is unsaved work, and is not what Save writes to."""
        self._open(
            commands.OpenRun(path, folder, module or self.scene.module),
            None if is_a_copy else OpenFile(path),
            not is_a_copy,
        )

    def save_run(self, path: Path) -> None:
        self.work.saves_under_way += 1
        self.send(commands.SaveRun(path, self.scene), partial(self._on_saved, self.work, path, self.scene))

    def check(self, command: commands.Check) -> None:
        """Waits for the engine, and raises its refusal."""
        answers: list[Answer] = []
        self.send(command, answers.append)
        if self.engine.wait_until(lambda: bool(answers), _PATIENCE_SECONDS) and isinstance(answers[0], Refused):
            raise Refusal(answers[0].reason)

    @Slot(object)
    def intend(self, intent: Intent) -> None:
        try:
            match intent:
                case Show():
                    self._show(intent)
                case Set(values) if any(map(Settings.restarts, values)):
                    self.intend(commands.Restart(values))
                case Set(values, gesture):
                    self.intend(commands.Apply(LiveChange.setting(values), gesture))
                case commands.Restart() | commands.Apply():
                    self.send(intent, partial(self._on_edited, intent))
                case StartRace(values, rivals):
                    self.send(restart := commands.Restart(values), partial(self._on_edited, restart, rivals=rivals))
                case Complain(reason):
                    raise Refusal(reason)
                case Follow(name):
                    if self.frame and name != CURRENT and name in self.frame.statuses:
                        scene, step = following(self.scene, self.frame, name)
                        self.go_to(Memento(scene, self.work, step))
                case _:
                    self.send(intent)
        except Refusal as refusal:
            self.say(Message(str(refusal)))

    def send(self, command: commands.Command, on_answer: OnAnswer | None = None) -> None:
        self._engine_settings.send(command, on_answer, self.frame)

    def report(self, answer: Answer, about: str = "", actions: Actions = ()) -> None:
        """Says why a command was refused, if it was. A fault has been reported already."""
        if isinstance(answer, Refused) and not answer.is_fault:
            self.say(
                Message(answer.reason if answer.reason.startswith(about) else f"{about}: {answer.reason}", actions)
            )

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
                self.intend(Show("comparisons", as_a_ghost(self.scene.comparisons, self.frame, pinned=True)))
        except Refusal as refusal:
            self.say(Message(str(refusal)))

    def go_to(self, memento: Memento) -> None:
        self.history.remember(self.memento)
        self.take_up(memento)

    def undo(self) -> None:
        self.take_up(self.history.travel(True, self.memento))

    def redo(self) -> None:
        self.take_up(self.history.travel(False, self.memento))

    def take_up(self, memento: Memento | None, name: str = "") -> None:
        """Any edit that is still on its way is overruled, unless only the views change."""
        if memento is not None and memento.step is None:
            self._become(memento.scene)
        elif memento is not None:
            if memento.work is not self.work:
                self.leaving_work.emit()
                memento.work.resume(memento.scene)
            self.work, self.scene = memento.work, memento.scene
            self.revisit(memento.step or 0, name=name)

    def take_up_slide(self, scene: Scene, step: int, name: str = "") -> None:
        """Pauses at that state."""
        self.slide_scene, self._shown_divergence = scene, None
        self.send(commands.Pause())
        self.say(None)
        self.take_up(Memento(scene, Work(saved=SavedState.of(scene, math.inf)), step), name)

    def revisit(self, step: int, checkpoints: Path | None = None, name: str = "") -> None:
        """Has the engine take up the Scene's experiment."""
        self.engine.overrule_edits()
        self.send(commands.Revisit(self.scene.experiment, step, checkpoints), partial(self._on_revisited, name))
        self._become(self.scene, is_new_run=True)

    def mark_saved(self, work: Work, path: Path, scene: Scene, furthest: int) -> None:
        work.file, work.saved = OpenFile(path), SavedState.of(scene, furthest)
        if work is self.work:
            self.file_used.emit(path)

    def _open(
        self, command: commands.Open | commands.OpenRun, file: OpenFile | None, is_saved: bool, if_refused: Actions = ()
    ) -> None:
        def on_answer(answer: Answer) -> None:
            self.report(answer, file.path.name if file else "", if_refused)
            if isinstance(answer, Edited):
                self._on_edited(command, answer, work=lambda state: Work(file, state if is_saved else None))

        self.leaving_work.emit()
        self.send(command, on_answer)

    def _show(self, intent: Show) -> None:
        scene = self.scene.having(**{intent.part: intent.value})
        if isinstance(intent.value, Selection):
            scene = scene.with_selected_on_the_plane()
        elif intent.value != getattr(self.scene, intent.part):
            self.history.remember(Memento(self.scene, self.work, None), intent.gesture)
        self._become(scene)

    def _become(self, scene: Scene, is_new_run: bool = False) -> None:
        self.scene = scene
        self._engine_settings.follow(scene, is_new_run)
        self.scene_changed.emit(scene)

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        self.frame, self._is_playing = frame, frame.playing
        self.work.furthest = frame.furthest
        if frame.divergence != self._shown_divergence:
            self._shown_divergence = frame.divergence
            self.say(explained(frame.divergence, self.intend) if frame.divergence else None)
        self.frame_ready.emit(frame)

    @Slot(object)
    def _on_failed(self, failed: Failed) -> None:
        _log.error("%s", failed.summary, exc_info=failed.as_error())  # from the log it reaches the banner

    def _on_saved(self, work: Work, path: Path, scene: Scene, answer: Answer) -> None:
        work.saves_under_way -= 1
        self.report(answer)
        if isinstance(answer, Saved):
            self.mark_saved(work, path, scene, answer.furthest)
            self.say(Message(f"Saved {path.name}.", is_alarm=False))

    def _on_revisited(self, name: str, answer: Answer) -> None:
        if isinstance(answer, Refused) and self.frame:
            self.work = Work()
            self._become(self.scene.having(experiment=self.frame.experiment))
        self.report(answer, name)

    def _on_comparisons_answer(self, answer: Answer) -> None:
        if isinstance(answer, Refused):
            comparisons = self.scene.comparisons
            self._become(self.scene.having(comparisons=comparisons.racing(()) if comparisons.rivals else Comparisons()))
        self.report(answer)

    def _on_edited(
        self,
        command: commands.Editing,
        answer: Answer,
        work: Callable[[SavedState], Work] | None = None,
        rivals: tuple[dict[str, object], ...] | None = None,
    ) -> None:
        if not isinstance(answer, Edited):
            self.report(answer)
            return
        gesture, note = (command.gesture, command.note) if isinstance(command, commands.Apply) else (None, "")
        if not self.has_no_work:
            self.history.remember(Memento(self.scene, self.work, answer.step_before), gesture)
            if self._shown_divergence is None:
                self.say(Message(note, is_alarm=False) if note else None)
        scene = answer.scene or scene_after(self.scene, command, answer)
        if rivals is not None:
            scene = scene.having(comparisons=self.scene.comparisons.racing(rivals))
        if work:
            self.work = work(SavedState.of(scene, answer.furthest))
            self.file_used.emit(self.path)
        self.work.furthest = answer.furthest
        self._become(scene, is_new_run=isinstance(command, commands.NewGeneration))
        if rivals is not None:
            self.raced.emit()
