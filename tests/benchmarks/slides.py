"""Every bundled slide on the audience's screen: how soon it appears, and how it plays flat out from its end."""

import numpy as np

from nnviz.bench.window import wait
from nnviz.messages.commands import StopAt
from nnviz.spec.lesson_files import bundled_lessons
from nnviz.spec.refusal import Refusal
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import opened, timed


def appearing(rig, slide):
    """Until every view has painted a result of the new run. Longer training goes on in sight after that."""
    last, lessons = rig.session.frame, rig.window.lessons

    def has_pictures():
        frame, views = rig.session.frame, lessons.page.slide.stage.shown
        answered = (any((feed.run, feed.request) in frame.results for feed in view.feeds) for view in views)
        return frame is not last and all(answered)

    return timed(lessons.go, slide) + rig.until(has_pictures)


def measure(report):
    with opened() as rig:
        lessons, gaps = rig.window.lessons, []
        for lesson, path in bundled_lessons().items():
            lessons.files.open(path)
            lessons.present()
            player = lessons.player
            rig.settle()
            for name, slide in report.chosen({f"{lesson} {i + 1}": i for i in range(len(player.lesson.slides))}):
                wait(0.2)
                appears = Figure(1000 * appearing(rig, slide), "appears in {:3.0f} ms", most=300)
                player.go(player.lesson.end_of(slide), at_its_end=True)
                rig.arrive(player.beat.last_step)
                rig.session.engine.send(StopAt(None))
                try:
                    played, ratio = rig.flat_out(1.2, lessons.page.slide)
                except Refusal as reason:  # a slide about divergence
                    report.line(name, appears, Figure(0, str(reason)[:60]))
                    continue
                gaps.append(played.gaps)
                # Of so few frames, the 99th percentile would be the worst: the gaps are judged together.
                fps, gap, *rest = rig.figures(played, ratio)
                report.line(name, appears, fps, Figure(gap.value, gap.form), *rest)
        report.line("All slides", gap._replace(value=1000 * np.percentile(np.concatenate(gaps), 99)))
