"""Exits on a signal, removing half-written files. It is quick to import, so it loads before the slow modules."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SHOW_THE_CURSOR = b"\x1b[?25h\n"  # a progress bar hides it
_scratch: set[Path] = set()


@contextmanager
def scratch(path: Path) -> Iterator[Path]:
    """A file or folder that is removed afterwards, even if a signal ends the process."""
    _scratch.add(path)
    try:
        yield path
    finally:
        _remove(path)
        _scratch.discard(path)


def on_signals(do: Callable[[int], None]) -> Callable[[], None]:
    """Installs a handler, and returns a function that removes it. Ignored signals, as under nohup, stay ignored."""
    heeded = [each for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN]
    before = {each: signal.signal(each, lambda number, _: do(number)) for each in heeded}

    def undo() -> None:
        for each, handler in before.items():
            signal.signal(each, handler)

    return undo


def stop_at_once(number: int) -> None:
    """Exits without raising: Qt would swallow an exception, and torch 2.13 aborts on one during its import."""
    for path in list(_scratch):
        _remove(path)
    with suppress(OSError):
        if sys.stderr and sys.stderr.isatty():
            os.write(sys.stderr.fileno(), _SHOW_THE_CURSOR)
    os._exit(128 + number)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
