"""Copies of the window's runs, as files for someone else to work on. Training does not wait for them."""

import shutil
import tempfile
import uuid
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, Slot

from nnviz.app.session import Session
from nnviz.messages.commands import SaveRun
from nnviz.messages.frames import Notice, Refused, Saved
from nnviz.spec.files import RUN_SUFFIX


class Copies(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._waiting: dict[object, Callable[[bool], None]] = {}
        session.engine.noticed.connect(self._on_notice)

    def new_path(self, suffix: str = RUN_SUFFIX) -> Path:
        return self._folder / f"{uuid.uuid4().hex}{suffix}"

    def ask(self, then: Callable[[bool], None]) -> Path:
        """`then` is told whether the file could be written. If not, the session has said why."""
        command = SaveRun(self.new_path(), self._session.scene, is_light=True)
        self._waiting[command] = then
        self._session.intend(command)
        return command.path

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="nnviz-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    @Slot(object)
    def _on_notice(self, notice: Notice) -> None:
        if (
            isinstance(notice, Saved | Refused)
            and isinstance(notice.command, SaveRun)
            and notice.command in self._waiting
        ):
            self._waiting.pop(notice.command)(isinstance(notice, Saved))
