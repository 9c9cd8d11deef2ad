from itertools import combinations
from threading import Event

from PySide6.QtCore import QPoint, QRect

from nnviz.analysis.catalogue import ANALYSES
from nnviz.messages.requests import MapRequest
from nnviz.spec.files import parse
from nnviz.spec.scene import Layout
from nnviz.stage.fader import Fader
from nnviz.views.intents import Show


def test_a_picture_of_the_last_run_is_veiled_until_the_new_one_comes(studio, monkeypatch):
    quick, is_allowed = ANALYSES[MapRequest], Event()

    def slow(request, snapshot):
        while not is_allowed.wait(0.001):
            yield None
        yield from quick(request, snapshot)

    veil = studio.view("boundary").findChild(Fader)
    assert not veil.isVisible()
    monkeypatch.setitem(ANALYSES, MapRequest, slow)
    studio.session.open(parse('data.source = "blobs"'))
    studio.wait(veil.isVisible)
    assert veil.geometry().contains(studio.view("boundary").plot.geometry())
    assert not studio.view("loss").findChild(Fader).isVisible()
    is_allowed.set()
    studio.settle()
    assert not veil.isVisible()


def test_a_view_is_not_veiled_for_an_answer_that_will_never_come(studio):
    studio.open('data.source = "plane"\nmodel.hidden = []')
    studio.do(Show("layout", Layout(rows=(("coefficients",),))))
    reference = studio.view("coefficients").reference
    assert reference.result
    studio.open('data.source = "blobs"')
    assert reference.request
    assert not reference.is_outdated


def test_many_views_in_a_small_window_do_not_overlap(studio):
    studio.window.resize(900, 560)
    studio.window.appearance.fit(studio.window.size())
    studio.wait(studio.window.studio.isVisible)
    row = ("network", "boundary", "weights", "loss", "confusion", "hidden")
    studio.do(Show("layout", Layout(rows=(row,))))
    stage = studio.window.studio.stage
    boxes = [QRect(view.mapTo(stage, QPoint()), view.size()) for view in stage.shown]
    assert len(boxes) == len(row)
    assert all(stage.rect().contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
