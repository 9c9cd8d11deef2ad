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

# The child loads this very nnviz by its location. Putting its folder first on sys.path would let anything installed
# beside it replace a module of the standard library.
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
    """`function` is written "module:name", and is given its end of the connection. It ends when the parent does."""

    def __init__(self, function: str, environment: Mapping[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            # With -P, no file in the user's folder stands in for a module.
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
        """From any thread. The child has this long to remove its half-written files, and is then killed."""
        self.connection.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()
        self._process.wait()
        self.connection.close(_LEAVING_SECONDS)
        self.connection.wait_for_the_end(_LEAVING_SECONDS)


def run(function: str) -> None:
    """The child's side."""
    on_signals(stop_at_once)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with suppress(OSError):
        os.dup2(2, 1)  # whatever is printed must not get into the pipe
    connection = Connection(incoming, outgoing, on_end=lambda: stop_at_once(0))
    pkgutil.resolve_name(function)(connection)
    connection.close(seconds=60)


def _enlarge(pipe: int) -> None:
    """Only Linux can, and it may refuse."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
