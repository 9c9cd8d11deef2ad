"""Runs nnviz, gets it busy with the things named, and then prints "busy": python -m tests.cli.busy WAY THING..."""

import math
import os
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import nnviz
from nnviz.__main__ import main
from nnviz.app import show_process
from nnviz.app.exporting.jobs import Jobs
from nnviz.app.window import Window
from nnviz.assets import asset
from nnviz.export.options import ExportOptions
from nnviz.messages.commands import Play, Seek, SetPace
from nnviz.spec.lesson_files import bundled_lessons

# Each thing yields conditions, and goes on when they hold.


def training(window):
    window.session.intend(SetPace(math.inf))
    window.session.intend(Play())
    yield lambda: window.session.frame.playing and window.session.frame.step > 100


def seek(window):
    window.session.intend(Seek(10**9))
    yield lambda: window.session.frame.step > 1000


def table(window):
    Path("table.csv").write_text("x,y,z\n" + "1.5,2.5,a\n2.5,1.5,b\n" * 150_000)
    window.documents.open(Path("table.csv"))
    yield lambda: True


def mnist(window):
    window.documents.open(asset("examples", "nielsen.toml"))
    yield lambda: True


def landscape(window):
    yield from mnist(window)
    yield lambda: window.session.scene.experiment.data.source == "mnist"
    window.tabs.arrange("Landscape")
    yield lambda: "landscape" in window.studio.stage.views


def starting_export(window):
    window.findChild(Jobs).start(ExportOptions.read({"path": "clip.gif", "steps": 1000, "seconds": 60}))
    yield lambda: window.findChild(Jobs).strip


def export(window):
    yield from starting_export(window)
    yield lambda: "frames" in window.findChild(Jobs).strip.words.text()


def saving(window):
    window.documents.save_as(Path("saved.nnviz"), ".nnviz")
    yield lambda: True


def presenting(window):
    window.documents.open(bundled_lessons()["tour"])
    window.lessons.present()
    yield lambda: window.lessons.page.slide and window.session.engine.is_idle


def dialog(window):
    window.menus.actions["open"].trigger()
    yield QApplication.activeModalWidget


def menu(window):
    window.menus.file.popup(window.pos())
    yield QApplication.activePopupWidget


def close(window):
    QTimer.singleShot(0, window.close)
    yield lambda: True


def _conditions(window, things):
    yield lambda: window.session.frame
    for thing in things:
        yield from globals()[thing](window)
    if "NNVIZ_THINGS" not in os.environ:
        print("busy", flush=True)


def _follow(conditions, condition=lambda: True):
    while condition and condition():
        condition = next(conditions, None)
    if condition:
        QTimer.singleShot(10, lambda: _follow(conditions, condition))


def _get_busy(things):
    build = Window.__init__

    def build_and_follow(window, *given, **options):
        build(window, *given, **options)
        _follow(_conditions(window, things))

    Window.__init__ = build_and_follow


def serve(connection):
    """The window's process, under `nnviz.show`."""
    _get_busy(os.environ["NNVIZ_THINGS"].split())
    show_process.serve(connection)


if __name__ == "__main__":
    _, way, *things = sys.argv
    if way == "python":
        from nnviz.api import window as api_window

        api_window.WINDOW, os.environ["NNVIZ_THINGS"] = "tests.cli.busy:serve", " ".join(things)
        window = nnviz.show(block=False)
        while window.run().step < 1000:
            pass
        threading.Timer(0.5, lambda: print("busy", flush=True)).start()  # once it waits
        window.wait()
        print("returned at step", window.run().step)
    else:
        _get_busy(things)
        sys.argv = ["nnviz", *way.split()]
        main()
