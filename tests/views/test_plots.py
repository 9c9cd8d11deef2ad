import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

from nnviz.messages.commands import Step
from nnviz.spec.address import Address
from nnviz.spec.data import SOURCES
from nnviz.spec.refusal import Refusal
from nnviz.views.notation import brief, number
from nnviz.views.plotting.curves import CurvePlot, Group
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import simplified
from nnviz.views.theme import LIGHT
from nnviz.views.widgets.typed import typed_number


def pixel_at(plot, x, y):
    mapping = plot.mapping()
    return plot.in_widget(QPointF(mapping.across(x), mapping.down(y)))


def test_up_is_up_and_the_plane_keeps_its_aspect(studio):
    studio.open(
        'data = {source = "points", x = [[-4, -4], [4, 4]], y = [0, 1]}\nmodel = {hidden = [], weights = [[[0, 9]]]}'
    )
    plot = studio.view("boundary").plot
    picture = plot.grab().toImage()
    above, below = (QColor(picture.pixel(pixel_at(plot, 0, y))) for y in (3, -3))
    assert above.blue() > above.red()
    assert below.red() > below.blue()
    step = pixel_at(plot, 3, -3) - pixel_at(plot, 0, 0)
    assert step.x() == pytest.approx(step.y(), abs=1)


def test_zoom_and_pan_recompute_the_map_and_a_double_click_returns(studio):
    view = studio.view("boundary")
    home, surface, centre = view.map.result.rect, view.plot.viewport(), QPointF(pixel_at(view.plot, 0, 0))
    nothing = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(
        surface, QWheelEvent(centre, surface.mapToGlobal(centre), QPoint(), QPoint(0, -600), *nothing)
    )
    studio.settle()
    zoomed = view.map.result.rect
    assert zoomed.right - zoomed.left > 2 * (home.right - home.left)
    studio.drag(surface, [centre + QPointF(shift, 0) for shift in (0, 20, 40, 60)])
    assert view.map.result.rect.left < zoomed.left - 1
    studio.double_click(surface, centre)
    assert view.map.result.rect == pytest.approx(home)


def test_with_more_inputs_two_are_chosen_and_the_rest_are_said_to_be_held(studio):
    studio.open('data.source = "iris"')
    view = studio.view("boundary")
    studio.choose(view.across, "sepal_length_cm")
    studio.choose(view.up, "petal_width_cm")
    assert view.map.result.axes == (0, 3)
    mean = studio.frame.description.data.inputs[1].typical
    assert f"sepal_width_cm = {mean:.2f}" in view.held.text()


@pytest.mark.parametrize(
    "source", [source for source in SOURCES if source in ("clusters", "bumps", "wave", "california")]
)
def test_each_kind_of_data_is_drawn(studio, source):
    studio.click(studio.panel.sources.buttons[source])
    studio.seek(20)
    view = studio.view("boundary")
    assert (view.map.result.step, view.map.result.data.name.lower()) == (20, source)
    studio.hover(view.plot.viewport(), view.plot.rect().center())
    assert view.callout.isVisible()


def test_the_loss_shows_its_penalty_apart_and_its_values_on_hover(studio):
    studio.open("objective.l2 = 0.01", step=100)
    view = studio.view("loss")
    assert [entry.text for entry in view.losses.legend.entries] == ["Train", "Test", "Penalty", "Train + penalty"]
    studio.click(view.log_loss)
    assert view.losses.plot.mapping().y.kind == "log"
    studio.hover(view.losses.plot.viewport(), pixel_at(view.losses.plot, 50, -1))
    assert "Step 50" in view.callout.words.text()
    assert number(view.curves.result.track.values[50, 2], 4) in view.callout.words.text()


def test_curves_are_redrawn_after_a_rewind(studio, monkeypatch):
    # A busy machine would show each seek's way there, and a curve drawn in pieces has other pixels at the joins.
    monkeypatch.setattr("nnviz.runtime.loop._QUIET_SEEK_SECONDS", 60)

    def picture():
        return studio.view("weights").plot.grab().toImage()

    studio.seek(3000)
    studio.seek(90)
    before = picture()
    studio.seek(2000)
    assert picture() != before
    studio.seek(90)
    assert picture() == before


def test_the_plane_shows_any_two_parameters(studio):
    view = studio.view("weights")
    studio.click(view.mode.buttons["plane"])
    view.pair.up.layer.setValue(3)
    studio.settle()
    view.pair.up.input.setValue(0)
    studio.seek(10)
    assert view.trails.result.addresses == (Address.in_layer(0, 0, 0), Address.in_layer(2, 0))
    assert view.trails.result.track.values.shape == (11, 2)


def test_a_growing_curve_moves_its_axis_rarely():
    scale, moves = Scale(), 0
    for step in range(1, 100_000, 7):
        scale, before = scale.fitted("steps", np.array([0, step])), scale
        moves += scale != before
        assert scale.high >= step
    assert moves < 30


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.5, "0.500"), (-0.03104, "−0.0310"), (9.996, "10.0"), (12345.6, "12,346"), (3e20, "3.0e20"), (0, "0.000")],
)
def test_numbers_keep_their_width(value, text):
    assert number(value) == text


def test_ticks_are_brief():
    assert [brief(value) for value in (0.1 + 0.2, -20_000, 2e6, 1e-6, 12_345)] == ["0.3", "−20k", "2M", "1e−6", "12345"]


def test_typed_numbers_are_read_as_people_write_them():
    assert [typed_number(text) for text in ("0,03", " −1.5", "1e-3", "0,001")] == [0.03, -1.5, 0.001, 0.001]
    assert {typed_number(text, whole=True) for text in ("10,000", "10.000", "10 000", "10k")} == {10_000}
    for text in ("1,500", "fast", "nan", ""):
        with pytest.raises(Refusal):
            typed_number(text)


def test_a_log_axis_of_steps_takes_what_is_no_step():
    assert Scale(kind="log_steps").position(np.array([-3.0])) == 0


def test_repainting_only_where_curves_have_grown_leaves_nothing_stale_on_the_screen(studio):
    studio.open("", step=310)
    for _ in range(12):
        studio.do(Step(7))
    window = studio.window
    on_screen = window.screen().grabWindow(window.winId()).toImage()
    for plot in (studio.view("weights").plot, studio.view("loss").losses.plot):
        whole = plot.grab().toImage()
        assert on_screen.copy(plot.rect().translated(plot.mapTo(window, QPoint()))).convertedTo(whole.format()) == whole


def test_a_simplified_curve_keeps_its_corners_and_drops_its_straight_points():
    x = np.arange(33.0)
    spike, line = simplified(x, np.array([10.0 * (x == 11)])), simplified(x, np.array([2 * x]))
    assert np.interp(x, [*spike[:, 0], 32], [*spike[:, 1], 0]).tolist() == (10.0 * (x == 11)).tolist()
    assert line[:, 0].tolist() == [0, 8, 16, 24]


@pytest.mark.parametrize("curves", [1, 20])
@pytest.mark.parametrize("height", [1.0, -1.0])
def test_one_spike_in_a_long_curve_is_drawn(qtbot, curves, height):
    plot, colour = CurvePlot(LIGHT, "Spike"), QColor("red")
    qtbot.addWidget(plot)
    plot.resize(500, 300)
    plot.show()
    x, y = np.arange(20_000.0), np.zeros((20_000, curves))
    y[12_345, 0] = height
    plot.show_groups([Group(LIGHT.pen(colour, 3), list(range(curves)))])
    plot.show_curves("run", x, y, ("steps", "linear"), with_zero=True)
    picture, near_the_tip = plot.grab().toImage(), pixel_at(plot, 12_345, 0.95 * height)
    assert colour in [picture.pixelColor(near_the_tip + QPoint(aside, 0)) for aside in range(-3, 4)]


def test_ticks_finer_than_a_per_cent_differ():
    assert [text for _, text in Scale(0, 0.02, "percent").ticks(4)] == ["0%", "0.5%", "1%", "1.5%", "2%"]


def test_a_neurons_lines_survive_data_far_from_the_origin(studio):
    studio.open('model.hidden = []\n[data]\nsource = "points"\nx = [[9000, 9000], [9001, 9001]]\ny = [0, 1]')
    studio.tab("Neuron")
    assert not studio.view("boundary").grab().isNull()  # a warning while it paints fails the test


def test_an_icon_button_in_a_crowded_row_keeps_room_for_its_icon(studio):
    """Qt warns when it draws an icon of no width."""
    button = studio.view("network").more_layers
    button.resize(6, button.height())
    button.grab()
    assert button.width() > button.iconSize().width()
