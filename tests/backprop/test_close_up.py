import inspect

import pytest
from PySide6.QtCore import QPointF, QRectF, Qt

from nnviz.model.operations import BiasAdd
from nnviz.spec.address import Address, Neuron
from nnviz.views.backprop.stages import AnimationStage
from tests.backprop.using import at_rest, choose, click_weight, example, go_to, opened, whole_sheet

Key = Qt.Key


def test_clicking_mazurs_weights_gives_his_factors_and_both_checks_agree(studio):
    opened(studio, example("mazur"), notation="mazur")
    close_up = studio.view("close_up")
    studio.choose(close_up.decimals, "9 decimals")
    click_weight(studio, Address.in_layer(0, 0, 0))
    numbers = whole_sheet(studio).numbers()
    assert numbers[0] == ["0.000438568", "0.036350306", "0.241300709", "0.050000000"]
    assert numbers[-1][0] == "0.149780716"
    click_weight(studio, Address.in_layer(1, 0, 0))
    studio.click(close_up.chain.check)
    chain, check, *_ = whole_sheet(studio).numbers()
    assert chain == ["0.082167041", "0.741365070", "0.186815602", "0.593269992"]
    assert check == ["0.082167041"] * 3


def test_the_clicker_reveals_one_factor_at_a_time_and_turns_the_leaf(studio):
    view = opened(studio, example("spiral"))
    sheet, close_up = whole_sheet(studio), studio.view("close_up")
    whole = sheet.numbers()
    studio.click(close_up.chain.by_hand)
    assert sheet.numbers()[:2] == [["?", whole[0][1]], []]
    for _ in whole[0][1:]:
        studio.key(Key.Key_PageDown)
    assert sheet.numbers()[:2] == [whole[0], []]
    while sheet.revealed is not None:
        studio.key(Key.Key_PageDown)
    assert sheet.numbers() == whole
    assert sheet.leaf == len(sheet.leaves) - 1 > 0
    assert view.canvas.place == 0


def test_formulas_stay_legible_and_inside_their_sheet(studio):
    opened(studio, example("spiral"), 5, check=True, decimals=6)
    studio.view("close_up").chain.picker.chosen.emit(Address.in_layer(0, 3, 1))
    studio.settle()
    sheet = whole_sheet(studio)
    for _ in sheet.leaves:
        assert sheet.setting.size >= 1.1
        assert all(QRectF(sheet.rect()).contains(slot.box) for slot in sheet.setting.slots)
        studio.click(sheet.turn)


def test_a_clicked_factor_is_derived_in_its_turn(studio):
    opened(studio, example("mazur"))
    click_weight(studio, Address.in_layer(0, 0, 0))
    sheet = whole_sheet(studio)
    studio.click(sheet, [slot for slot in sheet.setting.slots if slot.equation == 1][-1].box.center())
    assert studio.session.scene.selection.parameter == Address.in_layer(1, 1, 0)


def test_dragging_z_moves_the_point_and_its_tangent_but_not_the_run(studio):
    opened(studio, example("mazur"))
    canvas = at_rest(studio)
    studio.click(canvas, canvas.plan.boxes[Neuron(0, 1)].center())
    page, experiment = studio.view("close_up").neuron, studio.frame.experiment
    curve = page.curve
    assert curve.inside.a == pytest.approx(0.596884378)
    studio.drag(curve.viewport(), [curve.in_widget(QPointF(float(curve.mapping().across(z)), 20)) for z in (-2, 0.5)])
    assert (curve.inside.a, curve.inside.slope) == pytest.approx((0.622459, 0.235004), abs=1e-6)
    assert studio.frame.experiment == experiment
    studio.click(page.own_z)
    assert curve.inside.z == pytest.approx(0.3925)


def test_a_clicked_bar_is_the_sample_that_is_followed(studio):
    view = opened(studio, page="batch")
    bars = studio.view("close_up").batch.bars
    studio.click(bars, QPointF(bars.area().left() + 0.65 * bars.area().width(), bars.area().center().y()))
    assert view.sample.text() == "Sample 7 of 10"


def test_the_operations_keep_step_and_show_their_real_source(studio):
    opened(studio, example("mazur"), page="operations")
    page = studio.view("close_up").operations
    for stage, names in (
        (AnimationStage("sum", 1), ["WeightMultiply", "BiasAdd"]),
        (AnimationStage("seed"), ["HalfSquared"]),
        (AnimationStage("slope", 0), ["Sigmoid"]),
    ):
        go_to(studio, stage)
        assert [page.graph.operations.boxes[place].name for place in page.graph.active] == names
    assert page.graph.operations.boxes[-1].gradients[0] == pytest.approx(0.74136507)
    page.graph.grab()
    studio.click(page.graph, page.graph.rects[1].center())
    assert page.source.isVisible()
    assert all(line.strip() in page.source.toPlainText() for line in inspect.getsourcelines(BiasAdd.backward)[0])
    choose(studio, operation=99)
    assert not page.source.isVisible()
