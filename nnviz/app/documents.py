"""Opens and saves experiments for the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from nnviz.app.preferences import Preferences
from nnviz.app.session import Message, Session
from nnviz.assets import asset
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, open_experiment, parse, save_experiment, to_toml
from nnviz.spec.refusal import Refusal

_TABLES = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.ods *.gz"
_EXPERIMENTS = f"Experiments (*{EXPERIMENT_SUFFIX})"


def examples() -> list[Path]:
    return sorted(asset("examples").glob(f"*{EXPERIMENT_SUFFIX}"))


def first_experiment() -> Experiment:
    return open_experiment(asset("examples", "spiral.toml"))


class Documents(QObject):
    def __init__(self, session: Session, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._preferences, self._window = session, preferences, window
        self.open_table: Callable[[Path], None] = self.open_as_it_is
        session.opened.connect(self._note_recent)

    def open(self, path: Path) -> None:
        (self.open_as_it_is if path.suffix.lower() == EXPERIMENT_SUFFIX else self.open_table)(path)

    def open_as_it_is(self, path: Path) -> None:
        self._try(lambda: self._session.open(open_experiment(path), None if path in examples() else path))

    def ask_to_open(self) -> None:
        kinds = f"Experiments and tables (*{EXPERIMENT_SUFFIX} {_TABLES});;{_EXPERIMENTS};;All files (*)"
        self._ask(self._dialog("Open", kinds), self.open)

    def ask_for_a_table(self) -> None:
        self._ask(self._dialog("Open a table", f"Tables ({_TABLES});;All files (*)"), self.open)

    def save(self) -> None:
        path = self._session.path
        if path and path.suffix.lower() == EXPERIMENT_SUFFIX:
            self.save_as(path)
        else:
            self.ask_to_save()

    def ask_to_save(self) -> None:
        dialog = self._dialog("Save the experiment", _EXPERIMENTS)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setDefaultSuffix(EXPERIMENT_SUFFIX)
        dialog.selectFile((self._session.path or Path("experiment")).stem + EXPERIMENT_SUFFIX)
        self._ask(dialog, self.save_as)

    def save_as(self, path: Path) -> None:
        def save() -> None:
            session, destination = self._session, path
            if path.suffix.lower() != EXPERIMENT_SUFFIX:  # it might be the very table that is being trained on
                destination = path.with_name(path.name + EXPERIMENT_SUFFIX)
                if destination.exists():
                    raise Refusal(f"{destination.name} exists already. To replace it, choose it by that name.")
            save_experiment(session.scene.experiment, destination)
            session.saved, session.path = session.scene.experiment, destination
            self._note_recent(destination)
            session.scene_changed.emit(session.scene)
            session.say(Message(f"Saved {destination.name}.", is_alarm=False))

        self._try(save)

    def keep_unsaved(self) -> None:
        """Closing asks no question, so it must lose nothing."""
        if self._session.is_modified:
            self._preferences.unsaved = to_toml(self._session.scene.experiment, Path.home())

    def restore_unsaved(self) -> None:
        self._try(lambda: self._session.open(parse(self._preferences.unsaved, Path.home())))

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
