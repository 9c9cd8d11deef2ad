"""Each view's "What am I looking at?", and legends that explain themselves."""

import re

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication

from nnviz.export.camera import Backdrop, camera_on
from nnviz.export.options import ignore_progress
from nnviz.export.replay import Replay
from nnviz.stage.registry import VIEWS
from nnviz.views.about import ABOUT
from nnviz.views.theme import LIGHT
from nnviz.views.widgets.help_button import HelpCard
from tests.export.exporting import SMALL, saved
from tests.lessons.lecturer import Lecturer

Key = Qt.Key


def open_texts(studio):
    return [card.words.text() for card in studio.window.findChildren(HelpCard) if card.isVisible()]


def test_every_view_has_two_or_three_sentences():
    assert ABOUT.keys() == VIEWS.keys()
    for name, text in ABOUT.items():
        assert len(re.findall(r"\.(?: |$)", text)) in (2, 3), name


def test_a_click_opens_one_text_at_a_time_and_blocks_nothing(studio):
    studio.click(studio.view("network").help)
    assert open_texts(studio) == [ABOUT["network"]]
    studio.key(Key.Key_Right)
    assert (studio.frame.step, open_texts(studio)) == (1, [ABOUT["network"]])
    studio.click(studio.view("loss").help)
    assert open_texts(studio) == [ABOUT["loss"]]
    studio.click(studio.view("loss").help)
    assert not open_texts(studio)
    studio.click(studio.view("loss").help)
    studio.click(studio.view("loss").help.card)
    assert not open_texts(studio)


def test_it_works_by_keyboard_and_leaves_the_next_escape_to_the_window(studio):
    view = studio.view("weights")
    studio.click(view.enlarge)
    for _ in range(200):
        if QApplication.focusWidget() is not view.help:
            studio.key(Key.Key_Tab, settle=False)
    studio.key(Key.Key_Return)
    assert open_texts(studio) == [ABOUT["weights"]]
    assert studio.window.rect().contains(view.help.card.geometry())
    studio.key(Key.Key_Escape)
    assert (open_texts(studio), studio.session.scene.layout.enlarged) == ([], "weights")
    studio.key(Key.Key_Escape)
    assert studio.session.scene.layout.enlarged is None


def test_the_text_is_whole_and_beside_its_view_also_after_a_resize(studio):
    window = studio.window
    for name in ("network", "boundary", "weights", "loss"):
        button = studio.view(name).help
        studio.click(button)
        window.resize(window.width() + 40, window.height())
        studio.settle()
        card, place = button.card, QRect(studio.view(name).mapTo(window, QPoint()), studio.view(name).size())
        assert window.rect().contains(card.geometry())
        assert card.words.height() >= card.words.heightForWidth(card.words.width())
        assert card.geometry().intersects(place.adjusted(-12, -12, 12, 12))
        assert not card.geometry().intersects(place)


def test_the_button_leaves_room_for_the_controls_on_one_line(studio):
    for view in studio.window.studio.stage.shown:
        assert view.controls.geometry().height() < 1.5 * view.help.height(), view.name


def test_the_text_goes_with_its_view(studio):
    studio.click(studio.view("weights").help)
    studio.key(Key.Key_3)
    assert not studio.view("weights").isVisible()
    assert not open_texts(studio)


def test_a_slide_has_the_button_only_on_a_view_whose_buttons_it_offers(studio):
    lecturer = Lecturer(studio)
    lecturer.open()
    assert {view.name: view.help.isVisible() for view in lecturer.slide.stage.shown} == {
        "boundary": False,
        "loss": True,
    }


def test_a_figure_has_no_button(styled_app):
    source = saved(SMALL)
    with camera_on(Backdrop(LIGHT, False), (1280, 720), Replay(source, ignore_progress), source.scene) as camera:
        assert [(view.isVisible(), view.help.isVisible()) for view in camera.sheet.stage.shown] == [(True, False)] * 4


def test_legends_say_what_their_numbers_are(studio):
    studio.open("model.hidden = [8, 8]")
    assert studio.view("weights").legend.entries[-1].text == "41 of 105 parameters drawn"
    bias, pulse = studio.view("network").legend.entries[-2:]
    assert (bias.before, bias.text) == ("Bias −1", "+1")
    assert re.fullmatch(r"Gradient [\d.]+, flowing back", pulse.text)
