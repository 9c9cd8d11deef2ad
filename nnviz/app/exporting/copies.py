"""Temporary copies of the window's runs, for another process to read. Training continues while they are written."""

import shutil
import tempfile
import uuid
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from nnviz.app.session import Session
from nnviz.messages.commands import SaveRun
from nnviz.messages.frames import Answer, Saved
from nnviz.spec.files import RUN_SUFFIX


class Copies:
    def __init__(self, session: Session) -> None:
        self._session = session

    def new_path(self, suffix: str = RUN_SUFFIX) -> Path:
        return self._folder / f"{uuid.uuid4().hex}{suffix}"

    def ask(self, then: Callable[[Path | None], None]) -> None:
        """Calls `then` with the file, or with None if writing failed, which the session has already reported."""

        def on_answer(answer: Answer) -> None:
            self._session.report(answer)
            then(path if isinstance(answer, Saved) else None)

        path = self.new_path()
        self._session.send(SaveRun(path, self._session.scene, is_light=True), on_answer)

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="nnviz-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)
