"""A short run of the monkey, and proof that it notices each kind of fault."""

import gc
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import QTimer, qWarning

from nnviz.messages.commands import Seek
from nnviz.runtime.pacer import Pacer
from tests.monkey import work
from tests.monkey.hands import wait
from tests.monkey.monkey import Monkey
from tests.monkey.pictures import settle


@pytest.fixture
def folder(styled_app, tmp_path):
    gc.disable()  # as in the application
    yield tmp_path
    gc.enable()


def test_a_monkey_finds_nothing_wrong(folder):
    monkey = Monkey(folder, seed=0)
    monkey.run(100)
    print(monkey.report())
    assert not monkey.oracle.problems
    assert monkey.tally["views checked for their results, and against the screen"]


def found(folder, plant):
    """What the oracle says when `plant` is the monkey's only action."""
    monkey = Monkey(folder, seed=0)

    def act(number):
        settle(monkey.session, monkey.oracle, lambda: None)
        plant(monkey)
        wait(10)

    monkey.act = act
    monkey.run(1)
    return "\n".join(f"{kind}: {what}" for kind, what in monkey.oracle.problems)


def test_it_notices_exceptions_warnings_and_leaks(folder, monkeypatch):
    release, children = threading.Event(), []

    def plant(monkey):
        QTimer.singleShot(0, lambda: 1 / 0)
        threading.Thread(target=lambda: [][0]).start()
        monkeypatch.setattr(Pacer, "train_a_slice", lambda *_: {}[0])
        monkey.session.intend(Seek(1))
        settle(monkey.session, monkey.oracle, lambda: None)
        monkeypatch.undo()
        qWarning("planted")
        threading.Thread(target=release.wait, name="left").start()
        children.append(subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE))
        (folder / ".nnviz-draft").touch()
        monkey.oracle.grace = 0.1

    try:
        problems = found(folder, plant)
    finally:
        release.set()
        children[0].communicate(b"\n")
    for expected in ("ZeroDivisionError", "IndexError", "KeyError", "Qt warning: planted"):
        assert expected in problems
    for expected in ("thread left", "process", "file .nnviz-draft"):
        assert f"leak: {expected}" in problems


def test_it_notices_a_window_or_a_model_thread_that_hangs(folder, monkeypatch):
    def plant(monkey):
        oracle, deadline = monkey.oracle, time.monotonic() + 30

        def hang_until(noticed):
            while not any(noticed in what for _, what in list(oracle.problems)) and time.monotonic() < deadline:
                time.sleep(0.01)

        oracle.patience = 0.3
        hang_until("the window")
        monkeypatch.setattr(Pacer, "pause", lambda _: hang_until("the model thread"))

    problems = found(folder, plant)
    assert "hang: the window" in problems
    assert "hang: the model thread" in problems


def test_it_notices_stale_pictures(folder, monkeypatch):
    def plant(monkey):
        views = monkey.window.studio.stage.views
        monkeypatch.setattr(views["loss"], "show_frame", lambda _: None)
        monkeypatch.setattr(views["network"].canvas, "update", lambda *_: None)
        monkeypatch.setattr(views["boundary"].map, "_on_result", lambda _: None)
        monkey.session.intend(Seek(600))
        settle(monkey.session, monkey.oracle, lambda: None)

    problems = found(folder, plant)
    assert "loss: CurvesRequest holds an old result" in problems
    assert "boundary differs from a new one" in problems
    assert "network has not repainted" in problems
    assert "weights" not in problems


def test_it_notices_lost_work_and_only_that(folder, monkeypatch):
    def look(monkey):
        for _ in range(4):
            settle(monkey.session, monkey.oracle, lambda: None)
            assert work.no_work_is_lost(monkey)

    for name in ("sound", "faulty"):
        (folder / name).mkdir()
    assert not found(folder / "sound", look)
    monkeypatch.setattr("nnviz.app.recovery.Work.is_safe", lambda *_: True)
    assert "lost work: an edit is in no file" in found(folder / "faulty", look)
