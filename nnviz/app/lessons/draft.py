"""The open lesson as a document: its file, its undo history, and a copy on disk while it is unsaved."""

import uuid
from collections import deque
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from nnviz.app.lessons.player import LessonPlayer
from nnviz.app.session import Message, Session
from nnviz.app.work import OpenFile
from nnviz.data.saving import with_only_used_columns
from nnviz.messages.lesson_checks import save_lesson
from nnviz.spec.files import EXPERIMENT_SUFFIX
from nnviz.spec.lesson import Lesson, Place
from nnviz.spec.lesson_files import write_lesson
from nnviz.spec.refusal import Refusal

_KEEPING_MS = 2000
_MOST_UNDONE = 200


class Draft(QObject):
    changed = Signal()

    def __init__(self, session: Session, player: LessonPlayer, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._player, self._folder = session, player, folder
        self.file: OpenFile | None = None
        self.past: deque[tuple[Lesson, Place]] = deque(maxlen=_MOST_UNDONE)
        self.future: deque[tuple[Lesson, Place]] = deque()
        self._saved: Lesson | None = player.lesson
        self._copy = folder / "none"
        self._gesture: object = None
        self._keeping = QTimer(self, singleShot=True, interval=_KEEPING_MS)
        self._keeping.timeout.connect(self.keep)

    @property
    def is_modified(self) -> bool:
        return self._player.lesson != self._saved

    def begin(self, lesson: Lesson, path: Path | None) -> None:
        """If `path` is the recovery copy of an unsaved lesson, that copy stays in use."""
        is_copy = path is not None and path.parent == self._folder
        self._copy = path if path and is_copy else self._folder / f"{uuid.uuid4().hex}{EXPERIMENT_SUFFIX}"
        self.file, self._saved = OpenFile(path) if path and not is_copy else None, None if is_copy else lesson
        self.past.clear()
        self.future.clear()
        self._become(lesson, Place())

    def end(self) -> Path | None:
        """Closes the draft, and returns the recovery copy if there is unsaved work."""
        kept = self._copy if self.keep() and self.is_modified else None
        self._keeping.stop()
        self._saved, self._copy = self._player.lesson, self._folder / "none"
        return kept

    def edit(self, lesson: Lesson, place: Place, gesture: object = None) -> None:
        """Edits of one gesture, such as typing in one field, are undone together."""
        if lesson == self._player.lesson:
            return
        if gesture is None or gesture != self._gesture:
            self.past.append((self._player.lesson, self._player.place))
        self.future.clear()
        self._become(lesson, place, gesture)

    def travel(self, back: bool) -> None:
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        if source:
            destination.append((self._player.lesson, self._player.place))
            self._become(*source.pop())

    def save(self, path: Path) -> None:
        save_lesson(with_only_used_columns(self._player.lesson), path)
        self.file, self._saved = OpenFile(path), self._player.lesson
        self.keep()
        self.changed.emit()

    def keep(self) -> bool:
        """Writes a recovery copy if the lesson is modified. Returns whether the lesson is now safely on disk."""
        try:
            if self.is_modified:
                self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                write_lesson(self._player.lesson, self._copy)
            elif self._copy.exists():
                self._copy.unlink()
        except (OSError, Refusal) as error:
            reason = error.strerror if isinstance(error, OSError) else str(error).partition(": ")[2].rstrip(".")
            self._session.say(Message(f"The unsaved lesson cannot be kept in {self._folder}: {reason}. Save it now."))
            return False
        return True

    def kept(self) -> list[Path]:
        """Earlier unsaved lessons, newest first."""
        copies = (path for path in self._folder.glob(f"*{EXPERIMENT_SUFFIX}") if path != self._copy)
        return sorted(copies, key=lambda path: -path.stat().st_mtime)

    def _become(self, lesson: Lesson, place: Place, gesture: object = None) -> None:
        self._gesture = gesture
        self._player.reword(lesson, place)
        self._keeping.start()
        self.changed.emit()
