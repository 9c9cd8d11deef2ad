import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QListWidget, QPlainTextEdit

from nnviz.app.lessons import presenter
from nnviz.spec.lesson import Place
from nnviz.views.intents import Set

Key = Qt.Key
GROWING = """
title = "Growing"

[[slides]]
title = "One"
experiment.data.source = "blobs"
experiment.model.hidden = []
views = ["weights", "features"]
actions = [{ play = 5, seconds = 0.2 }, { play = 20, seconds = 0.3 }, { play = 45, seconds = 0.3 }]
"""


@pytest.fixture
def screens(monkeypatch):
    """Offscreen there is one screen, which here stands in for a projector too."""
    plugged = [QApplication.primaryScreen()]
    monkeypatch.setattr(presenter, "other_screen", lambda own: next(iter(plugged), None))
    return plugged


def test_an_answer_waits_for_its_run_and_a_second_press_hurries_it(lecturer, studio):
    lecturer.open()
    assert lecturer.words[2:] == ["Will it learn?", ""]
    lecturer.on(settle=False)
    assert lecturer.words[3] == ""
    studio.settle()
    assert studio.frame.step == 30
    loss = next(r for r in studio.frame.results.values() if hasattr(r, "train_loss")).train_loss
    assert lecturer.words[3] == f"Loss {loss:.9f}."
    lecturer.on(settle=False)
    studio.wait(lambda: studio.frame.playing)
    lecturer.on()
    assert (lecturer.player.place, studio.frame.step) == (Place(1), 60)


def test_an_answer_is_withdrawn_while_its_run_is_altered(lecturer, studio):
    lecturer.open()
    lecturer.on()
    answer = lecturer.words[3]
    studio.do(Set({"training.learning_rate": 1.0}))
    assert lecturer.words[3] == ""
    studio.session.undo()
    studio.settle()
    assert lecturer.words[3] == answer


def test_a_slide_is_the_same_by_any_route(lecturer, studio):
    lecturer.open()
    lecturer.on()
    played = lecturer.words
    studio.type(lecturer.slide.exposed.rows["training.learning_rate"].editor.field, "1")
    studio.key(Key.Key_Right)
    assert lecturer.words != played
    studio.key(Key.Key_T)
    assert studio.panel.isVisible()
    studio.session.intend(Set({"data.source": "moons"}))  # still on its way at the next press
    lecturer.on()
    studio.wait(lambda: lecturer.slide)
    studio.settle()
    assert (lecturer.words, studio.session.scene) == (played, lecturer.player.beat.scene)
    studio.choose(lecturer.lessons.bar.slides, "4   Four")
    for _ in range(3):
        studio.key(Key.Key_PageUp, Qt.KeyboardModifier.ShiftModifier, settle=False)
    lecturer.on()
    assert lecturer.words == played


def test_the_clicker_walks_a_slow_motion_and_then_goes_on(lecturer, studio):
    lecturer.open()
    lecturer.lessons.go(2)
    studio.settle()
    canvas = lecturer.slide.stage.views["backprop"].canvas
    for stage in range(1, len(canvas.values.stages)):
        lecturer.on()
        assert (lecturer.player.place, canvas.place, studio.frame.step) == (Place(2), stage, 60)
    lecturer.on()
    assert lecturer.player.place == Place(3)
    lecturer.back()
    lecturer.back()
    assert (lecturer.player.place, studio.session.scene.backprop.stage) == (Place(2), stage - 1)


def test_only_the_named_controls_are_offered(lecturer):
    lecturer.open()
    views = lecturer.slide.stage.views
    assert [key for key, row in lecturer.slide.exposed.rows.items() if row.isVisible()] == ["training.learning_rate"]
    assert views["loss"].log_loss.isVisible()
    assert not any(button.isVisible() for button in views["boundary"].findChildren(QAbstractButton))


def test_closing_a_lesson_brings_back_the_work_and_its_keys(lecturer, studio):
    studio.open("data.source = 'moons'", step=7)
    studio.do(Set({"training.learning_rate": 0.5}))
    before = studio.session.scene
    lecturer.open()
    lecturer.on()
    studio.click(lecturer.lessons.bar.buttons["close lesson"])
    assert (studio.session.scene, studio.frame.step) == (before, 7)
    assert not studio.session.has_no_work
    assert not studio.session.work.is_saved(studio.session.scene)
    assert studio.view("network").isVisible()
    studio.tab("Backprop")
    lecturer.on()
    assert studio.session.scene.backprop.stage == 1


def test_the_gallery_opens_a_lesson_or_a_copy_to_edit(lecturer, studio):
    studio.click(studio.window.lesson_menu.corner.lessons)
    card = lecturer.lessons.gallery.cards["xor"]
    assert not card.picture.isNull()
    studio.click(card.copy)
    assert lecturer.lessons.editor.form.fields["title"].text() == "One neuron, one line"
    assert lecturer.lessons.files.draft.file is None
    studio.click(studio.window.lesson_menu.corner.lessons)
    studio.click(lecturer.lessons.gallery.cards["mazur"])
    studio.wait(lambda: lecturer.slide)
    assert lecturer.words[0] == "Eight weights, one example"


def test_a_number_and_return_go_to_that_slide(lecturer, studio):
    lecturer.open()
    lecturer.present()
    last = len(lecturer.player.lesson.slides) - 1
    for digits, slide in (("3", 2), ("", 2), ("12", last), ("0", 0)):
        for key in (*digits, Key.Key_Return):
            studio.key(key)
        assert lecturer.player.place == Place(slide)


def test_presenting_blanks_spotlights_and_leaves(lecturer, studio):
    lecturer.open()
    lecturer.present()
    audience = lecturer.lessons.presenter.audience
    corner, middle = QPoint(2, 2), audience.rect().center()
    plain = audience.grab().toImage()
    assert audience.isFullScreen()
    studio.key(Key.Key_B)
    assert audience.grab().toImage().pixelColor(middle).name() == "#000000"
    lecturer.on()
    assert (lecturer.player.place, audience.grab().toImage()) == (Place(), plain)
    studio.key(Key.Key_S)
    studio.mouse(audience.windowHandle(), QEvent.Type.MouseMove, middle)
    lit = audience.grab().toImage()
    assert lit.pixelColor(middle) == plain.pixelColor(middle)
    assert lit.pixelColor(corner).lightness() < plain.pixelColor(corner).lightness() / 2
    studio.key(Key.Key_Right)
    assert studio.frame.step == 30
    studio.key(Key.Key_Escape)
    assert lecturer.lessons.presenter is None
    assert lecturer.lessons.page.window() is studio.window


def test_the_console_has_notes_the_next_slide_and_a_working_mirror(lecturer, studio, screens):
    lecturer.open()
    lecturer.present()
    console, audience = lecturer.lessons.console, lecturer.lessons.presenter.audience
    assert (console.notes.text(), console.next_title.text()) == ("Ask the room.", "Next: Two")
    assert (studio.panel.isVisible(), console.elapsed.text()[:2]) == (True, "0:")
    studio.wait(lambda: not (console.next_slide.picture.isNull() or console.mirror.picture.isNull()))
    button, box = lecturer.slide.stage.views["loss"].log_loss, console.mirror.box()
    there = button.mapTo(audience, button.rect().center()).toPointF()
    studio.click(console.mirror, box.topLeft() + there * (box.width() / audience.width()))
    assert studio.session.scene.loss.log_loss


def test_the_console_says_what_the_next_press_will_do(lecturer, studio, screens):
    lecturer.open()
    lecturer.present()
    label = lecturer.lessons.console.next_press
    assert label.text() == "Next press: play to step 30"
    lecturer.on()
    assert label.text() == "Next press: the next slide"
    lecturer.on(settle=False)
    assert label.text() == "Next press: skip to step 60"
    lecturer.lessons.go(2)
    studio.settle()
    for _ in lecturer.slide.stage.views["backprop"].canvas.values.stages[1:]:
        assert label.text() == "Next press: the next stage"
        lecturer.on()
    assert label.text() == "Next press: the next slide"


def test_a_slide_at_rest_has_the_same_axes_by_any_route(lecturer, studio):
    def axes():
        return [view.plot.mapping() for view in lecturer.slide.stage.shown]

    lecturer.open(GROWING)
    for _ in range(3):
        lecturer.on()
    by_the_clicker = axes()
    lecturer.trigger("tinker")  # the slide is then built anew, and jumps to its step
    lecturer.trigger("return")
    studio.wait(lambda: lecturer.slide)
    studio.settle()
    assert axes() == by_the_clicker


def test_the_talk_goes_on_when_the_projector_is_unplugged(lecturer, studio, screens):
    lecturer.open()
    lecturer.present()
    talk, projector = lecturer.lessons.presenter, screens.pop()
    QApplication.instance().screenAdded.emit(projector)  # the signal for its removal would upset Qt itself
    studio.wait(lambda: not talk.has_console)
    lecturer.on()
    assert (talk.audience.isFullScreen(), studio.frame.step) == (True, 30)
    screens.append(projector)
    QApplication.instance().screenAdded.emit(projector)
    studio.wait(lambda: talk.has_console)
    assert lecturer.player.place == Place(0, 1)


def test_a_slide_at_rest_is_not_repainted(lecturer, studio):
    class Counter(QObject):
        paints = 0

        def eventFilter(self, watched, event):
            self.paints += event.type() == QEvent.Type.UpdateRequest
            return False

    lecturer.open()
    lecturer.present()
    lecturer.on()
    studio.qtbot.wait(200)
    lecturer.lessons.presenter.audience.installEventFilter(counter := Counter())
    studio.qtbot.wait(400)
    assert counter.paints == 0


def test_every_control_has_a_tooltip_and_a_name_in_either_theme(lecturer, studio):
    lecturer.open()
    lecturer.trigger("gallery")
    lecturer.trigger("close gallery")
    lecturer.trigger("edit lesson")
    lecturer.trigger("dark")
    lecturer.on()
    studio.wait(lambda: lecturer.slide)
    assert (lecturer.slide.theme.name, lecturer.lessons.editor.isVisible()) == ("dark", True)
    for kind in (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QListWidget):
        for control in studio.window.studio.findChildren(kind):
            assert not control.isVisible() or (control.toolTip() and control.accessibleName()), control
