"""Exports in a process of their own. Views paint only on a GUI thread, which a window or a notebook cannot spare."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from nnviz.export.order import Order, Report, unheard
from nnviz.spec.processes import start_child
from nnviz.spec.refusal import Refusal


class Workshop:
    """The process waits for further jobs, so that only the first pays for loading torch and Qt."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._is_abandoned = False

    def warm_up(self) -> "subprocess.Popen[str]":
        if self._process is None or self._process.poll() is not None:
            self.close()
            without_qt = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
            self._process = start_child("nnviz.export.worker:main", text=True, env=without_qt)
        if self._is_abandoned:
            self._process.terminate()
        return self._process

    def export(self, source: Path, order: Order, report: Report = unheard) -> str:
        """Waits for it. `source` is a saved run or a lesson. Whatever `report` raises cancels the job."""
        values = order.model_dump(mode="json") | {"path": str(order.path.absolute())}
        try:
            news = self._ask(json.dumps({"source": str(source), "order": values}))
            while "doing" in news:
                report(news["doing"], float(news["share"]))
                news = self._ask("go on")
        except BaseException:
            self.close()
            raise
        if order.kind in ("training", "update") or "fault" in news:
            self.close()  # its cached formulas are pixels, which a later figure must not be given
        if "fault" in news:
            error = RuntimeError(news["fault"].strip().splitlines()[-1])
            error.add_note(news["fault"])
            raise error
        if "refused" in news:
            raise Refusal(news["refused"])
        return news["note"]

    def abandon(self) -> None:
        """From any thread, and for good: whoever waits for the process need not wait for its next report."""
        self._is_abandoned = True
        if process := self._process:
            process.terminate()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError, subprocess.TimeoutExpired):
                process.communicate(timeout=0.2)  # time to finish a file that it has been allowed to write
            process.kill()
            process.communicate()

    def _ask(self, line: str) -> dict[str, str]:
        process = self._process if line == "go on" else self.warm_up()
        assert process is not None
        assert process.stdin
        assert process.stdout
        with suppress(OSError):
            print(line, file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()):
            raise Refusal("the export stopped with a fault of nnviz’s own, or for lack of memory. Nothing was written.")
        news: dict[str, str] = json.loads(reply)
        return news
