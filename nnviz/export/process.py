"""Exports in a process of their own. Views paint only on a GUI thread, which a window or a notebook cannot spare."""

import os
from pathlib import Path

from nnviz.export.options import ExportOptions, Report, ignore_progress
from nnviz.messages.frames import Failed
from nnviz.processes.child import ChildProcess
from nnviz.spec.disk import remove_drafts
from nnviz.spec.module import PickledModule
from nnviz.spec.refusal import Refusal


class ExportProcess:
    """The process waits for further jobs, so that only the first pays for loading torch and Qt."""

    def __init__(self) -> None:
        self._child: ChildProcess | None = None
        self._is_abandoned = False

    def warm_up(self) -> ChildProcess:
        if (child := self._child) is None or not child.is_running:
            self.close()
            without_qt = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
            self._child = child = ChildProcess("nnviz.export.worker:serve", without_qt)
        if self._is_abandoned:
            child.stop()
        return child

    def export(
        self, source: Path, job: ExportOptions, report: Report = ignore_progress, module: PickledModule | None = None
    ) -> str:
        """Waits for it. `source` is a saved run or a lesson. Whatever `report` raises cancels the job."""
        try:
            connection = self.warm_up().connection
            connection.send((source, job.but(path=job.path.absolute()), module))
            while isinstance(answer := connection.receive(), tuple):
                report(*answer)
                connection.send("go on")
        except BaseException as error:
            self.close()
            remove_drafts(job.path)
            if isinstance(error, EOFError):
                reason = "the export stopped with an internal error, or for lack of memory. Nothing was written."
                raise Refusal(reason) from None
            raise
        if job.kind in ("training", "update") or isinstance(answer, Failed):
            self.close()  # its cached formulas are pixels, which a later figure must not be given
        if isinstance(answer, Failed | Refusal):
            raise answer.as_error() if isinstance(answer, Failed) else answer
        return str(answer)

    def abandon(self) -> None:
        """From any thread, and for good: whoever waits for the process need not wait for its next report."""
        self._is_abandoned = True
        if child := self._child:
            child.stop()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()
