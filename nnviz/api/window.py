"""Opens the window from Python, in a separate process so that the caller loads no Qt. See docs/python-api.md."""

import atexit
import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import TYPE_CHECKING, Any

from nnviz.messages.shown import CloseWindow, CopyOfTheRun, SendTheRun, ShowRun
from nnviz.processes.child import ChildProcess
from nnviz.spec.examples import first_experiment
from nnviz.spec.lesson_files import find_lesson
from nnviz.spec.refusal import Refusal

if TYPE_CHECKING:
    from nnviz.api.run import Run

WINDOW = "nnviz.app.show_process:serve"
_LOOKING_SECONDS = 0.2  # wait in short spells, so that Ctrl+C works on Windows
_CLOSING_SECONDS = 30
_open: set[Shown] = set()


class Shown:
    """A window opened by `show`. Its run can be fetched while it is open, and after it has closed."""

    def __init__(self, process: ChildProcess, run: Run, lesson: Path | None = None) -> None:
        self._given, self._process = run, process
        self._last: CopyOfTheRun | None = None
        _open.add(self)
        process.connection.send(
            ShowRun(run.experiment, run._packed(Path.cwd()), Path.cwd(), lesson and lesson.absolute())
        )
        try:
            has_opened = self._receive()
        except KeyboardInterrupt:
            self.close()
            raise
        if not has_opened:
            raise Refusal("the window could not be opened. The reason is on standard error.")

    @property
    def is_open(self) -> bool:
        while self in _open and self._process.connection.has_messages:
            self._receive()
        return self in _open

    def run(self) -> Run:
        """A copy of the window's run, at the step that it shows or last showed."""
        if self.is_open:
            self._process.connection.send(SendTheRun())
            self._receive()
        if not (self._last and self._last.saved_run):
            raise Refusal("the window has given no copy of its run. See File > Restore unsaved work in a new one.")
        from nnviz.api.run import Run

        return Run._unpacked(self._last.saved_run, self._last.folder, self._given)

    def model(self) -> Any:
        """The trained network. The model that was given to `show` is never altered."""
        return self.run().to_torch()

    def wait(self) -> None:
        """Blocks until the window is closed, by the user or by Ctrl+C."""
        try:
            while self in _open:
                self._receive()
        except KeyboardInterrupt:
            self.close()

    def close(self) -> None:
        if self.is_open:
            self._process.connection.send(CloseWindow())
        while self in _open:
            self._receive()

    def _receive(self) -> bool:
        """Waits for one message. False if the process has ended instead."""
        message = None
        with suppress(EOFError):
            while message is None:
                with suppress(Empty):
                    message = self._process.connection.receive(_LOOKING_SECONDS)
        if isinstance(message, CopyOfTheRun):
            self._last = message
        if message is None or (isinstance(message, CopyOfTheRun) and message.is_last):
            _open.discard(self)
            self._process.stop(_CLOSING_SECONDS)
        return message is not None


def show(*given: Any, block: bool | None = None, **settings: Any) -> Shown:
    """Opens the window on a Run, a file, or whatever `build` takes: `show(x, y)`, `show(model, x, y)`.

    It waits until the window is closed, unless `block` is False or the caller is a notebook or IPython.
    """
    has_a_display = sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )
    if not has_a_display:
        _run_of(given, settings)  # report bad input before the missing display
        raise Refusal("there is no display to open a window on. Run.save_figure needs none.")
    process = ChildProcess(WINDOW)  # it starts while this process loads torch and builds the run
    try:
        run, lesson = _run_of(given, settings)
    except BaseException:
        process.stop()
        raise
    shown = Shown(process, run, lesson)
    if block or (block is None and not _is_in_ipython()):
        shown.wait()
    return shown


def _run_of(given: tuple[Any, ...], settings: dict[str, Any]) -> tuple[Run, Path | None]:
    """The run to show, and the lesson to open with it, if any."""
    from nnviz.api.run import Run, build, load

    match given:
        case (Run() | str() | os.PathLike(),) if settings:
            raise Refusal("settings go with arrays or a model. A run or a file has its own: see Run.change.")
        case (Run() as run,):
            return run, None
        case (str() | os.PathLike() as file,):
            run, lesson = load(file), find_lesson(Path(file))
            return build(run.experiment) if lesson else run, lesson
    return build(*given, **settings) if given or settings else build(first_experiment()), None


def _is_in_ipython() -> bool:
    """False when IPython is only running a script, because the window would close as soon as the script ends."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell is not None and bool(getattr(getattr(shell, "parent", None), "interact", True))


@atexit.register
def _close_all() -> None:
    for shown in list(_open):
        shown.close()
