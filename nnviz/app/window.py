"""The main window. It only assembles parts."""

from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFont, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from nnviz.app.appearance import Appearance
from nnviz.app.backprop_clicker import Clicker
from nnviz.app.digits import GoToDigits
from nnviz.app.documents import Documents
from nnviz.app.drag_canceller import DragCanceller
from nnviz.app.engine_restarter import EngineRestarter
from nnviz.app.exporting.menu import ExportMenu
from nnviz.app.faults import Faults
from nnviz.app.lessons.controller import LessonController
from nnviz.app.lessons.menu import LessonMenu
from nnviz.app.menus import Menus
from nnviz.app.preferences import Preferences
from nnviz.app.quitting import Quitting
from nnviz.app.recovery import Recovery
from nnviz.app.session import Session
from nnviz.app.studio import Studio
from nnviz.app.tables.importer import Importer
from nnviz.app.tables.menu import add_table_actions
from nnviz.app.tabs import Tabs
from nnviz.assets import asset
from nnviz.processes.child import ChildProcess
from nnviz.spec.examples import first_experiment
from nnviz.spec.experiment import Experiment
from nnviz.stage.stage import Stage
from nnviz.views.faults import attempt
from nnviz.views.overrides import guard_overrides
from nnviz.views.stylesheet import palette, stylesheet

_SMALLEST = QSize(900, 560)
_TALL = 800
_SETTLING_MS = 200


class Window(QMainWindow):
    def __init__(
        self,
        preferences: Preferences,
        size: QSize,
        experiment: Experiment | None = None,
        path: Path | None = None,
        process: ChildProcess | None = None,
    ) -> None:
        guard_overrides()
        super().__init__()
        self.setWindowIcon(QIcon(str(asset("icons", "nnviz.svg"))))
        self.setAcceptDrops(True)
        self.setMinimumSize(_SMALLEST)
        self.resize(size)
        self.faults, self.session = Faults(preferences.log_file, self), Session(self, process)
        EngineRestarter(self.session)
        self.faults.said.connect(self.session.say)
        self.session.open(experiment or first_experiment(), path)
        self.documents = Documents(self.session, preferences, self)
        self.recovery = Recovery(self.session, preferences.unsaved_folder, self)
        self.appearance = Appearance(preferences, size, self)
        QApplication.setFont(self.appearance.theme.font())  # before the menu bar takes its font
        self.setFont(QFont())  # the window was made with the system's, and would pass that on
        self._add_menus(preferences)
        self.quitting = Quitting(self, self.session, self.documents, self.recovery, self.lessons)
        self.lessons.files.offer_unsaved()
        self._install(self._build())
        self.lessons.changed.connect(self._show_title)
        self.lessons.files.draft.changed.connect(self._show_title)
        self.appearance.changed.connect(self._rebuild)
        self.session.scene_changed.connect(self._show_title)
        self.session.file_used.connect(self._show_title)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._fit_text)
        DragCanceller(self)
        self._show_title()

    def live_stage(self) -> Stage:
        """The stage that is being fed frames: a slide's or a presentation's, or else the studio's."""
        return slide.stage if (slide := self.lessons.page.slide) else self.studio.stage

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._settling.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        attempt(lambda: event.setAccepted(self.quitting.may_close()))
        if event.isAccepted():
            self._settling.stop()
            for step in (self.session.close, self.recovery.close, self.faults.close):
                attempt(step)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def _add_menus(self, preferences: Preferences) -> None:
        session, documents, appearance = self.session, self.documents, self.appearance
        self.menus = menus = Menus(self, session, documents, appearance, preferences, self.recovery)
        self.tabs = Tabs(session)
        clicker = Clicker(session, menus, self.live_stage)
        GoToDigits(session)
        importer = Importer(self, session, documents, appearance)
        documents.open_table = importer.open_file
        add_table_actions(menus, session, importer)
        self.lessons = LessonController(self, menus, session, documents, appearance, preferences, clicker)
        ExportMenu(self, menus, session, documents, appearance, self.lessons.files)
        self.lesson_menu = LessonMenu(self, menus, self.tabs, self.lessons)  # last, as it borrows the others' keys

    def _fit_text(self) -> None:
        self.appearance.fit(self.size())

    def _rebuild(self) -> None:
        """The old studio stays until there is a new one."""
        old, studio = self.studio, self._build()
        old.detach()
        self.takeCentralWidget()
        old.deleteLater()
        self._install(studio)

    def _build(self) -> Studio:
        theme, session = self.appearance.theme, self.session
        QApplication.setFont(theme.font())
        QApplication.setPalette(palette(theme))
        self.setStyleSheet(stylesheet(theme))
        studio = Studio(theme, session, self.menus.actions, is_tall=self.height() >= theme.px(_TALL))
        studio.panel.sources.table_wanted.connect(self.documents.ask_for_a_table)
        return studio

    def _install(self, studio: Studio) -> None:
        self.studio, session = studio, self.session
        self.setCentralWidget(studio)
        studio.show_scene(session.scene)
        studio.show_message(session.message)
        if session.frame:
            studio.show_frame(session.frame)
        studio.setFocus()
        self.lessons.attach(studio)

    def _show_title(self) -> None:
        path, files = self.session.path, self.lessons.files
        name = files.player.lesson.title.replace("[*]", "") if files.is_open else path and path.name
        self.setWindowTitle(f"{name}[*] – nnviz" if name else "nnviz[*]")
        self.setWindowModified(files.draft.is_modified if files.is_open else bool(path) and self.session.is_modified)
