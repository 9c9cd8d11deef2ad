"""Views with nothing to show yet have one button that gives them something."""

import pytest
from PySide6.QtCore import Qt

from nnviz.assets import asset
from nnviz.messages.bayes import Believed
from nnviz.messages.commands import StopAt
from nnviz.spec.files import open_experiment
from nnviz.views.intents import Set


def open_example(studio, name):
    studio.session.open(open_experiment(asset("examples", f"{name}.toml")))
    studio.settle()


def start(studio, text, until):
    banner = studio.window.studio.starter
    assert [button.text() for button in banner.buttons] == [text]
    studio.do(StopAt(until))
    studio.click(banner.buttons[0])
    assert studio.frame.step == until
    assert not banner.isVisible()


def test_one_button_starts_a_race_and_one_undo_takes_it_back(studio):
    studio.tab("Race")
    start(studio, "Race the optimisers", until=20)
    assert [lane.map.result.step for lane in studio.view("race").lanes.values()] == [20] * 5
    studio.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (len(studio.view("race").lanes), studio.window.studio.starter.isVisible()) == (1, True)


@pytest.mark.parametrize("name", ["spiral", "bases", "line"])
def test_one_button_fills_the_bayes_views_with_a_chain_that_moves(studio, name):
    open_example(studio, name)
    studio.tab("Bayes")
    start(studio, "Start sampling", until=40)
    assert len(studio.view("samples").gallery.result.maps) == 4
    assert studio.view("posterior").chain.result.acceptance > 0.6
    panels = [panel for panel in studio.view("predictions").panels.values() if panel.isVisible()]
    assert len(panels) >= 3
    assert all(isinstance(panel.map.result, Believed) for panel in panels)


def test_the_penalty_keeps_its_weight_when_the_loss_becomes_a_sum(studio):
    studio.open("data = { samples = 100, test_fraction = 0.5 }\nobjective.l2 = 0.002")
    studio.choose(studio.panel.rows["training.method"].editor, "Langevin")
    assert studio.frame.settings.objective.l2 == 0.1


def test_a_sampler_at_its_start_can_skip_the_burn_in(studio):
    open_example(studio, "langevin")
    studio.do(Set({"training.burn_in": 100, "training.thin": 10}))
    studio.tab("Bayes")
    start(studio, "Skip to 30 samples", until=400)
    assert len(studio.view("samples").gallery.result.maps) == 30


def test_it_can_be_dismissed_and_belongs_to_its_tab(studio):
    banner = studio.window.studio.starter
    assert not banner.isVisible()
    studio.tab("Race")
    studio.key(Qt.Key.Key_Escape)
    studio.seek(3)
    assert not banner.isVisible()
    studio.tab("Training")
    studio.tab("Race")
    assert banner.isVisible()
    studio.window.lessons.browse()
    assert not banner.isVisible()


def test_a_race_on_mnist_has_no_maps_of_two_pixels(studio):
    studio.open("data.source = 'mnist'\nmodel.hidden = [4]")
    studio.tab("Race")
    assert [view.name for view in studio.window.studio.stage.shown] == ["results", "loss", "weights"]
    assert studio.window.studio.starter.isVisible()
