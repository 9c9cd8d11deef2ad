import math
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from types import SimpleNamespace

import pytest

from nnviz.analysis.catalogue import ANALYSES
from nnviz.messages import commands
from nnviz.messages.frames import CURRENT, Failed, Frame
from nnviz.messages.requests import CurvesRequest, ScoresRequest
from nnviz.spec.files import parse
from tests.engine_thread import EngineThread


@pytest.fixture
def loop():
    """The engine's inbox, and its frames and notices apart."""

    def sort():
        with suppress(EOFError):
            while True:
                (frames if isinstance(message := engine.connection.receive(), Frame) else notices).put(message)

    engine, frames, notices = EngineThread(), SimpleQueue(), SimpleQueue()
    engine.connection.send(commands.Open(parse("")))
    (thread := Thread(target=sort)).start()
    frames.get(timeout=30)
    notices.get(timeout=30)
    yield SimpleNamespace(put=engine.connection.send), frames, notices
    engine.stop()
    thread.join()


def test_training_goes_on_but_no_frame_follows_until_the_last_is_acknowledged(loop):
    inbox, frames, _ = loop
    for command in (commands.SetPace(math.inf), commands.Play()):
        inbox.put(command)
    with pytest.raises(Empty):
        frames.get(timeout=0.3)
    inbox.put(commands.Acknowledge())
    assert frames.get(timeout=30).step > 1


def test_a_paused_run_sends_nothing(loop):
    inbox, frames, _ = loop
    inbox.put(commands.Acknowledge())
    with pytest.raises(Empty):
        frames.get(timeout=0.2)


def test_a_fault_is_reported_and_the_thread_lives_on(loop, monkeypatch):
    inbox, frames, notices = loop
    with monkeypatch.context() as patch:
        patch.setattr("nnviz.training.run.Run.advance", lambda run, steps: 1 / 0)
        inbox.put(commands.Step())
        assert notices.get(timeout=30) == Failed("ZeroDivisionError: division by zero")
    for command in (commands.Step(), commands.Acknowledge()):
        inbox.put(command)
    assert frames.get(timeout=30).step == 1


def test_a_fault_in_one_analysis_leaves_the_others_working(loop, monkeypatch):
    def broken(request, snapshot):
        yield 1 / 0

    inbox, frames, notices = loop
    monkeypatch.setitem(ANALYSES, CurvesRequest, broken)
    inbox.put(commands.Watch(frozenset((CURRENT, request) for request in (CurvesRequest(), ScoresRequest()))))
    for step in (1, 2):
        for command in (commands.Step(), commands.Acknowledge()):
            inbox.put(command)
        assert frames.get(timeout=30).get(ScoresRequest()).step == step
    assert notices.qsize() == 1
