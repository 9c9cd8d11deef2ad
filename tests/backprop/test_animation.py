from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from nnviz.analysis.catalogue import answer
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.messages.commands import Pause, Play
from nnviz.spec.address import Address
from nnviz.spec.backprop import DataPoint
from nnviz.spec.files import parse
from nnviz.views.backprop.spotlight import Spotlight
from nnviz.views.intents import Show
from tests.app.test_transport import RICH, headless_weights, shown_weights
from tests.backprop.using import MODELS, at_rest, choose, click_weight, example, go_to, opened, whole_sheet
from tests.runs import run_of

Key = Qt.Key


def wait_for_the_spotlight(studio):
    spotlight = studio.view("boundary").findChild(Spotlight)
    studio.wait(lambda: not spotlight.tween.is_running)
    studio.settle()


def test_the_network_carries_mazurs_numbers(studio):
    opened(studio, example("mazur"), decimals=10, notation="mazur")
    studio.window.resize(1900, 720)
    studio.do(Show("layout", studio.session.scene.layout.but(enlarged="backprop")))

    def shows(stage, published):
        """To the last digit that was published."""
        canvas = go_to(studio, stage)
        on_cards = [text.content for card in canvas.script.cards for text in card.texts if text.term]
        texts = [*canvas.numbers.written.values(), *on_cards]
        numbers = [float(text.replace("−", "-")) for text in texts if text[0] in "−0123456789"]
        return all(text in [f"{number:.{len(text) - 2}f}" for number in numbers] for text in published.split())

    assert shows(AnimationStage("activation", 0), "0.593269992 0.596884378")
    assert not shows(AnimationStage("activation", 0), "0.75136507")
    assert shows(AnimationStage("loss"), "0.75136507 0.772928465 0.298371109")
    assert shows(AnimationStage("weights", 0), "0.74136507 0.082167041 0.036350306 0.000438568")
    assert shows(AnimationStage("update"), "0.149780716 0.19956143 0.24975114 0.29950229 0.2910277737")
    assert shows(AnimationStage("update"), "0.35891648 0.408666186 0.511301270 0.561370121")


def test_walking_through_the_stages_leaves_the_run_bit_identical(studio):
    view = opened(studio, RICH, 39, check=True)
    count = len(view.canvas.values.stages)
    for key in [Key.Key_PageDown] * (count + 1) + [Key.Key_PageUp] * 2:
        studio.key(key)
    assert (studio.frame.step, view.canvas.place) == (39, count - 1)
    for page in ("batch", "neuron", "operations"):
        choose(studio, page=page, stage=count - 1)
        studio.key(Key.Key_PageDown)
    assert (studio.frame.step, view.canvas.place) == (42, 0)
    studio.tab("Training")
    studio.seek(60)
    assert np.array_equal(shown_weights(studio), headless_weights(parse(RICH), 60))


def test_playing_goes_on_into_the_next_updates_and_then_all_is_still(studio):
    opened(studio, example("mazur"))
    studio.key(Key.Key_B, settle=False)
    studio.wait(lambda: studio.frame.step >= 2)
    studio.key(Key.Key_B)
    whole_sheet(studio)
    wait_for_the_spotlight(studio)
    at_rest(studio)
    studio.qtbot.wait(50)
    painted = []

    class Spy(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(watched)
            return False

    QApplication.instance().installEventFilter(spy := Spy())
    studio.qtbot.wait(250)
    QApplication.instance().removeEventFilter(spy)
    assert not painted


def test_the_boundary_moves_to_where_the_next_step_puts_it(studio):
    opened(studio, "[training]\nlearning_rate = 1")
    boundary = studio.view("boundary")
    before = boundary.map.result.outputs
    go_to(studio, AnimationStage("update"))
    wait_for_the_spotlight(studio)
    moved = boundary.plot._map.outputs
    studio.key(Key.Key_PageUp)
    assert np.array_equal(boundary.plot._map.outputs, before)
    studio.key(Key.Key_Right)
    assert np.array_equal(boundary.map.result.outputs, moved)
    assert not np.array_equal(before, moved)


def test_a_clicked_data_point_enters_the_network(studio):
    view = opened(studio, example("mackay").replace('"all"', "3"))
    plot = studio.view("boundary").plot
    pixel = QPointF(float(plot.mapping().across(9.5)), float(plot.mapping().down(5)))
    studio.click(plot.viewport(), plot.in_widget(pixel))
    assert studio.session.scene.backprop.sample == DataPoint("train", 8)
    assert view.trace.result.sample.layers[0].inputs.tolist() == [9.5, 5]
    assert not studio.frame.experiment.changes
    studio.click(view.later_sample)
    assert view.sample.text().endswith("of 3")


def test_after_training_has_played_the_numbers_are_of_the_step_it_stopped_on(studio):
    view = opened(studio)
    studio.session.intend(Play())
    studio.wait(lambda: studio.frame.step > 20)
    studio.do(Pause())
    expected = answer(view.trace.request, run_of("", studio.frame.step))
    assert view.canvas.values.trace.sample.loss == expected.sample.loss


@pytest.mark.parametrize("model", MODELS)
def test_any_model_shows_every_stage_and_page_without_overlap(studio, model):
    canvas = opened(studio, MODELS[model], 3).canvas
    for place in {stage.kind: place for place, stage in enumerate(canvas.values.stages)}.values():
        canvas.go_to(place, 0.01)
        for canvas.tween.phase in (0.2, 0.6, 0.95):
            canvas.grab()
    for stage in (AnimationStage("weights", 0), AnimationStage("update")):
        boxes = [QRectF(*box).adjusted(0.5, 0.5, -0.5, -0.5) for box in go_to(studio, stage).numbers.written]
        assert boxes
        assert all(QRectF(canvas.rect()).contains(box) for box in boxes)
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    for page, feed in (
        ("stage", "trace"),
        ("neuron", "inside"),
        ("batch", "contributions"),
        ("operations", "operations"),
    ):
        choose(studio, page=page)
        assert getattr(studio.view("close_up").pages[page], feed).result is not None
        studio.window.grab()


def test_a_pixel_of_the_digit_can_be_picked(studio):
    opened(studio, MODELS["digits"])
    canvas = go_to(studio, AnimationStage("back", 0))
    studio.click(canvas, canvas.layout_of.image.topLeft() + QPointF(10.5, 20.5) * (canvas.layout_of.image.width() / 28))
    assert studio.session.scene.selection.parameter == Address.in_layer(0, 0, 20 * 28 + 10)
    assert 20 * 28 + 10 in canvas.values.trace.columns[0]


def test_the_last_update_before_a_blow_up_is_shown_and_not_passed(studio):
    view = opened(studio, '[data]\nsource = "plane"\n[model]\nactivation = "linear"\n[training]\nlearning_rate = 5', 99)
    step = studio.frame.step
    go_to(studio, AnimationStage("update"))
    for page in ("neuron", "batch", "operations", "chain"):
        choose(studio, page=page, check=True)
        studio.window.grab()
    studio.key(Key.Key_PageDown)
    assert (studio.frame.step, view.canvas.values.stages[view.canvas.place]) == (step, AnimationStage("update"))


def test_the_stage_survives_a_change_of_theme_and_controls_are_described(studio):
    opened(studio, stage=5)
    click_weight(studio, Address.in_layer(2, 0, 1))
    studio.key(Key.Key_D)
    assert studio.view("backprop").canvas.place == 5
    for name in ("backprop", "close_up"):
        for kind in (QAbstractButton, QComboBox):
            assert all(each.toolTip() and each.accessibleName() for each in studio.view(name).findChildren(kind))
