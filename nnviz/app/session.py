"""Owns the Scene. Every intent passes through here on its way to the model thread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot

from nnviz.app.undo import Memento, UndoHistory
from nnviz.messages import commands
from nnviz.messages.frames import Divergence, Edited, Failed, Frame, Notice, Refused
from nnviz.runtime.engine import Engine
from nnviz.spec.changes import LiveChange
from nnviz.spec.experiment import Experiment
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import BoundaryOptions, Layout, Scene, Selection, ViewName
from nnviz.spec.settings import Settings
from nnviz.views.intents import Complain, Intent, Set, Show

# Slow enough to watch a boundary form.
DEFAULT_PACE = 200.0


@dataclass(frozen=True)
class Message:
    text: str
    actions: tuple[tuple[str, Callable[[], None]], ...] = ()
    is_alarm: bool = True


@dataclass(frozen=True, eq=False)
class _OpenFile(commands.Open):
    path: Path | None


class Session(QObject):
    scene_changed = Signal(object)
    frame_ready = Signal(object)
    said = Signal(object)  # a Message, or None once the last one no longer holds
    opened = Signal(object)  # the path of a file that has been accepted

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene = Scene()
        self.frame: Frame | None = None
        self.message: Message | None = None
        self.path: Path | None = None
        self.saved: Experiment | None = None  # as it was last opened or saved
        self.history = UndoHistory()
        self.pace, self.stop_at = commands.SetPace(DEFAULT_PACE), commands.StopAt(None)
        self._is_playing = False
        self._shown_divergence: Divergence | None = None
        self.engine = Engine(self)
        self.engine.frame_ready.connect(self._on_frame)
        self.engine.noticed.connect(self._on_notice)
        self.engine.send(self.pace)

    @property
    def is_modified(self) -> bool:
        return self.saved is not None and self.scene.experiment != self.saved

    def close(self) -> None:
        self.engine.close()

    def open(self, experiment: Experiment, path: Path | None = None) -> None:
        self.engine.send(_OpenFile(experiment, path))

    @Slot(object)
    def intend(self, intent: Intent) -> None:
        match intent:
            case Show():
                self._show(intent)
            case Set(values, gesture):
                self._set(values, gesture)
            case Complain(reason):
                self.say(Message(reason))
            case _:
                if isinstance(intent, commands.SetPace):
                    self.pace = intent
                elif isinstance(intent, commands.StopAt):
                    self.stop_at = intent
                self.engine.send(intent)

    def say(self, message: Message | None) -> None:
        self.message = message
        self.said.emit(message)

    def toggle_playing(self) -> None:
        self._is_playing = not self._is_playing  # ahead of the next frame, in case of a second press
        self._shown_divergence = None
        self.intend(commands.Play() if self._is_playing else commands.Pause())

    def rearrange(self, rows: tuple[tuple[ViewName, ...], ...]) -> None:
        """Shows other views as a consequence of something else, with which it is undone."""
        self._become(self.scene.having(layout=Layout(rows=rows, panel=self.scene.layout.panel)))

    def reroll(self) -> None:
        """Other first weights and another batch order, on the same data."""
        if self.frame:
            settings = self.frame.settings
            data_seed = settings.seed if settings.data.seed is None else settings.data.seed
            self._set({"seed": (settings.seed + 1) % 2**63, "data.seed": data_seed})

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def _set(self, values: dict[str, Any], gesture: object = None) -> None:
        try:
            if any(map(Settings.restarts, values)):
                self.engine.send(commands.Restart(values))
            else:
                self.engine.send(commands.Apply(LiveChange.setting(values), gesture))
        except Refusal as refusal:
            self.say(Message(str(refusal)))

    def _show(self, intent: Show) -> None:
        scene = self.scene.having(**{intent.part: intent.value})
        if isinstance(intent.value, Selection):
            scene = scene.with_selected_on_the_plane()
        elif intent.value != getattr(self.scene, intent.part):
            self._remember(None, intent.gesture)
        self._become(scene)

    def _remember(self, step: int | None, gesture: object) -> None:
        self.history.remember(Memento(self.scene, self.path, step), gesture)

    def _become(self, scene: Scene) -> None:
        self.scene = scene
        self.scene_changed.emit(scene)

    def _travel(self, back: bool) -> None:
        memento = self.history.travel(back, self.scene, self.path, self.frame.step if self.frame else 0)
        if memento is None:
            return
        if memento.step is not None:
            self.engine.send(commands.Revisit(memento.scene.experiment, memento.step))
            self.path = memento.path
        self._become(memento.scene)

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        self.frame, self._is_playing = frame, frame.playing
        if frame.divergence is not self._shown_divergence:
            self._shown_divergence = frame.divergence
            self.say(self._explain(frame.divergence) if frame.divergence else None)
        self.frame_ready.emit(frame)

    def _explain(self, divergence: Divergence) -> Message:
        def start_again() -> None:
            self.intend(commands.Restart(divergence.values))
            self.intend(commands.Play())

        actions: list[tuple[str, Callable[[], None]]] = [(f"{divergence.remedy} and start again", start_again)]
        if divergence.best_step < divergence.step:
            rewind = partial(self.intend, commands.Seek(divergence.best_step))
            actions.append((f"Rewind to step {divergence.best_step:,}", rewind))
        return Message(str(divergence), tuple(actions))

    @Slot(object)
    def _on_notice(self, notice: Notice) -> None:
        match notice:
            case Edited(commands.Revisit()):
                pass
            case Edited():
                self._on_edited(notice)
            case Refused(command, reason):
                if isinstance(command, _OpenFile) and command.path and not reason.startswith(command.path.name):
                    reason = f"{command.path.name}: {reason}"
                if isinstance(command, commands.Revisit) and self.frame:
                    self.path = None
                    self._become(self.scene.having(experiment=self.frame.experiment))
                self.say(Message(reason))
            case Failed(reason):
                self.say(Message(f"nnviz has a fault, and has paused. Your experiment is intact. {reason}"))

    def _on_edited(self, edited: Edited) -> None:
        command, experiment = edited.command, edited.experiment
        if self.saved is not None:
            self._remember(edited.step_before, command.gesture if isinstance(command, commands.Apply) else None)
        scene = self.scene.having(experiment=experiment)
        if isinstance(command, commands.Open) or experiment.data.source != self.scene.experiment.data.source:
            scene = scene.having(boundary=BoundaryOptions(), selection=Selection())
        elif isinstance(command, commands.Apply) and command.change.is_surgery:
            scene = scene.having(selection=Selection())  # the same address is now another part
        elif isinstance(command, commands.Apply) and "features" in command.change.data:
            scene = scene.having(boundary=scene.boundary.but(zoom=None))
        if isinstance(command, _OpenFile):
            self.saved, self.path = experiment, command.path
            self.opened.emit(command.path)
        if self._shown_divergence is None and self.frame is not None:
            self.say(None)
        self._become(scene)
