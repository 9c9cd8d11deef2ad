"""File ▸ Export."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow, QMenu

from nnviz.app.appearance import Appearance
from nnviz.app.documents import Documents
from nnviz.app.exporting.dialogs import ClipDialog, FigureDialog, PictureDialog
from nnviz.app.exporting.jobs import Jobs
from nnviz.app.lessons.files import LessonFiles
from nnviz.app.menus import Menus
from nnviz.app.session import Message, Session
from nnviz.export.options import ExportOptions, What
from nnviz.spec.disk import check_writable
from nnviz.spec.lesson import Lesson
from nnviz.spec.refusal import Refusal

# Each entry is (action name, menu text, kind of export, file extension). None is a separator.
_FILES: tuple[tuple[str, str, What, str] | None, ...] = (
    None,
    ("script", "PyTorch script…", "script", ".py"),
    ("notebook", "PyTorch notebook…", "script", ".ipynb"),
    ("weights", "Weights, for torch.nn.Sequential…", "weights", ".pt"),
    None,
    ("history", "History, as CSV…", "history", ".csv"),
    ("samples", "Kept samples, as CSV…", "samples", ".csv"),
    ("data", "Data and predictions, as CSV…", "data", ".csv"),
    None,
    ("worksheet", "Backprop worksheet…", "worksheet", ".pdf"),
    ("answers", "Backprop worksheet’s answers…", "answers", ".pdf"),
    ("slide", "This slide, as PDF…", "figure", ".pdf"),
    ("handout", "Lesson handout…", "handout", ".pdf"),
    ("notes", "Lesson handout with notes…", "handout", ".pdf"),
)
_OF_A_LESSON = ("slide", "handout", "notes")
_OF_A_NETWORK = ("script", "notebook", "weights", "worksheet", "answers")


class ExportMenu(QObject):
    def __init__(
        self,
        window: QMainWindow,
        menus: Menus,
        session: Session,
        documents: Documents,
        appearance: Appearance,
        lessons: LessonFiles,
    ) -> None:
        super().__init__(window)
        self._window, self._actions, self._session = window, menus.actions, session
        self._documents, self._appearance, self._lessons = documents, appearance, lessons
        self.jobs = Jobs(window, session, appearance)
        self.menu = menu = QMenu("Export", menus.file)
        last = menus.actions["quit"]
        menus.file.insertMenu(last, menu)
        menus.file.insertAction(
            last, menus.add(menus.file, "export copy", "Copy the picture", self._copy_all, "Ctrl+Shift+C")
        )
        menus.file.insertSeparator(last)
        menus.add(menu, "export figure", "Figure…", self._ask_about_a_figure, "Ctrl+Shift+F")
        menus.add(menu, "export clip", "Clip…", self._ask_about_a_clip)
        for entry in _FILES:
            if entry:
                menus.add(menu, f"export {entry[0]}", entry[1], partial(self._ask_for, entry[0], *entry[2:]))
            else:
                menu.addSeparator()
        menu.aboutToShow.connect(self._offer_what_applies)

    def _offer_what_applies(self) -> None:
        frame = self._session.frame
        applies = {
            **dict.fromkeys(_OF_A_LESSON, self._lessons.is_open),
            **dict.fromkeys(_OF_A_NETWORK, frame is not None and frame.description.has("dense layers")),
            "samples": frame is not None and frame.settings.training.is_sampler,
            "data": frame is not None and frame.description.has("data"),
        }
        for name, is_offered in applies.items():
            self._actions[f"export {name}"].setEnabled(is_offered)

    def _ask_about_a_figure(self) -> None:
        if frame := self._session.frame:
            dialog = FigureDialog(self._window, self._appearance.theme, frame)
            dialog.copied.connect(self._copy)
            self._open(dialog)

    def _ask_about_a_clip(self) -> None:
        if frame := self._session.frame:
            is_slow_motion = self._session.scene.layout.shows("backprop")
            self._open(ClipDialog(self._window, self._appearance.theme, frame, is_slow_motion))

    def _open(self, dialog: PictureDialog) -> None:
        dialog.ordered.connect(lambda values: self._ask_where(values["view"] or values["what"], dialog.ending, values))
        self.jobs.warm_up()
        dialog.open()

    def _ask_for(self, name: str, what: What, ending: str) -> None:
        if name in _OF_A_LESSON and (lessons := self._lessons).is_open:
            slide = lessons.player.place.slide + 1 if name == "slide" else None
            self._ask_where(
                name, ending, {"what": what, "notes": name == "notes", "slide": slide}, lessons.player.lesson
            )
        elif name not in _OF_A_LESSON and self._session.frame:
            self._ask_where(name, ending, {"what": what, "steps": self._session.frame.step})

    def _ask_where(self, name: str, ending: str, values: dict[str, Any], lesson: Lesson | None = None) -> None:
        documents, path = self._documents, self._session.path

        def start(chosen: Path) -> None:
            try:
                job = ExportOptions.read({"path": documents.with_suffix(chosen, ending, [ending]), **values})
                check_writable(job.path)
                self.jobs.start(job, lesson)
            except (Refusal, OSError) as refusal:
                self._session.say(Message(str(refusal)))

        self.jobs.warm_up()
        kinds = f"{ending[1:].upper()} files (*{ending})"
        documents.ask_where("Export", kinds, f"{path.stem}-{name}" if path else name, ending, start)

    def _copy_all(self) -> None:
        if frame := self._session.frame:
            view, theme = self._session.scene.layout.enlarged, self._appearance.theme.name
            self._copy({"steps": frame.step, "view": view, "theme": theme, "scale": 2})

    def _copy(self, values: dict[str, Any]) -> None:
        try:
            self.jobs.start(
                ExportOptions.read({"path": self.jobs.copies.new_path(".png"), **values}), to_clipboard=True
            )
        except (Refusal, OSError) as refusal:
            self._session.say(Message(str(refusal)))
