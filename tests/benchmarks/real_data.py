"""The long checks of real data. Run by hand, on a display of 1920x1080 and a quiet machine:

python tests/benchmarks/real_data.py [nielsen] [california] [table] [window]
"""

import math
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from nnviz.analysis.catalogue import answer
from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.assets import asset
from nnviz.bench.baseline import baseline_steps_per_second
from nnviz.bench.window import SIZE, PaintCounter, wait
from nnviz.data.reader import read_table
from nnviz.messages.commands import Play, SetPace
from nnviz.messages.real_data import FitRequest, LeastSquaresRequest
from nnviz.messages.requests import ScoresRequest
from nnviz.spec.files import open_experiment, parse
from nnviz.spec.refusal import Refusal
from nnviz.training.run import Run

SECONDS = 3


def example(name):
    return open_experiment(asset("examples", f"{name}.toml"))


def write_table(path, rows, columns=50):
    x = np.random.default_rng(0).normal(size=(10_000, columns))
    x[:, -1] = x[:, 0] - x[:, 1] ** 2
    block = "".join(",".join(f"{value:.5f}" for value in row) + "\n" for row in x)
    path.write_text(",".join(f"v{i}" for i in range(columns)) + "\n" + block * (rows // len(x)))
    return path


def nielsen(folder):
    """The baseline is timed between the epochs, as a machine's speed drifts."""
    run, seconds, baselines = Run(example("nielsen")), 0, []
    for _ in range(6):
        baselines.append(baseline_steps_per_second(run.problem, 0.5))
        began = time.perf_counter()
        run.advance(25_000)
        seconds += time.perf_counter() - began
    rate, baseline = run.step / seconds, np.mean(baselines)
    print(f"Nielsen, {run.trainer.epoch} epochs: {answer(ScoresRequest(), run).test_accuracy:.2%} right (needs 94.5%)")
    print(f"  {rate:,.0f} steps/s against {baseline:,.0f} for plain PyTorch: {rate / baseline:.2f} x (needs 2)")


def california(folder):
    run = Run(example("california"))
    run.advance(5_000)
    for name, request in (("descent", FitRequest()), ("least squares", LeastSquaresRequest())):
        train, test = answer(request, run).errors
        print(f"California by {name}: train MSE {train.mse:.10f}, test MSE {test.mse:.10f}, R² {test.r2:.10f}")


def table(folder):
    for rows in (100_000, 400_000):
        path, began = write_table(folder / "table.csv", rows), time.perf_counter()
        try:
            outcome = f"{read_table(path).rows:,} rows read"
        except Refusal as refusal:
            outcome = f"refused ({refusal})"
        print(f"{rows:,} rows by 50 columns: {outcome} in {time.perf_counter() - began:.2f} s")


def window(folder):
    """A frame is painted once every view of the tab has painted it. Views of a whole test set take several."""
    large = parse(f'[data]\nsource = "{write_table(folder / "table.csv", 100_000).as_posix()}"')
    cases = {
        "MNIST": (example("nielsen"), ("Digits", "Confusion")),
        "Spiral": (example("spiral"), ("Training", "Mistakes", "Hidden space")),
        "Wave": (parse('[data]\nsource = "wave"'), ("Fit",)),
        "California": (parse('[data]\nsource = "california"'), ("Map",)),
        "100,000 x 50": (large, ("Training", "Fit")),
    }
    application()
    shown = Window(Preferences(folder / "preferences.ini"), SIZE)
    session, frames = shown.session, []
    session.frame_ready.connect(lambda frame: frames.append(frame.step))
    shown.show()
    for name, (experiment, tabs) in cases.items():
        session.open(experiment)
        while not session.engine.is_idle:
            wait(0.1)
        session.intend(SetPace(math.inf))
        session.intend(Play())
        for tab in tabs:
            shown.menus.tabs.arrange(tab)
            wait(1)
            frames.clear()
            counter, began = PaintCounter(shown), time.thread_time()
            wait(SECONDS)
            print(
                f"{name}, {tab}: {len(frames) / SECONDS:.1f} frames/s, {len(counter.painted) / SECONDS:.1f} painted by "
                f"every view; {1000 * (time.thread_time() - began) / len(frames):.1f} ms of the GUI thread a frame; "
                f"{(frames[-1] - frames[0]) / SECONDS:,.0f} steps/s"
            )
            counter.deleteLater()
    shown.close()


if __name__ == "__main__":
    checks = {check.__name__: check for check in (nielsen, california, table, window)}
    with tempfile.TemporaryDirectory() as scratch:
        for wanted in sys.argv[1:] or checks:
            checks[wanted](Path(scratch))
