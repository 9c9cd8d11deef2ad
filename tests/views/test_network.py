import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from nnviz.spec.address import Address, Neuron
from nnviz.views.network.geometry import Resize
from nnviz.views.network.words import cell

NEURON = "model = {hidden = [], weights = [[[2.0, -2.0]]], biases = [[0.5]]}"


def canvas(studio):
    return studio.view("network").canvas


def on_edge(studio, address, along=0.2):
    geometry = canvas(studio).layout_of
    x1, y1, x2, y2 = geometry.edges[geometry.addresses.index(address)]
    return QPointF(x1 + along * (x2 - x1), y1 + along * (y2 - y1))


def value(studio, address):
    parameters = canvas(studio).parameters
    return parameters.layers[address.layer].values[cell(parameters, address)]


def widths(studio):
    return studio.frame.description.shape.widths


def test_an_edges_colour_is_its_weights_sign(studio):
    studio.open(NEURON)
    picture = canvas(studio).grab().toImage()
    positive, negative = (QColor(picture.pixel(on_edge(studio, Address.in_layer(0, 0, i)).toPoint())) for i in (0, 1))
    assert positive.blue() > positive.red() + 60
    assert negative.red() > negative.blue() + 60


def test_pulses_run_backwards_only_where_there_is_a_gradient(studio, monkeypatch):
    studio.open('data = {source = "points", x = [[3.0, 0.0]], y = [1]}\nmodel = {hidden = [], init = "zeros"}')
    studio.click(studio.view("network").edges.buttons["gradients"])

    def pulse_along(source):
        picture = canvas(studio).grab().toImage()
        colours = {
            a: QColor(picture.pixel(on_edge(studio, Address.in_layer(0, 0, source), a / 100).toPoint()))
            for a in range(3, 97)
        }
        return [along for along, colour in colours.items() if colour.blue() > colour.green() + 120]

    assert not pulse_along(1)
    clock = [100.0]
    monkeypatch.setattr("nnviz.views.network.pulses.perf_counter", lambda: clock[0])
    canvas(studio).pulses.set_playing(True)
    earlier = pulse_along(0)
    clock[0] += 0.3
    assert max(pulse_along(0)) < min(earlier)


def test_dragging_a_weight_changes_the_loss_and_is_one_undo(studio):
    studio.open(NEURON)
    loss, start = studio.view("loss").scores.result.train_loss, on_edge(studio, Address.in_layer(0, 0, 0))
    studio.drag(canvas(studio), [start - QPointF(0, rise) for rise in (0, 10, 20, 40)])
    assert value(studio, Address.in_layer(0, 0, 0)) > 2.5
    assert studio.view("loss").scores.result.train_loss != loss
    assert len(studio.session.scene.experiment.changes) == 1
    studio.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert value(studio, Address.in_layer(0, 0, 0)) == 2


def test_the_outputs_bias_can_be_typed(studio):
    studio.open(NEURON)
    studio.double_click(canvas(studio), canvas(studio).layout_of.bias(Neuron(0, 0)).center())
    assert studio.view("network").handling.editor.field.text() == "0.5"
    studio.type(studio.view("network").handling.editor.field, "-1,25")
    assert value(studio, Address.in_layer(0, 0)) == -1.25


def test_hover_gives_live_numbers_and_enlarges_a_unit(studio):
    studio.open(NEURON)
    callout = studio.view("network").callout
    studio.hover(canvas(studio), on_edge(studio, Address.in_layer(0, 0, 1)))
    assert "−2.000" in callout.words.text()
    studio.seek(5)
    assert f"{-value(studio, Address.in_layer(0, 0, 1)):.3f}" in callout.words.text()
    studio.hover(canvas(studio), canvas(studio).layout_of.tile(Neuron(0, 0)).center())
    assert callout.picture.isVisible()
    assert callout.picture.width() > 2 * canvas(studio).layout_of.side


def test_units_and_layers_are_added_and_removed_on_the_drawing(studio):
    studio.seek(20)
    kept = value(studio, Address.in_layer(0, 2, 1))
    studio.click(canvas(studio), canvas(studio).layout_of.button(Resize(0, 1)).center())
    assert widths(studio) == (2, 5, 2, 1)
    studio.click(canvas(studio), canvas(studio).layout_of.badge(Neuron(0, 0)).center())
    assert (widths(studio), value(studio, Address.in_layer(0, 1, 1))) == ((2, 4, 2, 1), kept)
    studio.click(studio.view("network").more_layers)
    assert widths(studio) == (2, 4, 2, 2, 1)
    for _ in range(2):
        studio.click(canvas(studio), canvas(studio).layout_of.button(Resize(1, -1)).center())
    assert (widths(studio), studio.frame.step) == ((2, 4, 2, 1), 20)


def test_the_menu_inserts_a_layer_in_the_middle(studio):
    place = QPoint(canvas(studio).layout_of.xs[1], 5)
    QApplication.sendEvent(canvas(studio), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    menu = canvas(studio).findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "Insert a layer after").trigger()
    menu.close()
    studio.settle()
    assert widths(studio) == (2, 4, 4, 2, 1)


@pytest.mark.parametrize("item", ["Type a value…", "Set to 0", "Remove this unit", "Remove this layer"])
def test_a_menu_that_has_outlived_its_network_changes_nothing(studio, item):
    geometry = canvas(studio).layout_of
    place = (
        geometry.tile(Neuron(1, 1)).center() if "Remove" in item else on_edge(studio, Address.in_layer(1, 1, 3), 0.4)
    )
    studio.hover(canvas(studio), place)
    at = place.toPoint()
    QApplication.sendEvent(canvas(studio), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    menu = canvas(studio).findChild(QMenu)
    studio.open(NEURON)
    next(action for action in menu.actions() if action.text() == item).trigger()
    menu.close()
    studio.settle()
    assert not studio.frame.experiment.changes


def test_a_dialog_that_opens_in_the_middle_of_a_drag_ends_it(studio):
    address, top = Address.in_layer(0, 0, 0), studio.window.windowHandle()
    start = canvas(studio).mapTo(studio.window, on_edge(studio, address)).toPoint()
    before = value(studio, address)
    QTest.mousePress(top, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(top, start - QPoint(0, 20))
    studio.settle()
    dragged = value(studio, address)
    dialog = QDialog(studio.window)
    dialog.open()
    QTest.mouseRelease(top, Qt.MouseButton.LeftButton, pos=start - QPoint(0, 20))
    dialog.reject()
    QTest.mouseMove(top, start - QPoint(0, 40))
    studio.settle()
    assert before < dragged == value(studio, address)


def test_a_wide_layer_is_elided(studio):
    studio.open("model.hidden = [300, 3]")
    assert canvas(studio).layout_of.is_elided == [False, True, False, False]
    studio.view("network").handling.scrolled.emit(1, 1000)
    studio.settle()
    assert canvas(studio).parameters.columns[1].stop == 300


def test_a_selected_weight_is_selected_in_the_trajectories_too(studio):
    studio.open(NEURON, step=30)
    studio.click(canvas(studio), on_edge(studio, Address.in_layer(0, 0, 1)))
    trails = studio.view("weights").trails.result
    assert trails.addresses[0] == Address.in_layer(0, 0, 1)
    assert trails.track.values[-1, 0] == pytest.approx(value(studio, Address.in_layer(0, 0, 1)))
