"""How soon each bundled slide appears on the audience's screen: python tests/benchmarks/lessons.py [NAME]...

The slides are taken in order, each once the last has finished. "Words" is the time until the new title and text are
painted. "Views" is until every view has painted a result of the new run; longer training goes on in sight after that.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSize

from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.bench.window import wait
from nnviz.spec.lesson_files import bundled_lessons

TARGET_MS = 300


def settle(window):
    wait(0.2)
    while not window.session.engine.is_idle:
        wait(0.1)


def has_pictures(window):
    results, views = window.session.frame.results, window.desk.page.slide.stage.shown
    return all(any((feed.run, feed.request) in results for feed in view.feeds) for view in views)


def appearing(app, window, slide):
    last, began = window.session.frame, time.perf_counter()
    window.desk.go(slide)
    window.desk.page.repaint()
    words = time.perf_counter() - began
    while window.session.frame is last or not has_pictures(window):
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    app.processEvents()
    return 1000 * words, 1000 * (time.perf_counter() - began)


def main():
    app, times = application(), {}
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Preferences(Path(folder, "preferences.ini")), QSize(1280, 720))
        window.show()
        for name in sys.argv[1:] or bundled_lessons():
            window.desk.shelf.open(bundled_lessons()[name])
            window.desk.present()
            player = window.desk.player
            for slide in range(1, len(player.lesson.slides)):
                player.go(player.lesson.end_of(slide - 1), at_its_end=True)
                settle(window)
                times[f"{name} {slide + 1}"] = appearing(app, window, slide)
        window.close()
    for column, what in enumerate(("Words", "Views")):
        each = {slide: pair[column] for slide, pair in times.items()}
        late = ", ".join(f"{slide} ({ms:.0f})" for slide, ms in each.items() if ms > TARGET_MS)
        print(f"{what}: median {statistics.median(each.values()):.0f} ms, most {max(each.values()):.0f} ms")
        print(f"  over {TARGET_MS} ms, of {len(each)} slides: {late or 'none'}")


if __name__ == "__main__":
    main()
