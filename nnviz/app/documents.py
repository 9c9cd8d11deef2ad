"""Opens and saves experiments for the window."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from nnviz.app.preferences import Preferences
from nnviz.app.session import Message, Session
from nnviz.data.saving import save_with_its_table
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.examples import examples
from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX, open_experiment
from nnviz.spec.lesson_files import find_lesson
from nnviz.spec.refusal import Refusal

_TABLES = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.ods *.arff *.npz *.npy *.gz"
_KINDS = {EXPERIMENT_SUFFIX: f"Experiments (*{EXPERIMENT_SUFFIX})", RUN_SUFFIX: f"Saved runs (*{RUN_SUFFIX})"}


class Documents(QObject):
    def __init__(self, session: Session, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._preferences, self._window = session, preferences, window
        self.open_table: Callable[..., None] = self.open_as_it_is
        self.open_lesson: Callable[[Path], None] = self.open_as_it_is
        session.file_used.connect(self._note_recent)

    def open(self, path: Path) -> None:
        if lesson := find_lesson(path):
            self.open_lesson(lesson)
        elif path.suffix.lower() == RUN_SUFFIX:
            self._session.open_run(path)
        else:
            (self.open_as_it_is if path.suffix.lower() == EXPERIMENT_SUFFIX else self.open_table)(path)

    def open_as_it_is(self, path: Path) -> None:
        self._try(lambda: self._session.open(open_experiment(path), None if path in examples() else path))

    def ask_to_open(self) -> None:
        kinds = f"Experiments, lessons, runs and tables (*{EXPERIMENT_SUFFIX} *{RUN_SUFFIX} {_TABLES});;All files (*)"
        self._ask(self._dialog("Open", kinds), self.open)

    def ask_for_a_table(self) -> None:
        self._ask(self._dialog("Open a table", f"Tables ({_TABLES});;All files (*)"), self.open)

    def save(self) -> None:
        def save() -> None:
            self._session.finish_edits()
            work = self._session.work
            if work.file is None or (suffix := work.file.path.suffix.lower()) not in _KINDS:
                self.ask_to_save(EXPERIMENT_SUFFIX)
            elif work.file.has_changed_on_disk and not work.saves_under_way:
                replace = partial(self.save_as, work.file.path, suffix)
                self.ask_before_replacing(work.file.path, partial(self.ask_to_save, suffix), replace)
            else:
                self.save_as(work.file.path, suffix)

        self._try(save)

    def ask_before_replacing(self, path: Path, save_as: Callable[[], None], replace: Callable[[], None]) -> None:
        text = f"{path.name} has been changed by another program since it was opened. Nothing was saved."
        self._session.say(Message(text, (("Save as…", save_as), ("Replace it", replace))))

    def ask_to_save(self, suffix: str) -> None:
        title, name = (
            "Save the run" if suffix == RUN_SUFFIX else "Save the experiment",
            self._session.path or Path("experiment"),
        )
        self.ask_where(title, _KINDS[suffix], name.stem, suffix, lambda path: self.save_as(path, suffix))

    def ask_where(self, title: str, kinds: str, name: str, suffix: str, then: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(name + suffix)
        self._ask(dialog, then)

    @staticmethod
    def with_suffix(path: Path, suffix: str, known: Collection[str]) -> Path:
        if path.suffix.lower() in known:
            return path
        destination = path.with_name(path.name + suffix)  # `path` might be the very table that is being trained on
        if destination.exists():
            raise Refusal(f"{destination.name} exists already. To replace it, choose it by that name.")
        return destination

    def save_as(self, path: Path, suffix: str) -> None:
        def save() -> None:
            session, destination = self._session, self.with_suffix(path, suffix, _KINDS)
            session.finish_edits()
            if destination.suffix.lower() == RUN_SUFFIX:
                session.save_run(destination)
                return
            note = save_with_its_table(session.scene.experiment, destination)
            session.mark_saved(session.work, destination, session.scene.having(comparisons=Comparisons()), 0)
            session.say(Message(f"Saved {destination.name}. {note}".strip(), is_alarm=False, stays=bool(note)))

        self._try(save)

    def _try(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Refusal as refusal:
            self._session.say(Message(str(refusal)))

    def _note_recent(self, path: Path | None) -> None:
        if path:
            self._preferences.add_recent(path)

    def _dialog(self, title: str, kinds: str) -> QFileDialog:
        folder = next((path.parent for path in self._preferences.recent), Path.cwd())
        dialog = QFileDialog(self._window, title, str(folder), kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return dialog

    def _ask(self, dialog: QFileDialog, then: Callable[[Path], None]) -> None:
        dialog.fileSelected.connect(lambda name: then(Path(name)))
        dialog.open()
