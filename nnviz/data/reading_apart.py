"""Reads a large table in a process of its own. As a thread it would share the GIL with the window and the training."""

import pickle
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from nnviz.data.reader import ReadOptions, Report, read_table
from nnviz.data.table import Table
from nnviz.spec.processes import start_child
from nnviz.spec.refusal import Refusal

_REPORT_SECONDS = 0.1

_News = float | Table | Refusal


def read_apart(path: Path, options: ReadOptions, report: Report) -> Table:
    """`report` is also called while there is no news, so that it can cancel at any time."""
    news: SimpleQueue[_News] = SimpleQueue()
    with start_child(f"{__name__}:serve") as process:
        assert process.stdin
        listener = Thread(target=_listen, args=(process.stdout, news), name="nnviz reading news")
        listener.start()
        try:
            pickle.dump((path, options), process.stdin)
            process.stdin.close()
            latest: _News = 0.0
            while isinstance(latest, float):
                report(latest)
                with suppress(Empty):
                    latest = news.get(timeout=_REPORT_SECONDS)
        finally:
            process.kill()
            listener.join()
    if isinstance(latest, Refusal):
        raise latest
    return latest


def serve() -> None:
    def send(news: _News) -> None:
        pickle.dump(news, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()

    path, options = pickle.load(sys.stdin.buffer)
    try:
        send(read_table(path, options, lambda share: send(float(share))))
    except Refusal as refusal:
        send(refusal)


def _listen(stream: IO[bytes], news: SimpleQueue[_News]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            news.put(pickle.load(stream))
    news.put(Refusal("could not be read to the end: the reader stopped, perhaps for lack of memory."))
