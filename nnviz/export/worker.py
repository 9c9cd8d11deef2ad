"""The export process. It is sent a job, and after each report of its progress waits to be told to go on."""

import os
import sys
import time
from pathlib import Path

import torch  # noqa: F401  (on Windows, torch fails to load after Qt)

from nnviz.export import clips, making  # noqa: F401  (loaded while the user is still choosing)
from nnviz.export.options import ExportOptions
from nnviz.messages.frames import Failed
from nnviz.messages.lesson_checks import open_lesson
from nnviz.processes.connection import Connection
from nnviz.spec.files import RUN_SUFFIX
from nnviz.spec.module import PickledModule
from nnviz.spec.refusal import Refusal
from nnviz.training.run_file import open_run

_QUIET_SECONDS = 0.1


def serve(connection: Connection) -> None:
    if sys.platform != "win32":
        os.nice(5)  # the window comes first
    while True:
        source, job, module = connection.receive()
        try:
            connection.send(_carry_out(source, job, module, connection))
        except Refusal as refusal:
            connection.send(Refusal(str(refusal)))
        except Exception as error:
            connection.send(Failed.of(error))


def _carry_out(source: Path, job: ExportOptions, module: PickledModule | None, connection: Connection) -> str:
    due = 0.0

    def report(doing: str, share: float) -> None:
        nonlocal due
        if time.perf_counter() >= due or doing == making.WRITING:
            connection.send((doing, float(share)))
            connection.receive()
            due = time.perf_counter() + _QUIET_SECONDS

    opened = open_run(source, module=module) if source.suffix == RUN_SUFFIX else open_lesson(source)
    return making.export(opened, job, report)
