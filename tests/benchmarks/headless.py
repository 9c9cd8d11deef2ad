"""Training with no window, through the API and the command line; and two results that take long to reach."""

import numpy as np

import nnviz
from nnviz.analysis.catalogue import answer
from nnviz.bench.baseline import baseline_steps_per_second
from nnviz.messages.regression import FitRequest, LeastSquaresRequest
from nnviz.spec.files import save_experiment
from nnviz.training.run import Run
from tests.benchmarks import inputs
from tests.benchmarks.inputs import example, neuron
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import python, scratch, timed

STEPS, ROUNDS = 10_000, 4
CASES = {  # with their least multiple of the baseline
    "2-4-2-1": (inputs.SMALL, 2.2),
    "2-8x6-1": (inputs.DEEP, 2.2),
    "MNIST, 784-30-10": (inputs.DIGITS, 2.2),
    "2-27x6-1, 5,000 points": (inputs.DEEPER, 0),
    "2-128-128-3, 10,000 points": (inputs.WIDE, 0),
    "MNIST, 784-300-10": (inputs.MORE_DIGITS, 0),
    "Langevin": (example("langevin"), 0),
    "Langevin, 100 points": (neuron(100, "langevin"), 0),
}


def measure(report):
    for name, (experiment, least) in report.chosen(CASES):
        run, problem, baselines, seconds = nnviz.build(experiment), Run(experiment).problem, [], 0
        run.train(1)  # makes the rows into tensors, which the baseline too does beforehand
        for _ in range(ROUNDS):  # in turns, as a machine's speed drifts
            baselines.append(baseline_steps_per_second(problem, 0.3))
            seconds += timed(run.train, STEPS // ROUNDS)
        with scratch() as folder:
            save_experiment(experiment, path := folder / "experiment.toml")
            idle, busy = (timed(python, "-m", "nnviz", "train", path, "--steps", steps) for steps in (0, 3 * STEPS))
        report.line(
            name,
            Figure(STEPS / seconds, "API {:6,.0f} steps/s"),
            Figure(STEPS / seconds / np.mean(baselines), "{:.2f} x baseline", least),
            Figure(3 * STEPS / (busy - idle) / np.mean(baselines), "command {:.2f} x", least),
            Figure(idle, "after {:.1f} s to start"),
        )
    if report.wants(name := "Nielsen's recipe, 30 epochs"):
        (run := nnviz.build(inputs.DIGITS)).train(150_000)
        report.line(name, Figure(100 * run.scores.test_accuracy, "{:.2f}% of the test digits", least=94.5))
    if report.wants(name := "California, test MSE"):
        (run := Run(example("california"))).advance(5_000)
        descent, exact = (answer(request, run).errors[1].mse for request in (FitRequest(), LeastSquaresRequest()))
        report.line(name, Figure(descent, "{:.10f} by descent"), Figure(exact, "{:.10f} by least squares"))
