"""The menus, and with them every key."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from nnviz.app.appearance import Appearance
from nnviz.app.banner import Banner
from nnviz.app.documents import Documents
from nnviz.app.keys import show_keys
from nnviz.app.new_network import NewNetworkDialog
from nnviz.app.preferences import Preferences
from nnviz.app.recovery import Recovery, name_in
from nnviz.app.session import Session
from nnviz.messages.commands import FinishEpoch, Restart, Step
from nnviz.spec.examples import examples
from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX
from nnviz.spec.lesson_files import bundled_lessons
from nnviz.spec.scene import Scene, Selection, ViewName
from nnviz.stage.registry import VIEWS
from nnviz.views.intents import Show
from nnviz.views.notation import unmarked

_Key = QKeySequence.StandardKey
_COPIES_A_MENU = 15


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        documents: Documents,
        appearance: Appearance,
        preferences: Preferences,
        recovery: Recovery,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self._preferences, self._recovery = preferences, recovery
        self.actions: dict[str, QAction] = {}
        bar, add = window.menuBar(), self.add
        bar.setNativeMenuBar(False)  # the system's bar, as on macOS, has no corner for the tabs

        self.file = file = bar.addMenu("&File")
        add(file, "new", "New network to work by hand…", lambda: NewNetworkDialog(window, session).open(), _Key.New)
        add(file, "open", "Open…", documents.ask_to_open, _Key.Open)
        self.recent = file.addMenu("Open recent")
        self.examples = file.addMenu("Open an example")
        for path in examples():
            title = path.read_text(encoding="utf-8").partition("\n")[0].strip("# ")
            self.examples.addAction(title, partial(documents.open, path))
        self.unsaved = file.addMenu("Restore unsaved work")
        file.addSeparator()
        add(file, "save", "Save", documents.save, _Key.Save)
        add(
            file,
            "save as",
            "Save the experiment as…",
            partial(documents.ask_to_save, EXPERIMENT_SUFFIX),
            "Ctrl+Shift+S",
        )
        add(file, "save run", "Save the run, with its history, as…", partial(documents.ask_to_save, RUN_SUFFIX))
        file.addSeparator()
        add(file, "quit", "Quit", window.close, "Ctrl+Q")
        file.aboutToShow.connect(self.list_recent)

        self.edit = edit = bar.addMenu("&Edit")
        add(edit, "undo", "Undo", session.undo, _Key.Undo)
        add(edit, "redo", "Redo", session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        add(edit, "escape", "Leave, dismiss or deselect", self._escape, "Esc")

        self.run = run = bar.addMenu("&Run")
        add(run, "play", "Play or pause", session.toggle_playing, "Space").setAutoRepeat(False)
        add(run, "step", "Step forward", partial(session.intend, Step(1)), "Right", "]")
        add(run, "back", "Step back", partial(session.intend, Step(-1)), "Left", "[")
        add(run, "epoch", "To the end of the epoch", partial(session.intend, FinishEpoch()), "Shift+Right")
        add(run, "go to", "Go to step…", lambda: None, "G")  # the timeline answers it
        run.addSeparator()
        add(run, "ghost", "Keep as a ghost", session.keep_as_ghost, "K")
        add(run, "reset", "Reset to the initial weights", lambda: session.intend(Restart()), "R")
        add(run, "reroll", "Reinitialise the weights", session.reroll, "Shift+R")

        self.view = view = bar.addMenu("&View")
        more = QMenu("More views", view)  # together they would be taller than a small screen
        for number, (name, kind) in enumerate(VIEWS.items(), start=1):
            menu, keys = (view, [str(number)]) if number <= 4 else (more, [])
            add(menu, f"view {name}", kind.title, partial(self._toggle_view, name), *keys).setCheckable(True)
        view.addMenu(more)
        view.aboutToShow.connect(self._list_views)
        add(view, "panel", "Controls", self._toggle_panel, "0").setCheckable(True)
        view.addSeparator()
        add(view, "dark", "Dark theme", appearance.toggle_theme, "D").setCheckable(True)
        self.actions["dark"].setChecked(preferences.theme.name == "dark")
        add(view, "larger", "Larger text", partial(appearance.resize_text, 1), "Ctrl++", "Ctrl+=")
        add(view, "smaller", "Smaller text", partial(appearance.resize_text, -1), "Ctrl+-")
        add(view, "full screen", "Full screen", self._toggle_full_screen, "F", "F11")

        self.lessons = bar.addMenu("&Lessons")
        help_menu, columns = bar.addMenu("&Help"), ((run,), (file, edit, view), (self.lessons,))
        add(help_menu, "keys", "Keyboard shortcuts", lambda: show_keys(window, appearance.theme, columns), "?")
        add(help_menu, "tour", "Take the tour", lambda: documents.open(bundled_lessons()["tour"]))
        session.scene_changed.connect(self._show_scene)
        self._show_scene(session.scene)

    def list_recent(self) -> None:
        self.recent.clear()
        for path in self._preferences.recent:
            self.recent.addAction(unmarked(f"{path.name}  ({path.parent})"), partial(self._documents.open, path))
        self.recent.setEnabled(not self.recent.isEmpty())
        self.unsaved.clear()
        menu = self.unsaved
        for place, path in enumerate(self._recovery.kept()):
            if place and place % _COPIES_A_MENU == 0:
                menu = menu.addMenu("Older")
            when = datetime.fromtimestamp(path.stat().st_mtime)
            text = f"{when:%A %d %B, %H:%M}   {name_in(path)}".strip()
            menu.addAction(unmarked(text), partial(self._recovery.restore, path))
        self.unsaved.setEnabled(not self.unsaved.isEmpty())

    def add(self, menu: QMenu, name: str, text: str, do: Callable[[], object], *keys: str | _Key) -> QAction:
        self.actions[name] = action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: do())
        menu.addAction(action)
        return action

    def _show_scene(self, scene: Scene) -> None:
        for name in VIEWS:
            self.actions[f"view {name}"].setChecked(scene.layout.shows(name))
        self.actions["panel"].setChecked(scene.layout.panel)
        self.actions["undo"].setEnabled(bool(self._session.history.past))
        self.actions["redo"].setEnabled(bool(self._session.history.future))

    def _list_views(self) -> None:
        for name, kind in VIEWS.items():
            frame = self._session.frame
            self.actions[f"view {name}"].setVisible(frame is None or kind.suits(frame.description))

    def _toggle_view(self, name: ViewName) -> None:
        self._session.intend(Show("layout", self._session.scene.layout.toggled(name)))

    def _toggle_panel(self) -> None:
        layout = self._session.scene.layout
        self._session.intend(Show("layout", layout.but(panel=not layout.panel)))

    def _toggle_full_screen(self) -> None:
        (self._window.showMaximized if self._window.isFullScreen() else self._window.showFullScreen)()

    def _escape(self) -> None:
        session, scene = self._session, self._session.scene
        if session.message:
            session.say(None)
        elif banner := next((each for each in self._window.findChildren(Banner) if each.isVisible()), None):
            banner.dismissed.emit()
        elif scene.layout.enlarged:
            session.intend(Show("layout", scene.layout.but(enlarged=None)))
        elif scene.selection != Selection():
            session.intend(Show("selection", Selection()))
        elif self._window.isFullScreen():
            self._toggle_full_screen()
