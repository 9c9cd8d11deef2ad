from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from nnviz.app import launch
from nnviz.app.message import Message
from nnviz.app.preferences import Preferences
from nnviz.app.tour_offer import TourOffer
from nnviz.messages.lesson_checks import catalogue


def start(studio):
    TourOffer(studio.window, Preferences(studio.folder / "preferences.ini"))
    studio.settle()


def test_the_first_start_offers_the_tour_and_blocks_nothing(studio):
    assert not studio.banner.isVisible()  # a window alone, as in `nnviz.show` and the benchmarks, offers nothing
    start(studio)
    studio.key(Qt.Key.Key_Right)
    assert studio.frame.step == 1
    studio.click(studio.banner.buttons[0])
    assert studio.window.lessons.player.lesson == catalogue()["tour"]
    assert studio.session.message is None


def test_it_is_offered_once(studio):
    start(studio)
    assert studio.banner.isVisible()
    studio.key(Qt.Key.Key_Escape)
    start(studio)
    assert not studio.banner.isVisible()


def test_it_waits_for_a_start_with_nothing_else_to_say(studio):
    studio.session.say(kept := Message("nnviz has kept your unsaved work."))
    start(studio)
    assert studio.session.message is kept
    studio.key(Qt.Key.Key_Escape)
    start(studio)
    assert studio.banner.buttons[0].text() == "Take the tour"


def test_the_audience_does_not_see_it(studio):
    start(studio)
    studio.key(Qt.Key.Key_F5)
    assert studio.session.message is None


@pytest.mark.parametrize(("file", "is_offered"), [(None, True), ("xor", False)])
def test_launching_offers_it_unless_a_lesson_was_asked_for(studio, styled_app, monkeypatch, file, is_offered):
    monkeypatch.setattr(styled_app, "exec", lambda: 0)
    stand_ins = {"application": styled_app, "Preferences": studio.preferences, "Window": studio.window}
    for name, value in (stand_ins | {"close_on_signals": None}).items():
        monkeypatch.setattr(launch, name, lambda *_, value=value: value)
    launch.launch(file and Path(file))
    studio.settle()
    assert (studio.banner.isVisible(), studio.preferences.has_offered_the_tour) == (is_offered, is_offered)
