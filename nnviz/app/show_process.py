"""The entry point of the process that `nnviz.show` starts."""

from nnviz.processes import engine
from nnviz.processes.connection import Connection


def serve(connection: Connection) -> None:
    process = engine.start()  # it loads torch while this process loads Qt
    from nnviz.app.shown import show_for_the_caller

    show_for_the_caller(connection, process)
