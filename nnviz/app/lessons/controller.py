"""Decides what the window shows of a lesson or a presentation: gallery, slide, studio, editor or console."""

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QMainWindow, QWidget

from nnviz.app.appearance import Appearance
from nnviz.app.backprop_clicker import Clicker
from nnviz.app.documents import Documents
from nnviz.app.lessons.bar import LessonBar
from nnviz.app.lessons.console import Console
from nnviz.app.lessons.editor import Editor
from nnviz.app.lessons.files import LessonFiles
from nnviz.app.lessons.gallery import Gallery
from nnviz.app.lessons.mirror import Mirror
from nnviz.app.lessons.page import SlidePage
from nnviz.app.lessons.presenter import Presenter
from nnviz.app.menus import Menus
from nnviz.app.playback_clicker import PlaybackClicker
from nnviz.app.preferences import Preferences
from nnviz.app.session import Session
from nnviz.app.studio import Studio
from nnviz.spec.lesson import Place
from nnviz.spec.lesson_files import bundled_lessons


class LessonController(QObject):
    changed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        menus: Menus,
        session: Session,
        documents: Documents,
        appearance: Appearance,
        preferences: Preferences,
        backprop_clicker: Clicker,
    ) -> None:
        super().__init__(window)
        self._window, self._menus, self._session = window, menus, session
        self._backprop_clicker, self._playback_clicker = backprop_clicker, PlaybackClicker(session)
        self.files = files = LessonFiles(session, documents, preferences, self)
        self.player, self.author = files.player, files.author
        self.page = SlidePage(session, self.player, appearance, menus.actions)
        self.page.setParent(window)
        self.page.hide()
        self.presenter: Presenter | None = None
        self.is_browsing = self.is_tinkering = self.is_editing = False
        self._was_presenting = False  # when tinkering (using the studio in mid-lesson) began
        self._studio: Studio | None = None
        # Created on first use, and destroyed with their studio.
        self.bar: LessonBar | None = None
        self.editor: Editor | None = None
        self.gallery: Gallery | None = None
        self.console: Console | Mirror | None = None  # without a lesson there are no notes, only the mirror
        files.opened.connect(self._on_opened)
        files.closed.connect(self._on_closed)
        session.file_used.connect(self._on_file_used)

    def attach(self, studio: Studio) -> None:
        if self.presenter is None:
            self.page.setParent(self._window)  # otherwise it would be destroyed with the old studio
        self._drop_the_console()
        self._studio, self.bar, self.editor, self.gallery, self.console = studio, None, None, None, None
        self._arrange()

    def browse(self, is_on: bool = True) -> None:
        self.author.keep_changes()
        self._stop_presenting()
        self.is_browsing = is_on
        self._arrange()

    def press(self, by: int) -> None:
        """Moves by one clicker press. If the screen is blank or the user is tinkering, only returns to the slide."""
        if self.presenter and self.presenter.audience.veil.is_blank:
            self.presenter.audience.toggle_blank()
        elif not self.files.is_open:
            if not self._backprop_clicker.press(by):
                self._playback_clicker.press(by)
        elif self.is_tinkering and not self.is_editing:
            self.come_back()
        else:
            self._show_the_slide()
            self.player.press(by)

    def go(self, slide: int) -> None:
        if self.is_tinkering and self.is_editing:
            self.author.pick(Place(slide))
        else:
            self._show_the_slide()
            self.player.go(Place(slide))

    def turn(self, by: int) -> None:
        self.go(max(0, min(self.player.place.slide + by, len(self.player.lesson.slides) - 1)))

    def come_back(self) -> None:
        self._show_the_slide()
        self.player.go(self.player.place, at_its_end=self.player.beat.slow_motion is None)
        was_presenting, self._was_presenting = self._was_presenting, False
        if was_presenting:
            self.present()

    def tinker(self) -> None:
        self._was_presenting = self.presenter is not None and not self.is_editing
        self._stop_presenting()
        self.is_tinkering, self.is_browsing = True, False
        self.player.release()
        self._arrange()

    def edit(self, is_on: bool = True) -> None:
        self.is_editing = self.player.stashed_work.can_undo = is_on
        (self.tinker if is_on else self.come_back)()
        self._arrange()

    def add_slide(self) -> None:
        if self.files.is_open:
            self.edit()
            self.author.add_slide()
        else:
            self.files.begin_a_new_one()
        if self.editor:
            self.editor.ask_for_a_title()

    def present(self) -> None:
        """Presents the open lesson. If there is none, starts or stops presenting the studio's views."""
        if self.presenter and not self.files.is_open:
            self.leave()
        elif self.presenter is None:
            self._was_presenting = False
            if self.is_tinkering:
                self.come_back()
            menus, self.is_browsing = self._menus, False
            actions = [action for action in menus.actions.values() if action not in menus.file.actions()]
            self.presenter = Presenter(self._window, self.page, actions)
            self.presenter.rearranged.connect(self._arrange)
            self.presenter.audience.closed.connect(self.leave)
            self.presenter.audience.slide_wanted.connect(self._go_to_a_typed_slide)
            self._arrange()

    @Slot()
    def leave(self) -> None:
        self._stop_presenting()
        self._arrange()

    def keep_the_lesson(self) -> bool:
        """Called before the window closes. Returns whether the lesson is safely on disk."""
        if self.presenter:
            self.leave()
        self.author.keep_changes()
        return self.files.draft.keep()

    @Slot(int)
    def _go_to_a_typed_slide(self, slide: int) -> None:
        if self.files.is_open:
            self.turn(slide - self.player.place.slide)

    def _show_the_slide(self) -> None:
        self.author.keep_changes()
        if self.is_tinkering or self.is_browsing:
            self.is_tinkering = self.is_browsing = False
            self._arrange()

    def _stop_presenting(self) -> None:
        if self.presenter:
            self._drop_the_console()
            self.presenter.close()
        self.presenter = None

    def _drop_the_console(self) -> None:
        if self.console:
            self.console.hide()
            self.console.deleteLater()
        self.console = None

    @Slot(bool)
    def _on_opened(self, to_edit: bool) -> None:
        self.is_browsing, self.is_tinkering = False, to_edit
        self.is_editing = self.player.stashed_work.can_undo = to_edit
        self._drop_the_console()
        (self.tinker if to_edit else self._arrange)()

    @Slot()
    def _on_closed(self) -> None:
        self.is_tinkering = self.is_editing = False
        self.leave()

    @Slot(object)
    def _on_file_used(self, path: object) -> None:
        """Leaves the slide or the gallery when another file is opened, as a slide's text would not match its run."""
        if self.files.is_open:
            self.tinker()
        elif self.is_browsing:
            self.browse(False)

    @Slot()
    def _arrange(self) -> None:
        self.author.is_in_the_studio = self.is_editing and self.is_tinkering
        self.changed.emit()
        if (studio := self._studio) is None:
            return
        theme, actions, is_open = studio.theme, self._menus.actions, self.files.is_open and not self.is_browsing
        if is_open and self.bar is None:
            self.bar = LessonBar(theme, self.player, actions)
            self.bar.slide_chosen.connect(self.go)
        if is_open and self.is_editing and self.editor is None:
            self.editor = Editor(theme, self.player, self.author, actions)
        if self.bar:
            self.bar.refresh()
        guest = self._guest(studio)
        side = self.editor if is_open and self.is_editing and not self.presenter else None
        studio.host(guest, self.bar if is_open else None, side, with_controls=guest in (None, self.console))
        studio.mute(guest is self.page)
        if self.presenter and not is_open:
            self.page.set_live(True, studio.stage)
        else:
            self.page.set_live(is_open and not self.is_tinkering)

    def _guest(self, studio: Studio) -> QWidget | None:
        """The widget to show in place of the studio's views, if any."""
        if self.is_browsing:
            if self.gallery is None:
                self.gallery = Gallery(studio.theme, self._menus.actions)
                self.gallery.chosen.connect(lambda name, to_edit: self.files.open(bundled_lessons()[name], to_edit))
            return self.gallery
        if self.presenter is None:
            return self.page if self.files.is_open and not self.is_tinkering else None
        if self.console is None and self.files.is_open:
            self.console = Console(studio.theme, self._session, self.player, self.presenter)
        elif self.console is None:
            self.console = Mirror(studio.theme, self.presenter.audience)
        self.console.set_awake(self.presenter.has_console)
        return self.console
