"""Each kind of export: by the command, with its start; and by the window and the API, whose helper has started."""

import nnviz
from nnviz.app.exporting.jobs import Jobs
from nnviz.export.options import ExportOptions
from nnviz.spec.files import save_experiment
from tests.benchmarks import inputs
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import opened, python, timed

STEPS = 3000
NETWORKS = {"2-8x6-1": inputs.DEEP, "2-27x6-1": inputs.DEEPER}
ENDINGS = (".png", ".svg", ".pdf", ".py", ".csv", ".gif", ".mp4")


def measure(report):
    with opened() as rig:
        jobs, session = rig.window.findChild(Jobs), rig.session

        def from_the_window(path):
            session.say(None)
            seconds = timed(jobs.start, ExportOptions(path=path)) + rig.until(lambda: session.message)
            assert not session.message.is_alarm, session.message.text
            return seconds

        for network, experiment in NETWORKS.items():
            if not (
                cases := report.chosen({f"{network}, {ending}": rig.folder / f"out{ending}" for ending in ENDINGS})
            ):
                continue
            rig.show(experiment, step=STEPS)
            save_experiment(experiment, file := rig.folder / "experiment.toml")
            (run := nnviz.build(experiment)).train(STEPS)
            for warm_up in (from_the_window, run.export):
                warm_up(rig.folder / "first.png")
            for name, path in cases:
                report.line(
                    name,
                    Figure(from_the_window(path), "window {:4.1f} s"),
                    Figure(timed(run.export, path), "API {:4.1f} s"),
                    Figure(timed(python, "-m", "nnviz", "export", file, path, "--steps", STEPS), "command {:4.1f} s"),
                )
        for name, lesson in report.chosen({"A handout of descent": "descent"}):
            seconds = timed(python, "-m", "nnviz", "export", lesson, rig.folder / "handout.pdf")
            report.line(name, Figure(seconds, "command {:4.1f} s"))
