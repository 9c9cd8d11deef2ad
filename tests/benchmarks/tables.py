"""Loading a table of 50 columns: to the window's preview, idle and while it trains; by the command; by the API."""

import time
from contextlib import suppress

import numpy as np

import nnviz
from nnviz.app.tables.importer import Importer
from nnviz.data.reader import read_table
from nnviz.messages.commands import Pause
from nnviz.spec.files import open_experiment
from tests.benchmarks import inputs
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import opened, python, timed

CASES = {"1,000 rows": 1000, "10,000 rows": 10_000, "100,000 rows": 100_000}


def measure(report):
    with opened() as rig:
        importer = rig.window.findChild(Importer)

        def preview(path):
            return timed(rig.window.documents.open, path) + rig.until(lambda: not importer.reading.is_busy)

        for name, rows in report.chosen(CASES):
            # Each way gets a file of its own, so that none gains from another's reading.
            idle, busy, api = (inputs.write_table(rig.folder / f"{rows}-{way}.csv", rows) for way in range(3))
            rig.show(inputs.SMALL)
            at_rest, frames = preview(idle), [time.perf_counter()]
            rig.session.frame_ready.connect(note := lambda frame: frames.append(time.perf_counter()))  # noqa: B023
            rig.play()
            training = preview(busy)
            rig.session.frame_ready.disconnect(note)
            rig.session.intend(Pause())
            importer.preview.reject()
            report.line(
                name,
                Figure(at_rest, "window {:.2f} s"),
                Figure(training, "while training {:.2f} s"),
                Figure(1000 * np.diff([*frames, time.perf_counter()]).max(), "with a longest gap of {:.0f} ms"),
                Figure(timed(python, "-m", "nnviz", "data", idle), "command {:.2f} s"),
                Figure(timed(nnviz.load, api), "API {:.2f} s"),
            )
            rig.show(open_experiment(idle))
            report.line(f"{name}, training", *rig.figures(*rig.flat_out(3)))
        if report.wants(name := "400,000 rows"):
            path, began = inputs.write_table(rig.folder / "long.csv", 400_000), time.perf_counter()
            with suppress(nnviz.Refusal):
                read_table(path)
                raise AssertionError("a table past the limit was read")
            report.line(name, Figure(time.perf_counter() - began, "refused in {:.2f} s"))
