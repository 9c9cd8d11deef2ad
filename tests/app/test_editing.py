import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLabel, QLineEdit, QSlider

from nnviz.messages.commands import Play, SetPace
from nnviz.spec.files import open_experiment
from nnviz.stage.arrangements import ARRANGEMENTS
from nnviz.views.intents import Set
from nnviz.views.widgets.legend import Legend

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def loss(studio):
    return studio.view("loss").scores.result.train_loss


def test_controls_change_the_run_without_a_reset_and_show_only_what_applies(studio):
    rows = studio.panel.rows
    studio.seek(30)
    assert not rows["training.nesterov"].isVisible()
    studio.type(rows["training.momentum"].editor.field, "0.9")
    studio.click(rows["training.nesterov"].editor, QPoint(5, 8))
    studio.type(rows["training.batch_size"].editor.field, "All")
    studio.type(rows["model.hidden"].editor, "5, 3x2")
    studio.choose(rows["training.method"].editor, "Adam")
    studio.click(studio.panel.columns.chips["x1*x2"])
    training = studio.frame.settings.training
    assert (training.momentum, training.nesterov, training.batch_size, training.method) == (0.9, True, "all", "adam")
    assert (studio.frame.step, studio.frame.description.shape.widths) == (30, (3, 5, 3, 3, 1))
    assert not rows["training.momentum"].isVisible()


def test_a_refused_value_leaves_the_run_and_the_control_as_they_were(studio):
    field = studio.panel.rows["training.learning_rate"].editor.field
    studio.type(field, "-1")
    assert "learning_rate: must be at least 0" in studio.banner.words.text()
    assert (field.text(), studio.frame.settings.training.learning_rate) == ("0.03", 0.03)
    studio.key(Key.Key_Escape)
    assert not studio.banner.isVisible()


def test_a_slider_drag_is_one_undo_and_redo_returns_to_where_the_run_was(studio):
    studio.seek(40)
    slider = studio.panel.rows["training.learning_rate"].editor.slider
    studio.drag(slider, [QPoint(x, 5) for x in (10, 20, 30, 50)])
    studio.seek(90)
    rate, later = studio.frame.settings.training.learning_rate, loss(studio)
    studio.key(Key.Key_Z, CTRL)
    assert (studio.frame.step, studio.frame.settings.training.learning_rate) == (40, 0.03)
    studio.key(Key.Key_Y, CTRL)
    assert (studio.frame.step, studio.frame.settings.training.learning_rate, loss(studio)) == (90, rate, later)


def test_undo_brings_a_trained_run_back_after_other_data(studio):
    studio.seek(300)
    trained = loss(studio)
    for source in ("iris", "xor", "wave", "moons", "blobs"):
        studio.click(studio.panel.sources.buttons[source])
    for _ in range(5):
        studio.key(Key.Key_Z, CTRL)
    assert (studio.frame.step, loss(studio)) == (300, trained)


def test_reset_keeps_a_files_schedule(studio):
    studio.open("[[changes]]\nstep = 20\ntraining.learning_rate = 0.5", step=50)
    trained = loss(studio)
    studio.key(Key.Key_R)
    assert studio.frame.settings.training.learning_rate == 0.03
    studio.seek(50)
    assert loss(studio) == trained


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[model", "not valid TOML"),
        ("model.hiden = [3]", "Did you mean 'hidden'"),
        ("training.learning_rate = -1", "at least 0"),
        ("model = {hidden = [], weights = [[[1.0]]]}", "wrong shape"),
        ("model.hidden = [1000000000]", "at most 512"),
        ('data.source = "absent.csv"', "no such file"),
    ],
)
def test_a_broken_file_is_named_and_the_window_keeps_what_it_had(studio, toml, cause):
    studio.seek(25)
    before = studio.session.scene, loss(studio)
    (path := studio.folder / "broken.toml").write_text(toml)
    studio.window.documents.open(path)
    studio.settle()
    assert re.match(f"broken.toml: .*{cause}", studio.banner.words.text())
    assert (studio.session.scene, loss(studio), studio.frame.step) == (*before, 25)
    assert studio.preferences.recent == []


def test_saving_through_the_dialog_and_reopening_from_recent_files(studio):
    studio.seek(10)
    studio.do(Set({"objective.l2": 0.01}))
    studio.key(Key.Key_S, CTRL)
    dialog = studio.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(studio.folder / "week 3"))
    dialog.accept()
    assert open_experiment(studio.folder / "week 3.toml").changes[0].values == {"objective.l2": 0.01}
    studio.open("")
    studio.window.menus.list_recent()
    studio.window.menus.recent.actions()[0].trigger()
    studio.seek(10)
    assert studio.frame.settings.objective.l2 == 0.01


def test_names_from_a_table_stay_text(studio):
    rows = "".join(f"{i % 7},{i % 5},{i % 3},{'<b>R&D</b>' if i % 2 else '<img src=x>'}\n" for i in range(40))
    (path := studio.folder / "own.csv").write_text(f"<i>a</i>,b & c,d,kind\n{rows}")
    studio.window.documents.open_as_it_is(path)
    studio.settle()
    view = studio.view("boundary")
    studio.choose(view.across, "<i>a</i>")
    studio.hover(view.plot.viewport(), view.plot.rect().center())
    assert view.plot.bottom.label.toPlainText().strip() == "<i>a</i>"
    assert "&lt;img src=x&gt;" in view.callout.words.text()


def test_a_blow_up_pauses_shows_no_nan_and_offers_a_cure(studio):
    studio.open('data.source = "plane"\nmodel.activation = "linear"\ntraining.learning_rate = 2.0')
    studio.session.intend(SetPace(np.inf))
    studio.do(Play())
    assert not studio.frame.playing
    assert "learning rate of 2 is too high" in studio.banner.words.text()
    studio.window.grab()
    texts = [label.text() for label in studio.window.findChildren(QLabel)]
    texts += [value for legend in studio.window.findChildren(Legend) for value in legend.values]
    assert not [text for text in texts if re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)]
    assert np.isfinite(studio.view("boundary").map.result.outputs).all()
    next(button for button in studio.banner.buttons if "and restart" in button.text()).click()
    studio.wait(lambda: studio.frame.settings.training.learning_rate == 0.2)


def test_another_theme_keeps_the_run_and_the_views(studio):
    studio.seek(50)
    studio.click(studio.view("loss").log_loss)
    before = loss(studio)
    studio.key(Key.Key_D)
    assert studio.window.grab().toImage().pixelColor(3, 300).lightness() < 40
    assert (loss(studio), studio.view("loss").log_loss.isChecked()) == (before, True)
    assert studio.preferences.theme.name == "dark"


def test_views_are_hidden_and_enlarged(studio):
    def shown():
        return [view.name for view in studio.window.studio.stage.shown if view.isVisible()]

    studio.key(Key.Key_3)
    assert shown() == ["network", "boundary", "loss"]
    studio.click(studio.view("boundary").enlarge)
    assert shown() == ["boundary"]
    assert studio.view("boundary").width() > 1200
    studio.key(Key.Key_Escape)
    assert shown() == ["network", "boundary", "loss"]


@pytest.mark.parametrize("size", [QSize(1280, 720), QSize(1920, 1080)])
def test_the_largest_text_still_fits_the_window(studio, size):
    studio.window.resize(size)
    studio.window.appearance.fit(size)
    for _ in range(6):
        studio.window.appearance.resize_text(1)
    studio.settle()
    assert studio.window.appearance.theme.scale >= 1.2
    assert studio.window.studio.minimumSizeHint().width() <= size.width()


def test_every_control_has_a_tooltip_and_a_name(studio):
    studio.open("data.samples = 20")
    for arrangement in ARRANGEMENTS:
        if arrangement.suits(studio.frame.description):
            studio.tab(arrangement.title)
            assert studio.window.isActiveWindow()  # no part has flashed up as a window of its own
    kinds = (QAbstractButton, QComboBox, QSlider)
    controls = [control for kind in kinds for control in studio.window.studio.findChildren(kind)]
    assert len(controls) > 60
    assert not [control for control in controls if not (control.toolTip() and control.accessibleName())]
