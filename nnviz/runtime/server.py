"""The engine process."""

import gc

from nnviz.processes.connection import Connection


def serve(connection: Connection) -> None:
    gc.disable()  # imports are faster without garbage collection
    from nnviz.runtime.loop import Loop

    gc.freeze()  # imported objects are never freed, and scanning them would take 100 ms
    gc.enable()
    Loop(connection).run()
