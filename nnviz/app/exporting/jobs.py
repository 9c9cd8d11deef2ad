"""Runs exports one at a time in another process, and shows their progress."""

from collections import deque
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMainWindow

from nnviz.app.appearance import Appearance
from nnviz.app.exporting.copies import Copies
from nnviz.app.exporting.progress import ProgressStrip
from nnviz.app.session import Message, Session
from nnviz.export.options import ExportOptions
from nnviz.export.process import ExportProcess
from nnviz.spec.files import EXPERIMENT_SUFFIX
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_files import write_lesson
from nnviz.spec.module import PickledModule
from nnviz.spec.refusal import Refusal

_LOOKING_MS = 100
_IDLE_MS = 180_000  # the export process is then closed, to free its memory


class Jobs(QObject):
    def __init__(self, window: QMainWindow, session: Session, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._session, self._appearance = window, session, appearance
        self.copies, self._export_process = Copies(session), ExportProcess()
        # Only this thread talks to the export process. It touches no widgets: a timer polls its progress.
        self._thread = ThreadPoolExecutor(1, "nnviz exporting")
        self._queue: deque[Future[str | QImage]] = deque()
        self._cancelled, self._news = Event(), ("", 0.0)
        self.strip: ProgressStrip | None = None
        self._looking, self._idle = QTimer(self, interval=_LOOKING_MS), QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._looking.timeout.connect(self._look)
        self._idle.timeout.connect(lambda: self._thread.submit(self._export_process.close))
        session.closing.connect(self._close, Qt.ConnectionType.SingleShotConnection)

    def warm_up(self) -> None:
        self._thread.submit(self._export_process.warm_up)
        self._idle.start()

    def start(self, job: ExportOptions, lesson: Lesson | None = None, to_clipboard: bool = False) -> None:
        module = self._session.scene.module

        def submit(source: Path | None) -> None:
            if source:
                future = self._thread.submit(self._work, source, job, lesson, module, to_clipboard, self._cancelled)
                self._queue.append(future)
                self._looking.start()
                self._look()

        self.warm_up()
        if lesson:
            submit(self.copies.new_path(EXPERIMENT_SUFFIX))
        else:
            self.copies.ask(submit)

    def cancel(self) -> None:
        """Cancels the current job and all queued ones."""
        self._cancelled.set()
        self._cancelled = Event()

    def _close(self) -> None:
        self.cancel()
        self._looking.stop()
        self._idle.stop()
        self._export_process.abandon()
        self._thread.submit(self._export_process.close)
        self._thread.shutdown()

    def _work(
        self,
        source: Path,
        job: ExportOptions,
        lesson: Lesson | None,
        module: PickledModule | None,
        to_clipboard: bool,
        cancelled: Event,
    ) -> str | QImage:
        def report(doing: str, share: float) -> None:
            if cancelled.is_set():
                raise CancelledError
            self._news = f"{'Copying' if to_clipboard else job.path.name}: {doing.lower()}…", share

        try:
            report("Starting", 0)
            if lesson:
                write_lesson(lesson, source)
            note = self._export_process.export(source, job, report, module)
            return QImage(str(job.path)) if to_clipboard else f"Saved {job.path.name}. {note}".strip()
        finally:
            for path in (source, job.path) if to_clipboard else (source,):
                path.unlink(missing_ok=True)

    def _look(self) -> None:
        while self._queue and self._queue[0].done():
            self._session.say(_outcome(self._queue.popleft()))
        self._idle.start()
        if self._queue:
            if self.strip is None:
                self.strip = ProgressStrip(self._appearance.theme)
                self.strip.cancel.clicked.connect(self.cancel)
                self._window.setStatusBar(self.strip)
            self.strip.show_progress(*self._news, waiting=len(self._queue) - 1)
        else:
            self._looking.stop()
            self._window.setStatusBar(None)  # type: ignore[arg-type]
            self.strip = None


def _outcome(future: Future[str | QImage]) -> Message:
    try:
        made = future.result()
    except CancelledError:
        return Message("The export was cancelled. Nothing was written.", is_alarm=False)
    except (Refusal, OSError) as refusal:
        return Message(f"Not exported: {refusal}")
    if isinstance(made, str):
        return Message(made, is_alarm=False)
    QApplication.clipboard().setImage(made)
    return Message("Copied the picture.", is_alarm=False)
