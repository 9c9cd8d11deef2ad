"""Reads a large table in a process of its own. As a thread it would share the GIL with the window."""

from contextlib import suppress
from pathlib import Path
from queue import Empty

from nnviz.data.reader import ReadOptions, Report, read_table
from nnviz.data.table import Table
from nnviz.processes.child import ChildProcess
from nnviz.processes.connection import Connection
from nnviz.spec.refusal import Refusal

_REPORT_SECONDS = 0.1


def read_apart(path: Path, options: ReadOptions, report: Report) -> Table:
    """`report` is called regularly even without progress, so that it can cancel at any time."""
    child = ChildProcess(f"{__name__}:serve")
    latest: float | Table | Refusal = 0.0
    try:
        child.connection.send((path, options))
        while isinstance(latest, float):
            report(latest)
            with suppress(Empty):
                latest = child.connection.receive(_REPORT_SECONDS)
    except EOFError:
        raise Refusal("could not be read to the end: the reader stopped, perhaps for lack of memory.") from None
    finally:
        child.stop(seconds=0)
    if isinstance(latest, Refusal):
        raise latest
    return latest


def serve(connection: Connection) -> None:
    path, options = connection.receive()
    try:
        connection.send(read_table(path, options, lambda share: connection.send(float(share))))
    except Refusal as refusal:
        connection.send(refusal)
