"""The Lessons menu. While one of its actions is enabled, it takes over its shortcuts from any other action."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QMainWindow, QMenu

from nnviz.app.lessons.controller import LessonController
from nnviz.app.lessons.corner import Corner
from nnviz.app.lessons.presenter import Presenter
from nnviz.app.menus import Menus
from nnviz.app.tabs import Tabs
from nnviz.spec.lesson_form import MAX_SLIDES


class LessonMenu(QObject):
    def __init__(self, window: QMainWindow, menus: Menus, tabs: Tabs, lessons: LessonController) -> None:
        super().__init__(menus)
        self._menus, self._lessons = menus, lessons
        self._own_keys = {action: action.shortcuts() for action in menus.actions.values()}
        self._applies: dict[str, str] = {}
        files, menu, add = lessons.files, menus.lessons, self._add
        unlisted = QMenu(window)

        add(menu, "always", "gallery", "Gallery", lessons.browse, "Ctrl+L")
        add(menu, "always", "present", "Present", lessons.present, "F5", "Ctrl+Return", "Shift+F5")
        menus.actions["present"].setAutoRepeat(False)
        menu.addSeparator()
        add(menu, "open or presenting", "next", "Next", partial(lessons.press, 1), "PgDown", "N")
        add(menu, "open or presenting", "previous", "Back", partial(lessons.press, -1), "PgUp", "P")
        add(menu, "open", "next slide", "Skip to the next slide", partial(lessons.turn, 1), "Shift+PgDown", "Shift+N")
        add(menu, "open", "previous slide", "Previous slide", partial(lessons.turn, -1), "Shift+PgUp", "Shift+P")
        add(menu, "on a slide", "first slide", "First slide", partial(lessons.go, 0), "Home")
        add(menu, "on a slide", "last slide", "Last slide", partial(lessons.turn, MAX_SLIDES), "End")
        add(menu, "on a slide", "tinker", "Tinker in the studio", lessons.tinker, "T")
        add(menu, "tinkering", "return", "Back to the slide, as it was", lessons.come_back, "T")
        add(
            menu,
            "presenting",
            "blank",
            "Blank the screen",
            self._on_stage(lambda p: p.audience.toggle_blank()),
            "B",
            ".",
        )
        add(menu, "presenting", "spotlight", "Spotlight", self._on_stage(lambda p: p.audience.toggle_spotlight()), "S")
        add(menu, "two screens", "swap", "Swap the screens", self._on_stage(Presenter.swap_screens))
        menu.addSeparator()
        add(menu, "not presenting", "new lesson", "New lesson, from the studio as it is", files.begin_a_new_one)
        add(menu, "not presenting", "add slide", "Add slide", lessons.add_slide, "Ctrl+M")
        add(menu, "reading", "edit lesson", "Edit this lesson", lessons.edit)
        add(menu, "editing", "save lesson", "Save the lesson", files.save, "Ctrl+S")
        add(menu, "open", "save lesson as", "Save the lesson as…", files.ask_to_save)
        self.unsaved = menu.addMenu("Restore an unsaved lesson")
        menu.aboutToShow.connect(partial(files.list_unsaved, self.unsaved))
        add(menu, "closable", "close lesson", "Close the lesson", files.close)

        # Some clickers send arrows.
        add(unlisted, "presenting", "arrow on", "Next", partial(lessons.press, 1), "Right", "Down")
        add(unlisted, "presenting", "arrow back", "Back", partial(lessons.press, -1), "Left", "Up")
        add(unlisted, "presenting", "leave", "End the presentation", lessons.leave, "Esc")
        add(unlisted, "browsing", "close gallery", "Back to the studio", partial(lessons.browse, False), "Esc")
        add(unlisted, "editing", "undo lesson", "Undo", partial(lessons.author.travel, True), "Ctrl+Z")
        add(unlisted, "editing", "redo lesson", "Redo", partial(lessons.author.travel, False), "Ctrl+Shift+Z", "Ctrl+Y")
        add(unlisted, "editing", "done", "Stop editing, and show the slide", partial(lessons.edit, False))
        window.addActions(unlisted.actions())
        self.corner = Corner(window.menuBar(), tabs, menus.actions)
        lessons.changed.connect(self._share_keys)

    def _add(self, menu: QMenu, when: str, name: str, text: str, do: Callable[[], object], *keys: str) -> None:
        self._menus.add(menu, name, text, do, *keys)
        self._applies[name] = when

    def _on_stage(self, do: Callable[[Presenter], None]) -> Callable[[], None]:
        return lambda: do(self._lessons.presenter) if self._lessons.presenter else None

    @Slot()
    def _share_keys(self) -> None:
        lessons, actions = self._lessons, self._menus.actions
        is_open, is_presenting = lessons.files.is_open and not lessons.is_browsing, lessons.presenter is not None
        holds = {
            "always": True,
            "browsing": lessons.is_browsing,
            "open": is_open,
            "open or presenting": is_open or is_presenting,
            "closable": is_open and not is_presenting,
            "on a slide": is_open and not lessons.is_tinkering,
            "tinkering": is_open and lessons.is_tinkering,
            "reading": is_open and not (lessons.is_editing or is_presenting),
            "editing": is_open and lessons.is_editing and not is_presenting,
            "presenting": is_presenting,
            "not presenting": not is_presenting,
            "two screens": lessons.presenter is not None and lessons.presenter.has_console,
        }
        self.corner.show_tabs(not lessons.is_browsing and (lessons.is_tinkering or is_presenting or not is_open))
        for name, when in self._applies.items():
            actions[name].setEnabled(holds[when])
        taken = [key for name, when in self._applies.items() if holds[when] for key in actions[name].shortcuts()]
        for action, keys in self._own_keys.items():
            action.setShortcuts([key for key in keys if key not in taken])
