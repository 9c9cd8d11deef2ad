"""Notices exceptions, warnings, hangs and leaks."""

import faulthandler
import logging
import subprocess
import sys
import threading
import time
import traceback
import warnings
from contextlib import ExitStack, contextmanager
from unittest import mock

from PySide6.QtCore import QtMsgType, qInstallMessageHandler

from nnviz.app.engine import Engine
from nnviz.messages.frames import ChildProcessFault
from tests.monkey.hands import wait

# Offscreen there is no window manager, and QTest frowns on a drag that leaves the window.
_OF_THE_RIG = ("This plugin does not support", "Mouse event at")


class Oracle(logging.Handler):
    """As a handler of the log, it hears of the faults that nnviz has contained."""

    def __init__(self, folder):
        super().__init__(logging.WARNING)
        self.folder = folder
        self.patience, self.grace = 60, 10  # seconds before it is a hang, or a leak
        self.problems = {}  # (kind, what) -> details
        self.doing, self._began = "opening", time.monotonic()
        self._children, self._journal = [], None

    @contextmanager
    def watching(self):
        start = subprocess.Popen.__init__

        def record(child, *arguments, **options):
            start(child, *arguments, **options)
            self._children.append(child)

        with ExitStack() as stack:
            self._journal = stack.enter_context((self.folder / "journal.txt").open("a", 1, encoding="utf-8"))
            stack.enter_context(warnings.catch_warnings(action="always"))
            for name, stand_in in {
                "sys.excepthook": lambda kind, error, trace: self._catch(error),
                "sys.unraisablehook": lambda failure: self._catch(failure.exc_value),
                "threading.excepthook": lambda failure: self._catch(failure.exc_value),
                "warnings.showwarning": self._hear_python,
                "subprocess.Popen.__init__": record,
            }.items():
                stack.enter_context(mock.patch(name, stand_in))
            stack.callback(qInstallMessageHandler, qInstallMessageHandler(self._hear_qt))
            logging.getLogger("nnviz").addHandler(self)
            stack.callback(logging.getLogger("nnviz").removeHandler, self)
            stop = threading.Event()
            watchdog = threading.Thread(target=self._watch, args=(stop,), name="watchdog")
            watchdog.start()
            stack.callback(watchdog.join)
            stack.callback(stop.set)
            stack.callback(faulthandler.cancel_dump_traceback_later)
            self._threads = set(threading.enumerate())
            self.begin("opening")
            yield

    def begin(self, doing):
        self.doing = doing
        self.note(f"\n{doing}")
        self.beat()

    def beat(self):
        self._began = time.monotonic()
        # If it never comes back, or holds the GIL, only this can end the run.
        faulthandler.dump_traceback_later(120 + self.patience, exit=True, file=sys.__stderr__)

    def note(self, what):
        self._journal.write(f"{what} | ")

    def complain(self, kind, what, details=""):
        self.note(f"PROBLEM {kind}")
        if (kind, what) not in self.problems:
            self.problems[kind, what] = details
            print(f"\n{kind}, at {self.doing}: {what}\n{details[-3000:]}", flush=True)

    def emit(self, record):
        self._catch(record.exc_info[1]) if record.exc_info else self.complain("warning", record.getMessage())

    def check_threads(self, window):
        """One trains, and one may picture the next slide."""
        threads = [engine for engine in window.findChildren(Engine) if engine.process.is_running]
        if len(threads) > 1 + bool(window.lessons.presenter):
            self.complain("leak", f"{len(threads)} engines in an open window")
        if len(self._alive()[1]) > 1 + len(threads):
            self.complain("leak", "several child processes of an open window")

    def check_closed(self, window):
        self.beat()
        if window.isVisible():
            self.complain("hang", "the window does not close")
        if any(engine.process.is_running for engine in window.findChildren(Engine)):
            self.complain("leak", "an engine")
        while any(self._alive()) and time.monotonic() - self._began < self.grace:
            wait(10)
        threads, children = self._alive()
        for left in [f"thread {each.name}" for each in threads] + [f"process {each.args[0]}" for each in children]:
            self.complain("leak", left)
        self._threads.update(threads)
        self._children.clear()
        for draft in self.folder.rglob(".nnviz-*"):
            self.complain("leak", f"file {draft.name}")

    def _alive(self):
        """Python keeps a dummy for each Qt thread that has logged, for ever."""
        threads = {thread for thread in threading.enumerate() if not isinstance(thread, threading._DummyThread)}
        return threads - self._threads, [child for child in self._children if child.poll() is None]

    def _catch(self, error):
        place = "".join(f" at {each.name}:{each.lineno}" for each in traceback.extract_tb(error.__traceback__)[-1:])
        self.complain(
            "exception",
            (str(error) if isinstance(error, ChildProcessFault) else type(error).__name__) + place,
            "".join(traceback.format_exception(error)),
        )

    def _hear_python(self, message, category, file, line, *_):
        self.complain("warning", f"{file}:{line}: {message}", "".join(traceback.format_stack(limit=8)))

    def _hear_qt(self, kind, context, text):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg) and not text.startswith(_OF_THE_RIG):
            self.complain("Qt warning", text, "".join(traceback.format_stack(limit=8)))

    def _watch(self, stop):
        while not stop.wait(0.2):
            if time.monotonic() - self._began > self.patience:
                stack = traceback.format_stack(sys._current_frames()[threading.main_thread().ident])
                self.complain("hang", f"the window, at {self.doing}", "".join(stack[-12:]))
