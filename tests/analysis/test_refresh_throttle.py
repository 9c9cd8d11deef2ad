"""Expensive results skip frames of a playing run, and never those of an edited or a resting one."""

import pytest

from nnviz.analysis.observer import Observer
from nnviz.messages.frames import CURRENT
from nnviz.messages.requests import MapRequest, ParametersRequest, UnitMapsRequest, VisibleUnits
from nnviz.spec.changes import LiveChange
from nnviz.spec.files import parse
from nnviz.training.workspace import Workspace

MAP, WIRES, TILES = MapRequest(None), ParametersRequest(VisibleUnits(8)), UnitMapsRequest(None, VisibleUnits(8), 12)


class Watched:
    def __init__(self):
        self.workspace = Workspace()
        self.workspace.open(parse(""))
        self.observer = Observer(self.workspace)
        self.observer.watch(frozenset((CURRENT, request) for request in (MAP, WIRES, TILES)))
        self.frame()

    def frame(self, is_hurried=True, is_resting=False, painting=0.0):
        """Takes a step, and gives the requests whose results are of it."""
        self.workspace.current.advance(1)
        self.observer.work(60, is_resting, is_hurried)
        self.observer.throttle.note_painting(painting)
        step = self.workspace.current.step
        return {request for (_, request), result in self.observer.results.items() if result.step == step}


@pytest.fixture
def watched():
    return Watched()


def test_in_a_hurry_expensive_results_alternate_and_the_map_is_always_new(watched):
    frames = [watched.frame() for _ in range(4)]
    assert {frozenset(frame) for frame in frames[:2]} == {frozenset({MAP, WIRES}), frozenset({MAP, TILES})}
    assert frames[2:] == frames[:2]


def test_with_time_to_spare_all_are_new(watched):
    assert watched.frame(is_hurried=False) == watched.frame(is_hurried=False) == {MAP, WIRES, TILES}


def test_a_frame_that_paints_for_long_gives_its_expensive_results_a_rest(watched):
    watched.frame(is_hurried=False, painting=0.03)
    assert [watched.frame(is_hurried=False) for _ in range(9)] == [{MAP}] * 9
    assert watched.frame(is_hurried=False) == {MAP, WIRES, TILES}


def test_an_edit_and_a_pause_renew_everything(watched):
    watched.frame(is_hurried=False, painting=0.03)
    watched.workspace.change(LiveChange.setting({"training.learning_rate": 0.1}))
    assert watched.frame(painting=0.03) == {MAP, WIRES, TILES}
    assert watched.frame(is_hurried=False, is_resting=True) == {MAP, WIRES, TILES}
