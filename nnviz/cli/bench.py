"""`nnviz bench`."""

from dataclasses import asdict

from nnviz.bench.window import measure
from nnviz.cli.output import print_json, print_rows
from nnviz.spec.examples import first_experiment
from nnviz.spec.experiment import Experiment


def measure_and_report(experiment: Experiment | None, seconds: float, as_json: bool) -> None:
    experiment = experiment or first_experiment()
    report, data = measure(experiment, seconds), experiment.data
    task = [("Task", f"Predicts “{data.target}” ({data.task})")] if data.target and data.task else []
    if as_json:
        print_json(asdict(report) | ({"target": data.target, "task": data.task} if task else {}))
        return
    print_rows(
        [
            ("Network", f"{report.network}, in a window of {report.window}"),
            *task,
            ("Frames", f"{report.fps:.1f} a second; 99% of gaps under {report.gap_p99_ms:.1f} ms"),
            ("Decision map", f"{report.map_fps:.1f} a second"),
            ("Training", f"{report.steps_per_second:,.0f} steps a second"),
            ("Plain PyTorch", f"{report.baseline_steps_per_second:,.0f} steps a second, drawing nothing"),
            ("Ratio", f"{report.baseline_ratio:.2f}"),
        ]
    )
