"""Runs a function of nnviz in a child process. Pickles pass only over its private pipes."""

import os
import pkgutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from nnviz.processes.connection import Connection
from nnviz.spec.stopping import on_signals, stop_at_once

# The child imports this same nnviz by its path. Putting its folder first on sys.path would let anything installed
# beside it shadow a module of the standard library.
_PROGRAM = """
import importlib.machinery, importlib.util, sys
sys.path.append(sys.argv[1])
spec = importlib.machinery.PathFinder.find_spec("nnviz", sys.argv[1:2])
sys.modules["nnviz"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["nnviz"])
from nnviz.processes.child import run
run(sys.argv[2])
"""
_PIPE_BYTES = 2**20  # a whole frame fits
_LEAVING_SECONDS = 0.3


class ChildProcess:
    """Calls `function` ("module:name") with the child's end of the connection. The child exits with its parent."""

    def __init__(self, function: str, environment: Mapping[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            # -P stops files in the working directory from shadowing modules.
            [sys.executable, "-P", "-c", _PROGRAM, str(Path(__file__).parents[2]), function],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            start_new_session=True,  # Ctrl+C is for the parent, which then ends the child
        )
        assert self._process.stdin
        assert self._process.stdout
        _enlarge(self._process.stdout.fileno())
        self.pid, self.connection = self._process.pid, Connection(self._process.stdout, self._process.stdin)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self, seconds: float | None = _LEAVING_SECONDS) -> None:
        """Gives the child `seconds` to remove its half-written files, then kills it. Safe to call from any thread."""
        self.connection.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()
        self._process.wait()
        self.connection.close(_LEAVING_SECONDS)
        self.connection.wait_for_the_end(_LEAVING_SECONDS)


def run(function: str) -> None:
    """The entry point in the child process."""
    on_signals(stop_at_once)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with suppress(OSError):
        os.dup2(2, 1)  # whatever is printed must not get into the pipe
    connection = Connection(incoming, outgoing, on_end=lambda: stop_at_once(0))
    pkgutil.resolve_name(function)(connection)
    connection.close(seconds=60)


def _enlarge(pipe: int) -> None:
    """Enlarges a pipe's buffer. Only Linux supports this, and it may refuse."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
