import pytest
from PySide6.QtCore import QPoint, QRect, Qt

import nnviz
from nnviz.spec.examples import first_experiment
from nnviz.stage.arrangements import TABS
from nnviz.views.intents import Set
from tests.app.test_own_module import X, Y
from tests.training.modules import Normalised

TITLES = ["Training", "Backprop", "Layers", "Errors", "Landscape", "Race", "Bayes"]
DISABLED = {
    "data = { source = 'blobs', classes = 3 }": [],
    "data.source = 'plane'": [],
    "model.hidden = [30, 30]": ["Bayes"],
    "model.kind = 'radial'": ["Backprop", "Layers"],
    "model.kind = 'radial'\ndata.source = 'plane'": ["Backprop", "Layers", "Errors"],
    "data.source = 'mnist'\nmodel.hidden = [4]": ["Bayes"],
    "model.kind = 'surface'": [],
}


def box(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def places(studio):
    return {title: box(button) for title, button in studio.tab_bar.groups.buttons.items() if button.isVisible()}


def listed(studio):
    buttons = studio.tab_bar.arrangements.buttons.values()
    return {button.text(): button.isEnabled() for button in buttons if button.isVisible()}


def press(studio, title):
    studio.click(studio.tab_bar.groups.buttons[title])
    return studio.window.tabs.current.title


def check_every_tab(studio, disabled, before):
    for tab in TABS:
        button = studio.tab_bar.groups.buttons[tab.title]
        assert button.isEnabled() == (tab.title not in disabled)
        assert ("Needs" in button.toolTip()) == (tab.title in disabled)
        if button.isEnabled():
            press(studio, tab.title)
            current = studio.window.tabs.current
            assert (current.group, button.isChecked()) == (tab, True)
            assert current.suits(studio.frame.description)
        assert places(studio) == before


@pytest.mark.parametrize("experiment", DISABLED)
def test_the_same_seven_tabs_keep_their_places_and_each_opens_or_says_what_it_needs(studio, experiment):
    before = places(studio)
    assert list(before) == TITLES
    studio.open(experiment)
    assert places(studio) == before
    check_every_tab(studio, DISABLED[experiment], before)


def test_a_module_has_the_same_tabs(studio):
    before = places(studio)
    studio.session.open(nnviz.build(Normalised(0.1), X, Y).experiment)
    studio.settle()
    check_every_tab(studio, ["Backprop", "Layers", "Bayes"], before)


def test_a_tab_lists_its_arrangements_and_remembers_the_last(studio):
    assert listed(studio) == {}
    assert (press(studio, "Backprop"), listed(studio)) == ("Backprop", {"One step": True, "Health": True})
    studio.click(studio.tab_bar.arrangements.buttons["Health"])
    assert studio.view("activations").isVisible()
    assert [press(studio, title) for title in ("Training", "Backprop")] == ["Training", "Health"]
    studio.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert studio.tab_bar.groups.buttons["Training"].isChecked()


def test_a_specialist_arrangement_says_what_it_needs_until_it_has_it(studio):
    press(studio, "Layers")
    means = studio.tab_bar.arrangements.buttons["Means"]
    assert listed(studio) == {"Hidden space": True, "Neuron": False, "Means": False}
    assert "three classes" in means.toolTip()
    studio.open("data = { source = 'blobs', classes = 3 }")
    studio.click(means)
    assert studio.view("means").isVisible()
    assert "Needs" not in means.toolTip()


def test_other_data_keeps_the_tab_if_anything_inside_it_suits(studio):
    assert press(studio, "Errors") == "Mistakes"
    studio.click(studio.panel.sources.buttons["plane"])
    assert studio.window.tabs.current.title == "Fit"
    studio.do(Set({"model.kind": "radial"}))
    assert studio.window.tabs.current.title == "Bases"


def test_in_the_lab_the_tabs_are_those_of_the_model_that_they_lead_back_to(studio):
    studio.open("model.kind = 'radial'", step=7)
    studio.tab("Optimiser lab")
    assert not studio.tab_bar.groups.buttons["Backprop"].isEnabled()
    assert (press(studio, "Training"), studio.frame.step) == ("Bases", 7)


def test_a_network_opened_in_the_lab_is_shown_training(studio):
    studio.tab("Optimiser lab")
    studio.session.open(first_experiment())
    studio.settle()
    assert studio.window.tabs.current.title == "Training"


@pytest.mark.parametrize("size", [(900, 560), (1280, 720), (1366, 700), (1920, 1080)], ids=str)
@pytest.mark.parametrize("text_size", [1.0, 1.75])
def test_the_menus_and_both_levels_of_tabs_share_one_row(studio, size, text_size):
    studio.open("data = { source = 'blobs', classes = 3 }")
    studio.resize(*size, text_size)
    bar, corner, tabs = studio.window.menuBar(), studio.window.lesson_menu.corner, studio.tab_bar
    before, height = places(studio), bar.height()
    press(studio, "Layers")
    assert (places(studio), bar.height()) == (before, height)
    assert tabs.arrangements.isVisible() != tabs.drop_down.isVisible()
    second_level = tabs.drop_down if tabs.drop_down.isVisible() else tabs.arrangements
    parts = [*tabs.groups.buttons.values(), second_level, corner.present]
    edges = [edge for part in parts for edge in (box(part).left(), box(part).right())]
    assert edges == sorted(edges)
    assert 0 < bar.actionGeometry(bar.actions()[-1]).right() < edges[0] < edges[-1] < bar.width()
    assert bar.actionAt(bar.actionGeometry(bar.actions()[-1]).center()) is bar.actions()[-1]
    assert all(part.width() >= part.sizeHint().width() for part in parts)


def test_a_crowded_row_has_the_arrangements_in_a_drop_down(studio):
    studio.open("data = { source = 'blobs', classes = 3 }")
    studio.resize(1280, 720, 1.75)
    press(studio, "Layers")
    tabs = studio.tab_bar
    actions = [action for action in tabs.menu.actions() if action.isVisible()]
    assert tabs.drop_down.isVisible()
    assert [(each.text(), each.isEnabled()) for each in actions] == [
        ("Hidden space", True),
        ("Neuron", False),
        ("Means", True),
    ]
    actions[-1].trigger()
    studio.settle()
    assert (tabs.drop_down.text(), studio.view("means").isVisible()) == ("Means", True)
