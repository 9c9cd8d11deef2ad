"""Points added, sprayed, dragged and erased with the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF

from nnviz.messages.commands import Pause, Play
from nnviz.spec.changes import LiveChange
from nnviz.spec.data import DataSpec
from nnviz.spec.editing import with_change
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import parse, to_toml
from nnviz.spec.strokes import Stroke
from nnviz.training.run import Run
from nnviz.views.drawing.addon import Drawing
from nnviz.views.drawing.stroke_log import StrokeLog
from tests.driver import LEFT
from tests.runs import vector

CORNERS = '[data]\nsource = "points"\nx = [[-4, -4], [4, 4], [0, 3]]\ny = [0, 1, 1]'


class Hand:
    def __init__(self, studio):
        self.studio, self.plot = studio, studio.view("boundary").plot
        self.drawing = studio.view("boundary").findChild(Drawing)

    def at(self, x, y):
        mapping = self.plot.mapping()
        return QPointF(self.plot.in_widget(QPointF())) + QPointF(mapping.across(x), mapping.down(y))

    def use(self, tool, *places, brush=None):
        self.studio.click(self.drawing.tools.buttons[tool])
        if brush:
            self.studio.choose(self.drawing.brush, brush)
        self.studio.drag(self.plot.viewport(), [self.at(*place) for place in places])
        return self.plot.points


def weights(studio):
    return np.concatenate([block.values.ravel() for block in studio.view("network").canvas.parameters.layers])


def test_a_click_adds_a_point_of_any_class_and_the_weights_stay(studio):
    studio.open(CORNERS, step=30)
    before, hand = weights(studio), Hand(studio)
    points = hand.use("add", (2, -1), brush="0")
    assert (points.train_x[-1], points.train_y[-1]) == (pytest.approx([2, -1], abs=0.02), 0)
    assert (studio.frame.step, weights(studio).tolist()) == (30, before.tolist())
    assert hand.use("add", (-2, 1), brush="New").data.classes == ("0", "1", "2")


def test_a_drag_moves_a_point_and_is_undone_in_one(studio):
    studio.open(CORNERS, step=5)
    hand = Hand(studio)
    points = hand.use("move", *((0.2 * i, 3 - 0.3 * i) for i in range(11)))
    assert points.train_x[2] == pytest.approx([2, 0], abs=0.02)
    assert len(studio.frame.experiment.changes) == 1
    studio.session.undo()
    studio.settle()
    assert hand.plot.points.train_x[2].tolist() == [0, 3]


def test_a_drag_beside_the_points_still_pans(studio):
    studio.open(CORNERS)
    Hand(studio).use("move", (0, 0), (1, 0), (2, 0))
    assert studio.session.scene.boundary.zoom
    assert not studio.frame.settings.data.strokes


def test_the_eraser_clears_a_path_through_generated_data(studio):
    studio.open('[data]\nsource = "xor"')
    points = Hand(studio).use("erase", (-5, 2), (5, 2))
    heights = np.concatenate([points.train_x[:, 1], points.test_x[:, 1]])
    assert 350 < len(heights) < 500
    assert np.abs(heights - 2).min() > 0.4


def test_the_last_point_cannot_be_erased(studio):
    studio.open(CORNERS)
    hand = Hand(studio)
    hand.use("erase", (4, 4), (0, 3))
    assert len(hand.use("erase", (-4, -4)).train_x) == 1
    assert "at least one training point" in studio.banner.words.text()


def test_a_spray_while_training_is_saved_and_replays_exactly(studio):
    studio.open(CORNERS)
    hand = Hand(studio)
    studio.click(hand.drawing.tools.buttons["spray"])
    studio.session.intend(Play())
    studio.wait(lambda: studio.frame.step > 0)
    viewport = hand.plot.viewport()
    studio.mouse(viewport, QEvent.Type.MouseButtonPress, hand.at(-3, -3), LEFT, LEFT)
    for i in range(8):
        rows = studio.frame.description.data.train_rows
        studio.mouse(viewport, QEvent.Type.MouseMove, hand.at(3 * (-1) ** i, i - 3), held=LEFT)
        studio.wait(lambda rows=rows: studio.frame.description.data.train_rows > rows)
    studio.mouse(viewport, QEvent.Type.MouseButtonRelease, hand.at(-3, 4), LEFT)
    studio.do(Pause())
    again = Run(parse(to_toml(studio.frame.experiment)))
    again.advance(studio.frame.step)
    assert len({change.step for change in again.experiment.changes}) > 1
    assert np.array_equal(again.problem.dataset.train.x, hand.plot.points.train_x)
    assert len(hand.plot.points.train_x) > 150
    assert np.array_equal(np.sort(vector(again)), np.sort(weights(studio)))


def test_a_long_spray_keeps_the_file_small():
    experiment, log, plane = Experiment(), StrokeLog(), ("classification", "x1", "x2", "y")
    data = DataSpec()
    for step in range(1, 126):
        log.finish(Stroke("spray", ((-1.23, 4.56),) * 8, 1, 0.55, 0.55))
        change = LiveChange.setting(log.change(data, plane, None, is_playing=True), step)
        experiment, data = with_change(experiment, change), data.but(**change.data)
    assert len(data.strokes) == 125  # 3,000 points
    assert len(to_toml(experiment)) < 350_000


def test_there_are_no_tools_where_the_plane_hides_inputs(studio):
    studio.open('[data]\nsource = "iris"')
    assert Hand(studio).drawing.tools.isHidden()


def test_draw_starts_a_blank_plane_with_the_spray(studio):
    studio.click(studio.panel.sources.buttons["points"])
    hand = Hand(studio)
    studio.drag(hand.plot.viewport(), [hand.at(0, 0)])
    assert len(hand.plot.points.train_x) == 2 + 3
