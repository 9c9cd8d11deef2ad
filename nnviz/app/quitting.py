"""Lets the window close once all unsaved work is on disk, and otherwise asks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from nnviz.app.documents import Documents
from nnviz.app.lessons.controller import LessonController
from nnviz.app.recovery import Recovery, name_of
from nnviz.app.session import Session
from nnviz.app.undo import Memento
from nnviz.spec.files import RUN_SUFFIX


class Quitting(QObject):
    def __init__(
        self, window: QWidget, session: Session, documents: Documents, recovery: Recovery, lessons: LessonController
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self._recovery, self._lessons = recovery, lessons
        self.question: QMessageBox | None = None
        self._may_ask = True

    def without_asking(self) -> None:
        """For when the process is ending anyway. What can be kept still is."""
        self._may_ask = False
        self._window.close()

    def may_close(self) -> bool:
        """A second request while the question is open, as from Ctrl+C, is taken as its answer."""
        is_lesson_kept, unkept = self._lessons.keep_the_lesson(), self._recovery.write_and_wait()
        if self.question or not self._may_ask or (is_lesson_kept and not unkept):
            self._lessons.files.draft.end()
            if self.question:
                self.question.close()
            return True
        if is_lesson_kept:
            memento, reason = unkept[0]
            self._ask(f"Your work on “{name_of(memento)}”", f": {reason}", partial(self._save, memento))
        else:
            self._ask("Your lesson", "", self._lessons.files.save)
        return False

    def _ask(self, what: str, reason: str, save: Callable[[], None]) -> None:
        self.question = box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"{what} is not saved.\n\nnnviz cannot keep a copy in {self._recovery.folder}{reason}.")
        saving = box.addButton("Save…", QMessageBox.ButtonRole.AcceptRole)
        saving.setObjectName("primary")
        saving.style().polish(saving)
        saving.clicked.connect(lambda: save())
        box.addButton("Quit and lose it", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self.without_asking)
        box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(saving)
        box.finished.connect(self._forget_the_question)
        box.open()

    def _forget_the_question(self) -> None:
        self.question = None

    def _save(self, memento: Memento) -> None:
        if memento.work is not self._session.work:
            self._session.go_to(memento)
        self._documents.ask_to_save(RUN_SUFFIX)
