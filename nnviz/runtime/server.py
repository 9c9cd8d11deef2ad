"""The engine process."""

import gc

from nnviz.processes.connection import Connection


def serve(connection: Connection) -> None:
    gc.disable()  # the imports go faster without
    from nnviz.runtime.loop import Loop

    gc.freeze()  # what they made lives for good, and would take 100 ms to look through
    gc.enable()
    Loop(connection).run()
