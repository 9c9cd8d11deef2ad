"""Keeps unsaved work on disk, so that neither closing, a crash nor opening other work loses it."""

import re
import time
import uuid
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Slot

from nnviz.app.message import Message
from nnviz.app.session import Session
from nnviz.app.undo import Memento
from nnviz.app.work import SavedState, Work
from nnviz.data.source import title
from nnviz.messages.commands import SaveRun
from nnviz.messages.frames import Answer, Refused
from nnviz.spec.files import RUN_SUFFIX

_EVERY_MS = 10_000
# A copy is deleted only when it is both older than this and not among the newest.
_KEPT_DAYS, _NEWEST_KEPT = 30, 20
_ID_LENGTH = 32


class Unkept(NamedTuple):
    """Work whose copy could not be written."""

    memento: Memento
    reason: str


class Recovery(QObject):
    """Each piece of work has its own run file. A window holds one lock: if its owner has gone, it crashed."""

    def __init__(self, session: Session, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self.folder = session, folder
        self._id, self._numbers = uuid.uuid4().hex, count(1)
        self._lock = self._lock_of(self._id)
        self._unkept: dict[Work, Unkept] = {}
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self.write)
        self._timer.start()
        session.leaving_work.connect(self.write)
        try:
            self._take_the_folder()
            self._offer_what_crashed()
            for old in self.kept()[_NEWEST_KEPT:]:
                if old.stat().st_mtime < time.time() - _KEPT_DAYS * 86_400:
                    old.unlink(missing_ok=True)
        except OSError as error:
            session.say(Message(f"Unsaved work cannot be kept in {folder}: {error.strerror}."))

    def kept(self) -> list[Path]:
        """The copies of work that this window has left, and those of closed windows, newest first."""
        showing = self._session.work.copy if self._timer.isActive() else None
        files = [
            file
            for file in self.folder.glob(f"*{RUN_SUFFIX}")
            if file != showing and (_window_of(file) == self._id or not self._lock_path(_window_of(file)).exists())
        ]
        return sorted(files, key=lambda file: -file.stat().st_mtime)

    def restore(self, file: Path) -> None:
        self._session.open_run(file, is_a_copy=True)

    @Slot()
    def write(self) -> None:
        session, work = self._session, self._session.work
        # While other work is being opened, the engine's run may no longer be this one's.
        if session.has_no_work or session.is_opening or not self._timer.isActive():
            return
        if work.is_safe(session.scene) and not session.has_edits_under_way:
            return
        with suppress(OSError):  # the write then fails too, and says why
            self._take_the_folder()
        name = re.sub(r"[^\w.-]+", " ", name_of(session.memento))[:40].strip()
        work.copy = work.copy or self.folder / f"{self._id} {next(self._numbers)} {name}{RUN_SUFFIX}"
        work.copied = SavedState.of(session.scene, work.furthest)
        session.send(SaveRun(work.copy, session.scene, is_light=True), partial(self._on_written, session.memento))

    def write_and_wait(self) -> list[Unkept]:
        """Gives the work that is still nowhere on disk, the present one first."""
        session = self._session
        session.engine.finish_saving()
        self.write()
        session.engine.finish_saving()
        if session.work in self._unkept:  # the engine may have been replaced meanwhile
            self.write()
            session.engine.finish_saving()
        unkept = [
            each
            for work, each in self._unkept.items()
            if not work.is_saved(session.scene if work is session.work else each.memento.scene)
        ]
        return sorted(unkept, key=lambda each: each.memento.work is not session.work)

    def close(self) -> None:
        """After the last write has finished."""
        self._timer.stop()
        self._lock.unlock()

    def _on_written(self, memento: Memento, notice: Answer) -> None:
        if not isinstance(notice, Refused):
            self._unkept.pop(memento.work, None)
            return
        reason, is_news = notice.reason.partition(": ")[2].rstrip("."), memento.work not in self._unkept
        memento.work.copied, self._unkept[memento.work] = None, Unkept(memento, reason)
        if is_news and not notice.is_fault:
            self._session.say(Message(f"Unsaved work cannot be kept in {self.folder}: {reason}. Save it yourself."))

    def _take_the_folder(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def _offer_what_crashed(self) -> None:
        crashed = set()
        for path in self.folder.glob("*.lock"):
            if path.stem != self._id and (lock := self._lock_of(path.stem)).tryLock(0):  # only if its owner is dead
                lock.unlock()
                crashed.add(path.stem)
        if newest := next((file for file in self.kept() if _window_of(file) in crashed), None):
            actions = (("Restore it", lambda: self.restore(newest)),)
            self._session.say(Message("nnviz did not close properly, and has kept your unsaved work.", actions, False))

    def _lock_path(self, window: str) -> Path:
        return self.folder / f"{window}.lock"

    def _lock_of(self, window: str) -> QLockFile:
        lock = QLockFile(str(self._lock_path(window)))
        lock.setStaleLockTime(0)  # a lecture is long: age alone does not make a lock stale
        return lock


def name_of(memento: Memento) -> str:
    return memento.work.path.name if memento.work.path else title(memento.scene.experiment.data)


def name_in(copy: Path) -> str:
    return "".join(copy.stem.split(" ", 2)[2:])


def _window_of(copy: Path) -> str:
    return copy.name[:_ID_LENGTH]
