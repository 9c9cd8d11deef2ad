"""Resident memory of the window and its engine, while training runs flat out. The cases run side by side."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from nnviz.bench.window import wait
from tests.benchmarks import inputs
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import opened, with_children

CASES = {  # with their most MB
    "2-8x6-1": (inputs.DEEP, "Training", 750),
    "2-128-128-3, 10,000 points": (inputs.WIDE, "Training", 750),
    "MNIST, 784-30-10": (inputs.DIGITS, "Digits", 1050),
}
READINGS = 120


def watch(name, minutes):
    with opened() as rig:
        rig.show(*CASES[name][:2])
        rig.play()
        megabytes = []
        for _ in range(READINGS):
            wait(60 * minutes / READINGS)
            megabytes.append(sum(process.memory_info().rss for process in with_children()) / 1e6)
        assert rig.session.frame.playing
        return megabytes, rig.session.frame.step


def measure(report):
    with ProcessPoolExecutor(len(CASES), multiprocessing.get_context("spawn")) as pool:
        jobs = {name: pool.submit(watch, name, report.minutes) for name, _ in report.chosen(CASES)}
        for name, job in jobs.items():
            megabytes, steps = job.result()
            # The history fills to its budget, is thinned and fills again, so it is the peaks that must stay level.
            early, late = max(megabytes[: READINGS // 2]), max(megabytes[READINGS // 2 :])
            report.line(
                name,
                Figure(max(early, late), "at most {:.0f} MB", most=CASES[name][2]),
                Figure(late - early, "{:+.0f} MB in the second half", most=0.03 * early),
                Figure(steps, "{:,} steps"),
            )
