"""Opens, saves and closes lessons. The studio's previous work is stashed until the lesson is closed."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from nnviz.app.documents import Documents
from nnviz.app.lessons.author import Author
from nnviz.app.lessons.draft import Draft
from nnviz.app.lessons.player import LessonPlayer
from nnviz.app.preferences import Preferences
from nnviz.app.session import Message, Session
from nnviz.messages.commands import Check, Preload
from nnviz.messages.lesson_checks import experiments_to_check, open_lesson
from nnviz.spec.files import EXPERIMENT_SUFFIX
from nnviz.spec.lesson import Lesson, Place
from nnviz.spec.lesson_files import bundled_lessons, read_lesson
from nnviz.spec.refusal import Refusal


class LessonFiles(QObject):
    opened = Signal(bool)  # whether to edit it
    closed = Signal()

    def __init__(self, session: Session, documents: Documents, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._documents, self._preferences = session, documents, preferences
        self.player = LessonPlayer(session, self)
        self.draft = Draft(session, self.player, preferences.unsaved_folder / "lessons", self)
        self.author = Author(session, self.player, self.draft, self)
        self.is_open = False
        documents.open_lesson = self.open

    def open(self, path: Path, to_edit: bool = False, slide: int = 1) -> None:
        with self.author.trying():
            is_copy = path in self.draft.kept()  # its text may be half written, so it is not checked
            lesson = read_lesson(path) if is_copy else open_lesson(path)
            if experiments := () if is_copy else experiments_to_check(lesson, path):
                self._session.check(Check(experiments))
            is_own = not is_copy and path not in bundled_lessons().values()
            if is_own:
                self._preferences.add_recent(path)
            self._begin(lesson, path if is_own or is_copy else None, to_edit or is_copy, Place(slide - 1))

    def begin_a_new_one(self) -> None:
        with self.author.trying():
            self._begin(self.author.first_slide(), None, True, None)

    def close(self) -> None:
        with self.author.trying():
            news = self._put_away()
            self.is_open = False
            self.player.release()
            self.player.stashed_work.restore()
            self.closed.emit()
            self._session.say(news)

    def save(self) -> None:
        if (file := self.draft.file) is None:
            self.ask_to_save()
        elif file.has_changed_on_disk:
            self._documents.ask_before_replacing(file.path, self.ask_to_save, partial(self._save_to, file.path))
        else:
            self._save_to(file.path)

    def ask_to_save(self) -> None:
        name = self.draft.file.path.stem if self.draft.file else "lesson"
        self._documents.ask_where(
            "Save the lesson", f"Lessons (*{EXPERIMENT_SUFFIX})", name, EXPERIMENT_SUFFIX, self._save_to
        )

    def list_unsaved(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.draft.kept():
            when = datetime.fromtimestamp(path.stat().st_mtime)
            menu.addAction(f"{when:%A %d %B, %H:%M}", partial(self.open, path))
        menu.setEnabled(not menu.isEmpty())

    def offer_unsaved(self) -> None:
        """Offers to restore each unsaved lesson once. After that it is listed in the Lessons menu."""
        if (kept := self.draft.kept()) and self._preferences.is_news(f"{kept[0].name} {kept[0].stat().st_mtime}"):
            self._session.say(self._offer(kept[0]))

    def _begin(self, lesson: Lesson, path: Path | None, to_edit: bool, place: Place | None) -> None:
        news = self._put_away()
        self.is_open = True
        self.draft.begin(lesson, path)
        sources = [slide.scene.experiment.data.source for slide in lesson.slides]
        self._session.send(Preload(frozenset(sources) - {sources[0]}))
        if place is not None:
            self.player.go(place, at_its_end=to_edit)
        self.opened.emit(to_edit)
        self._session.say(news)

    def _put_away(self) -> Message | None:
        self.author.keep_changes()
        if not self.draft.keep():
            raise Refusal("This lesson is unsaved, and no copy of it can be kept. Save it first.")
        return self._offer(kept) if (kept := self.draft.end()) else None

    def _offer(self, kept: Path) -> Message:
        return Message(
            "nnviz has kept the lesson that you had not saved.", (("Restore it", partial(self.open, kept)),), False
        )

    def _save_to(self, path: Path) -> None:
        with self.author.trying():
            path = self._documents.with_suffix(path, EXPERIMENT_SUFFIX, (EXPERIMENT_SUFFIX,))
            self.author.keep_changes()
            self.draft.save(path)
            self._preferences.add_recent(path)
            self._session.say(Message(f"Saved {path.name}.", is_alarm=False))
