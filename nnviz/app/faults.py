"""Logs unexpected errors, from any thread, and tells the user of each once."""

import logging
import math
import re
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from textwrap import shorten
from traceback import format_exception, walk_tb
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, Slot

from nnviz.app.message import Message
from nnviz.messages.frames import ChildProcessFault
from nnviz.views.faults import view_at_fault

_QUIET_SECONDS = 5.0  # a fault that comes back sooner than this is the same trouble still
_LOG_BYTES = 2**20
_FORMAT = logging.Formatter("%(asctime)s %(threadName)s: %(message)s")
_log = logging.getLogger("nnviz")


class Faults(QObject):
    """It hears whatever is logged under "nnviz", and logs there what nobody has caught."""

    said = Signal(object)  # a Message
    met = Signal(str)  # a traceback, when it is news
    _heard = Signal(str, str)

    def __init__(self, file: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.file = file
        self._handler = _Log(self)
        self._heard.connect(self._tell, Qt.ConnectionType.QueuedConnection)  # never in the middle of painting
        _log.addHandler(self._handler)
        _hooks.install()

    def close(self) -> None:
        _log.removeHandler(self._handler)
        if not any(isinstance(handler, _Log) for handler in _log.handlers):
            _hooks.remove()

    @Slot(str, str)
    def _tell(self, summary: str, details: str) -> None:
        where = f"Details are in {self.file}" if self.file.is_file() else f"{self.file} cannot be written."
        self.met.emit(details)
        self.said.emit(Message(f"{summary} Your work is intact. {where}"))


class _Log(logging.Handler):
    def __init__(self, faults: Faults) -> None:
        super().__init__()
        self._faults = faults
        self._counts: Counter[object] = Counter()
        self._last_met: dict[object, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if not (record.exc_info and (error := record.exc_info[1])):
            return
        details = "".join(format_exception(error))
        key = tuple(re.findall(r'File ".*", line \d+', details)[-1:]) or type(error)  # where it was raised
        self._counts[key] += 1
        count, now = self._counts[key], time.monotonic()
        cause = shorten(
            str(error) if isinstance(error, ChildProcessFault) else f"{type(error).__name__}: {error}",
            120,
            placeholder="…",
        )
        if count == 1:
            self._write(record)
        elif math.log10(count).is_integer():
            self._write(logging.makeLogRecord({"msg": f"{count:,} times so far: {cause}"}))
        if now - self._last_met.get(key, -math.inf) > _QUIET_SECONDS:
            self._faults._heard.emit(f"{record.getMessage()} ({cause}).", details)
        self._last_met[key] = now

    def _write(self, record: logging.LogRecord) -> None:
        """The file is not held open, as several windows share it."""
        file = self._faults.file
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            log = RotatingFileHandler(file, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace")
            with closing(log):
                log.setFormatter(_FORMAT)
                log.handle(record)


class _Hooks:
    """Qt hands an error in a slot or an event handler to sys.excepthook, and carries on."""

    def __init__(self) -> None:
        self._other, self._other_for_threads = sys.excepthook, threading.excepthook

    def install(self) -> None:
        if sys.excepthook != self._on_error:
            self._other, sys.excepthook = sys.excepthook, self._on_error
        if threading.excepthook != self._on_thread_error:
            self._other_for_threads, threading.excepthook = threading.excepthook, self._on_thread_error

    def remove(self) -> None:
        if sys.excepthook == self._on_error:
            sys.excepthook = self._other
        if threading.excepthook == self._on_thread_error:
            threading.excepthook = self._other_for_threads

    def _on_error(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if not isinstance(error, Exception):
            self._other(kind, error, trace)
        elif view := view_at_fault(error := error.with_traceback(trace)):
            _log.error("An internal error has stopped the view “%s”", view.title, exc_info=error)
            view.broke.emit(view)
        else:
            _log.error("nnviz hit an internal error", exc_info=error)

    def _on_thread_error(self, failure: threading.ExceptHookArgs) -> None:
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(failure.exc_traceback))
        if any(name.startswith("nnviz.") for name in modules):
            _log.error("nnviz hit an internal error", exc_info=failure.exc_value)
        else:
            self._other_for_threads(failure)


_hooks = _Hooks()
