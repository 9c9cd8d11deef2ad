"""Presenting the studio's views, with no lesson open."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QAbstractButton

from nnviz.messages.commands import StopAt
from nnviz.spec.lesson_files import bundled_lessons
from nnviz.stage.slide import slide_theme
from nnviz.views.intents import Set, Show

Key = Qt.Key


def present(studio):
    studio.key(Key.Key_F5)
    return presented(studio)


def presented(studio):
    lessons = studio.window.lessons
    studio.wait(lessons.presenter.audience.isActiveWindow)
    studio.wait(lambda: lessons.page.slide and not lessons.page._settling.isActive())
    studio.settle()
    return lessons.page.slide


def play_to(studio, step):
    studio.do(StopAt(step))
    studio.key(Key.Key_PageDown)
    studio.wait(lambda: studio.frame.step == step and not studio.frame.playing)


def test_f5_shows_the_same_views_full_screen_as_large_as_a_slide_with_no_buttons(studio):
    studio.seek(1234)
    studio.tab("Mistakes")
    studio.do(Show("layout", studio.session.scene.layout.toggled("coefficients")))
    slide = present(studio)
    audience = studio.window.lessons.presenter.audience
    assert (audience.isFullScreen(), slide.window(), slide.size()) == (True, audience, audience.size())
    assert [view.name for view in slide.stage.shown] == ["boundary", "confusion", "mistakes"]
    assert slide.theme == slide_theme(studio.window.appearance.theme, audience.size())
    assert slide.stage.views["boundary"].map.result.step == 1234
    assert (slide.steps.isVisible(), slide.steps.text()) == (True, "Step 1,234")
    assert not [button for button in audience.findChildren(QAbstractButton) if button.isVisible()]


@pytest.mark.parametrize("key", [Key.Key_Escape, Key.Key_F5])
def test_leaving_keeps_the_run_the_views_and_the_undo_history(studio, key):
    studio.seek(40)
    studio.do(Set({"training.learning_rate": 0.2}))
    scene, undos = studio.session.scene, len(studio.session.history.past)
    present(studio)
    play_to(studio, 60)
    studio.key(key)
    studio.activate()
    assert studio.window.lessons.presenter is None
    assert (studio.session.scene, len(studio.session.history.past)) == (scene, undos)
    assert (studio.view("boundary").isVisible(), studio.view("boundary").map.result.step) == (True, 60)
    studio.key(Key.Key_Right)
    assert studio.frame.step == 61


def test_the_present_button_keeps_the_sizes_that_the_views_were_given(studio):
    studio.window.studio.stage.setSizes([3000, 7000])
    studio.click(studio.window.lesson_menu.corner.present)
    upper, lower = presented(studio).stage.sizes()
    assert upper / (upper + lower) == pytest.approx(0.3, abs=0.03)
    studio.key(Key.Key_Escape)
    upper, lower = studio.window.studio.stage.sizes()
    assert upper / (upper + lower) == pytest.approx(0.3, abs=0.03)


def test_a_weight_can_be_dragged_and_the_change_outlasts_the_presentation(studio):
    canvas = present(studio).stage.views["network"].canvas
    x, y, to_x, to_y = canvas.layout_of.edges[0]
    start = QPointF((x + to_x) / 2, (y + to_y) / 2)
    studio.drag(canvas, [start + QPoint(0, -rise) for rise in (0, 20, 40)])
    studio.key(Key.Key_Escape)
    assert [len(change.edits) for change in studio.session.scene.experiment.changes] == [1]


def test_the_clicker_plays_pauses_and_rewinds_through_the_pauses(studio):
    slide = present(studio)
    play_to(studio, 30)
    play_to(studio, 70)
    studio.do(StopAt(None))
    studio.key(Key.Key_PageDown, settle=False)
    studio.wait(lambda: studio.frame.step > 80)
    assert "Page Down: pause" in slide.credit.text()
    studio.key(Key.Key_PageDown)
    assert not studio.frame.playing
    steps = []
    for key in (Key.Key_PageUp, Key.Key_Left, Key.Key_PageUp, Key.Key_PageUp):
        studio.key(key)
        steps.append(slide.steps.text())
    assert steps == ["Step 70", "Step 30", "Step 0", "Step 0"]


def test_going_back_forgets_the_pauses_of_an_earlier_run(studio):
    present(studio)
    play_to(studio, 20)
    play_to(studio, 40)
    studio.key(Key.Key_R)
    play_to(studio, 50)
    studio.key(Key.Key_PageUp)
    assert studio.frame.step == 0


def test_the_clicker_walks_through_the_stages_of_backprop(studio):
    studio.tab("Backprop")
    present(studio)
    stages = []
    for key in (Key.Key_PageDown, Key.Key_Right, Key.Key_PageUp):
        studio.key(key)
        stages.append(studio.session.scene.backprop.stage)
    assert (stages, studio.frame.step, studio.frame.playing) == ([1, 2, 1], 0, False)


def test_the_screen_can_be_blanked_and_a_slide_number_does_nothing(studio):
    scene, audience = studio.session.scene, present(studio).window()
    studio.key(Key.Key_2)
    studio.key(Key.Key_Return)
    studio.key(Key.Key_B)
    assert audience.veil.is_blank
    studio.key(Key.Key_PageDown)
    assert (audience.veil.is_blank, studio.frame.playing, studio.session.scene) == (False, False, scene)


def test_the_theme_can_change_meanwhile(studio):
    studio.seek(5)
    present(studio)
    studio.key(Key.Key_D)
    slide = presented(studio)
    assert (slide.theme.name, slide.stage.views["boundary"].map.result.step) == ("dark", 5)


def test_a_lesson_that_is_opened_meanwhile_takes_the_screen_and_f5_then_stays(studio):
    present(studio)
    studio.window.documents.open(bundled_lessons()["xor"])
    assert presented(studio).title.text() == studio.window.lessons.player.slide.title
    studio.key(Key.Key_F5)
    assert studio.window.lessons.presenter


def test_with_a_projector_the_window_keeps_the_controls_and_mirrors_the_views(studio, monkeypatch):
    monkeypatch.setattr("nnviz.app.lessons.presenter.other_screen", lambda own: own)
    slide, mirror = present(studio), studio.window.lessons.console
    studio.wait(lambda: not mirror.picture.isNull())
    assert all(part.isVisible() for part in (mirror, studio.panel, studio.transport))
    studio.tab("Health")
    assert slide.stage.views["activations"].isVisible()
