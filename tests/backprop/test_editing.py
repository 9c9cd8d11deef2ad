"""Weights, biases, inputs and targets are changed right in the animation, and training follows."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

import nnviz
from nnviz.app.new_network import NewNetworkDialog
from nnviz.messages.backprop_formulas import Quantity
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.spec.address import Address
from nnviz.spec.by_hand import network_by_hand
from nnviz.spec.files import parse, to_toml
from tests.backprop.using import at_rest, example, go_to, opened, whole_sheet

BY_HAND = to_toml(network_by_hand((2, 2, 1)))


def middle(canvas, part):
    return (canvas.layout_of.place_of(part) or canvas.labels[part.layer].boxes[part]).center()


def type_into(studio, part, text):
    view, canvas = studio.view("backprop"), at_rest(studio)
    studio.double_click(canvas, middle(canvas, part))
    assert view.interaction.editor.field.isVisible()
    studio.type(view.interaction.editor.field, text)
    return at_rest(studio).values.trace


def test_typing_0_sets_the_weight_and_every_number_follows(studio):
    opened(studio, BY_HAND)
    go_to(studio, stage := AnimationStage("back", 1))
    trace = type_into(studio, Address.in_layer(1, 0, 0), "0")
    assert studio.session.scene.layout.panel
    assert trace.stage_at(studio.view("backprop").canvas.place) == stage
    assert trace.sample.layers[0].output_gradients[0] == 0
    assert whole_sheet(studio).numbers()[0][::2] == ["0", "0"]


def test_a_digit_typed_over_a_clicked_number_goes_to_it(studio):
    opened(studio, BY_HAND)
    canvas = at_rest(studio)
    studio.click(canvas, middle(canvas, Address.in_layer(0, 1)))
    canvas.setFocus()
    for key in (Qt.Key.Key_0, Qt.Key.Key_Period, Qt.Key.Key_7, Qt.Key.Key_Return):
        studio.key(key)
    assert at_rest(studio).values.trace.blocks[0].values[1, 0] == 0.7
    assert studio.session.scene.layout.panel


@pytest.mark.parametrize("part", [Address.in_layer(1, 0, 0), Quantity("a", -1, 1), Quantity("target", 1, 0)])
def test_one_drag_makes_a_number_negative_and_one_undo_brings_it_back(studio, part):
    opened(studio, BY_HAND)
    canvas = go_to(studio, AnimationStage("sum", 1))

    def value():
        values = at_rest(studio).values
        return values.parameter(0, part).value if isinstance(part, Address) else values.quantity(0, part)

    before, start = value(), middle(canvas, part)
    studio.drag(canvas, [start + QPointF(0, down) for down in (0, 40, 90, 150)])
    assert value() < 0
    assert round(value(), 2) == value()
    assert len(studio.frame.experiment.changes) <= 1
    studio.session.undo()
    studio.settle()
    assert value() == before


def test_training_uses_the_typed_input_and_target_and_the_file_keeps_them(studio):
    opened(studio, example("mazur"))
    type_into(studio, Quantity("a", -1, 0), "2")
    trace = type_into(studio, Quantity("target", 1, 1), "0.25")
    saved = nnviz.build(parse(to_toml(studio.frame.experiment)))
    typed = nnviz.build(parse(example("mazur").replace("0.05, 0.10", "2, 0.10").replace("0.99", "0.25")))
    assert trace.sample.loss == pytest.approx(typed.scores.train_loss)
    assert np.array_equal(saved.train(5).weights[0], typed.train(5).weights[0])


def test_a_tables_input_is_typed_in_its_own_units_and_a_class_by_its_target(studio):
    opened(studio, '[data]\nsource = "penguins"\nfeatures = ["island", "body_mass_g", "year"]\n[model]\nhidden = []', 5)
    row, features = at_rest(studio).values.trace.row, studio.frame.description.data.features
    type_into(studio, Quantity("a", -1, features.index("body_mass_g")), "9000")
    other = (int(row.values[-1]) + 1) % 3
    type_into(studio, Quantity("target", 0, other), "1")
    x, y = nnviz.build(studio.frame.experiment).seek(5).train_data
    assert (x[row.index, 1], y[row.index], (x[:, 1] == 9000).sum()) == (9000, other, 1)

    experiment = studio.frame.experiment
    for part, said in ((Quantity("a", -1, 0), "cannot be set"), (Quantity("target", 0, 0), "set its target to 1")):
        type_into(studio, part, "0.5")
        assert said in studio.banner.words.text()
        assert studio.frame.experiment == experiment


@pytest.mark.parametrize("stroke", ["set 0 1", "set -1 0 1", "set 0.5 0 1", "set 0 0 nan", "set 0 3 1", "set 0 2 0.5"])
def test_a_wrong_set_stroke_is_refused(stroke):
    with pytest.raises(nnviz.Refusal, match=r"data\.drawn"):
        nnviz.build(data={"source": "moons", "drawn": stroke})


def test_file_new_gives_a_network_to_work_by_hand(studio):
    studio.window.menus.actions["new"].trigger()
    dialog = studio.window.findChild(NewNetworkDialog)
    dialog.widths.setCurrentText("2-9-1")
    dialog.buttons.accepted.emit()
    assert dialog.isVisible()
    assert "from 1 to 4" in dialog.note.text()
    dialog.widths.setCurrentText("3-2-2")
    dialog.buttons.accepted.emit()
    studio.activate()
    trace = at_rest(studio).values.trace
    assert (str(trace.sample.description.shape), trace.sample.description.data.train_rows) == ("3-2-2", 1)
    assert all(np.array_equal(block.values, block.values.round(1)) and block.values.all() for block in trace.blocks)
