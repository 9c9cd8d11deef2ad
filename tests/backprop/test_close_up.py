import inspect

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt

from nnviz.messages.backprop_stages import AnimationStage
from nnviz.model.operations import BiasAdd
from nnviz.spec.address import Address, Neuron
from nnviz.training.batches import next_batch
from tests.backprop.using import at_rest, choose, click_weight, example, go_to, opened, whole_sheet
from tests.runs import run_of, weights

Key = Qt.Key


def test_clicking_mazurs_weights_gives_his_factors_and_both_checks_agree(studio):
    opened(studio, example("mazur"), notation="mazur", page="chain")
    close_up = studio.view("close_up")
    studio.choose(close_up.decimals, "9 decimals")
    click_weight(studio, Address.in_layer(0, 0, 0))
    numbers = whole_sheet(studio).numbers()
    assert numbers[0] == ["0.000438568", "0.036350306", "0.241300709", "0.05"]
    assert numbers[-1][0] == "0.149780716"
    click_weight(studio, Address.in_layer(1, 0, 0))
    studio.click(close_up.chain.check)
    chain, check, *_ = whole_sheet(studio).numbers()
    assert chain == ["0.082167041", "0.741365070", "0.186815602", "0.593269992"]
    assert check == ["0.082167041"] * 3


def test_the_clicker_reveals_one_factor_at_a_time_and_turns_the_page(studio):
    view = opened(studio, example("spiral"), page="chain")
    sheet, close_up = whole_sheet(studio), studio.view("close_up")
    whole = sheet.numbers()
    studio.click(close_up.chain.by_hand)
    assert sheet.numbers()[:2] == [["?", whole[0][1], "?"], []]
    for _ in whole[0][1:]:
        studio.key(Key.Key_PageDown)
    assert sheet.numbers()[:2] == [whole[0], []]
    while sheet.revealed is not None:
        studio.key(Key.Key_PageDown)
    assert sheet.numbers() == whole
    assert sheet.page == len(sheet.pages) - 1 > 0
    assert view.canvas.place == 0


def test_formulas_stay_legible_and_inside_their_sheet(studio):
    opened(studio, example("spiral"), 5, check=True, decimals=6, page="chain")
    studio.view("close_up").chain.picker.chosen.emit(Address.in_layer(0, 3, 1))
    studio.settle()
    sheet = whole_sheet(studio)
    for _ in sheet.pages:
        assert sheet.setting.size >= 1.1
        assert all(QRectF(sheet.rect()).contains(slot.box) for slot in sheet.setting.slots)
        studio.click(sheet.turn)


def test_a_clicked_factor_is_derived_in_its_turn(studio):
    opened(studio, example("mazur"), page="chain")
    click_weight(studio, Address.in_layer(0, 0, 0))
    sheet = whole_sheet(studio)
    studio.click(sheet, [slot for slot in sheet.setting.slots if slot.equation == 1][-1].box.center())
    assert studio.session.scene.selection.parameter == Address.in_layer(1, 1, 0)


def test_dragging_z_moves_the_point_and_its_tangent_but_not_the_run(studio):
    opened(studio, example("mazur"), page="neuron")
    canvas = at_rest(studio)
    studio.click(canvas, canvas.layout_of.boxes[Neuron(0, 1)].center())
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


def test_the_close_up_shows_the_lit_calculation_and_nothing_from_later(studio):
    opened(studio, example("mazur"), decimals=4)
    shown = {}
    for stage in studio.view("backprop").canvas.values.stages:
        go_to(studio, stage)
        shown[stage] = whole_sheet(studio).numbers()
    assert shown[AnimationStage("sample")] == [["0.05"], ["0.1"], ["0.01"], ["0.99"]]
    assert shown[AnimationStage("sum", 0)][0] == ["0.3775", "0.05", "0.15", "0.1", "0.2", "0.35"]
    assert shown[AnimationStage("back", 1)][0] == ["0.0364", "0.1385", "0.4", "−0.0381", "0.5"]
    assert shown[AnimationStage("update")] == [["0.3589", "0.4", "0.5", "0.0822"]]
    assert whole_sheet(studio).equations[0].title.endswith("0.4 → 0.3589")
    assert [stage.kind for stage, numbers in shown.items() if "0.3589" in str(numbers)] == ["update"]

    sheet = whole_sheet(studio)
    go_to(studio, AnimationStage("sum", 1))
    studio.click(sheet, whole_sheet(studio).setting.slots[4].box.center())
    assert studio.session.scene.backprop.page == "chain"
    assert studio.view("close_up").chain.derivation.result.address == Address.in_layer(1, 0, 1)


def test_a_squared_loss_is_written_as_on_a_blackboard(studio):
    opened(studio, example("mazur").replace("half_squared", "squared"))
    go_to(studio, AnimationStage("seed"))
    sheet = whole_sheet(studio)
    assert sheet.equations[0].formula.template.format(*sheet.numbers()[0][1:]) == "2(0.7514 − 0.01)"


def test_pointing_at_a_symbol_lights_its_wire_and_the_other_way_round(studio):
    opened(studio, example("mazur"))
    canvas = go_to(studio, AnimationStage("sum", 0))
    sheet, plain = whole_sheet(studio), canvas.grab().toImage()
    studio.hover(sheet, sheet.setting.slots[4].box.center())
    assert canvas.pointed == Address.in_layer(0, 0, 1)
    assert canvas.grab().toImage() != plain
    plain = sheet.grab().toImage()
    studio.hover(canvas, canvas.labels[0].boxes[Address.in_layer(0, 1, 0)].center())
    assert sheet.pointed == Address.in_layer(0, 1, 0)
    assert sheet.grab().toImage() != plain


def test_the_operations_heat_maps_are_the_batchs_arrays_and_a_cell_can_be_picked(studio):
    view = opened(studio, example("small"), 7, page="operations", stage=1)
    graph = studio.view("close_up").operations.graph
    graph.grab()
    (inputs, _), (products, _), *_ = graph.maps
    run = run_of(example("small"), 7)
    x = next_batch(run.problem, run.trainer.state()).x.numpy()
    assert np.array_equal(inputs.values, x)
    assert products.values == pytest.approx(x @ weights(run, 0).T)
    studio.click(graph, products.cell(6, 2).center())
    assert (view.sample.text(), studio.session.scene.selection.neuron) == ("Sample 7 of 10", Neuron(0, 2))
