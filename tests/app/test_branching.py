import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from nnviz.app.window import Window
from nnviz.messages.commands import Play
from nnviz.spec.files import RUN_SUFFIX
from nnviz.views.comparisons.results import ResultsView
from nnviz.views.intents import Set
from nnviz.views.theme import LIGHT

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def loss(studio):
    return studio.view("loss").scores.result.train_loss


def others(studio, view):
    return next(addon for addon in studio.view(view).addons if hasattr(addon, "members")).results()


def labels(studio):
    return [line.member.label for line in studio.view("results").table.lines]


@pytest.fixture
def branched(studio):
    studio.seek(400)
    studio.old_loss = loss(studio)
    studio.seek(100)
    studio.do(Set({"training.learning_rate": 0.3}))
    studio.seek(250)
    return studio


def test_a_change_in_the_past_leaves_a_labelled_ghost_in_three_views(branched):
    for view in ("loss", "weights", "boundary"):
        assert [member.label for member, _ in others(branched, view)] == ["Learning rate 0.03 after 100"]
    assert others(branched, "loss")[0][1].track.values[-1, 0] == branched.old_loss
    assert others(branched, "boundary")[0][1].step == 400


def test_a_change_is_marked_on_the_timeline_and_a_click_beside_the_mark_lands_on_it(branched):
    timeline = branched.transport.timeline
    branched.click(timeline, QPoint(timeline.x_of(100) + 3, 9))
    assert (timeline.marks.tolist(), branched.frame.step) == ([100], 100)
    branched.key(Key.Key_G)
    branched.type(timeline.field, "177")
    assert branched.frame.step == 177


def test_ghosts_are_renamed_pinned_and_removed(branched):
    branched.type(branched.panel.ghosts.rows[0].label, "<b>Slow")
    branched.click(branched.panel.ghosts.rows[0].pin)
    branched.click(branched.panel.sources.buttons["xor"])
    assert [member.label for member, _ in others(branched, "loss")] == ["<b>Slow"]
    branched.click(branched.panel.ghosts.rows[0].remove)
    assert not others(branched, "loss")
    branched.key(Key.Key_Z, CTRL)
    assert others(branched, "loss")[0][1].track.values[-1, 0] == branched.old_loss


def test_a_ghost_can_be_taken_up_again(branched):
    branched.click(branched.panel.ghosts.rows[0].back)
    assert (branched.frame.step, loss(branched)) == (400, branched.old_loss)
    assert [ghost.step for ghost in branched.session.scene.comparisons.ghosts] == [250]


def test_sweeping_a_control_sets_up_a_race_that_can_be_retyped_followed_and_ended(studio):
    row = studio.panel.rows["training.learning_rate"]
    QApplication.sendEvent(row, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), QPoint(5, 5)))
    (menu := row.findChild(QMenu)).actions()[0].trigger()
    menu.close()
    studio.activate()
    studio.seek(60)
    assert labels(studio) == [
        "Learning rate 0.03",
        "Learning rate 0.003",
        "Learning rate 0.01",
        "Learning rate 0.09",
        "Learning rate 0.3",
    ]
    assert [lane.map.result.step for lane in studio.view("race").lanes.values()] == [60] * 5

    results = studio.view("results")
    studio.type(results.fields["training.learning_rate"], "0,1; 0,01")
    studio.choose(results.vary, "Optimiser")
    studio.type(results.fields["training.method"], "SGD, adam")
    studio.seek(80)
    assert labels(studio) == ["Learning rate 0.1, SGD", "Learning rate 0.01, Adam"]
    adams = results.table.lines[1].cells
    results.table.clicked.emit("lane 1")
    studio.settle()
    assert (studio.frame.settings.training.method, results.table.lines[0].cells) == ("adam", adams)
    studio.click(results.end)
    assert list(studio.frame.statuses) == ["current"]


def test_every_setting_on_offer_can_be_swept(studio):
    studio.tab("Race")
    results = studio.view("results")
    for text in [results.vary.itemText(index) for index in range(results.vary.count())]:
        studio.open("data.samples = 20")
        studio.choose(results.vary, text)
        assert studio.session.message is None
        assert len(set(labels(studio))) > 1


def test_dragging_the_point_over_the_landscape_moves_the_boundary(studio):
    studio.open("data.samples = 40", step=100)
    studio.tab("Landscape")
    view, before = studio.view("landscape"), studio.view("boundary").map.result.outputs
    place = view.route.result.places[-1]
    start = QPointF(view.flat.in_widget(QPointF(*view.flat.pixels(place[None])[0])))
    plane, mapping = view.route.result.plane, view.flat.mapping()
    unit = (mapping.y.high - mapping.y.low) / mapping.height
    studio.drag(view.flat.viewport(), [start + QPointF(0, -rise) for rise in (0, 60, 120)])
    moved = view.route.result.parameters
    assert (moved - plane.origin) @ plane.basis.T == pytest.approx(np.add(place, [0, 120 * unit]), abs=2 * unit)
    assert np.abs(studio.view("boundary").map.result.outputs - before).max() > 0.05
    assert len(studio.frame.experiment.changes) == 1


def test_the_surface_turns(studio):
    studio.tab("Optimiser lab")
    view = studio.view("landscape")
    studio.click(view.looks.buttons["solid"])
    before = view.solid.grab().toImage()
    studio.drag(view.solid, [QPoint(100, 100), QPoint(200, 100)])
    assert studio.session.scene.landscape.turn == 5
    assert view.solid.grab().toImage() != before


def test_the_lab_drops_starts_takes_a_formula_and_gives_the_network_back(studio):
    studio.seek(70)
    trained = loss(studio)
    studio.tab("Optimiser lab")
    studio.click(studio.panel.surfaces.buttons["hills"])
    view = studio.view("landscape")
    for x in (-3, 1):
        studio.click(view.flat.viewport(), view.flat.in_widget(QPointF(view.flat.mapping().across(x), 10)))
    assert sorted(t.route.places[0, 0] for t in view.flat.paths) == pytest.approx([-3, 1, 4.6], abs=0.03)
    studio.click(studio.panel.surfaces.buttons["formula"])
    studio.type(studio.panel.rows["model.formula"].editor, "import os")
    assert "'import' is not known" in studio.banner.words.text()
    studio.type(studio.panel.rows["model.formula"].editor, "(x-1)^2 + y^2")
    studio.choose(studio.panel.rows["training.method"].editor, "Newton")
    studio.seek(1)
    assert view.route.result.places[-1] == pytest.approx([1, 0])
    studio.tab("Training")
    assert (studio.frame.step, loss(studio)) == (70, trained)


def test_one_click_rewinds_to_before_a_blow_up(studio):
    studio.open('data.source = "plane"\nmodel.hidden = []', step=50)
    studio.do(Set({"training.learning_rate": 0.5}))
    studio.do(Play())
    studio.click(studio.banner.buttons[0])
    assert 50 <= studio.frame.step < 55
    assert loss(studio) < 1
    assert not studio.banner.isVisible()


def test_a_saved_run_comes_back_with_its_ghosts_and_a_bad_one_changes_nothing(branched):
    studio, path = branched, branched.folder / "talk.nnviz"
    before = loss(studio), studio.session.scene
    studio.window.documents.save_as(path, RUN_SUFFIX)
    studio.wait(lambda: studio.session.path == path)
    studio.open('data.source = "iris"')
    studio.window.documents.open(path)
    studio.settle()
    assert (loss(studio), studio.session.scene.comparisons.ghosts[0].label) == (
        before[0],
        "Learning rate 0.03 after 100",
    )
    assert others(studio, "loss")[0][1].track.values[-1, 0] == studio.old_loss

    (broken := studio.folder / "half.nnviz").write_bytes(path.read_bytes()[:5000])
    studio.window.documents.open(broken)
    studio.settle()
    assert "half.nnviz: is cut short" in studio.banner.words.text()
    assert (loss(studio), studio.session.path, len(others(studio, "loss"))) == (before[0], path, 1)


CRASH = """
import os, sys, pathlib
from nnviz.app.launch import application
from nnviz.app.window import QSize, Preferences, Window
from nnviz.messages.commands import Seek
app = application()
window = Window(Preferences(pathlib.Path(sys.argv[1])), QSize(1280, 720))
window.session.intend(Seek(123))
window.session.frame_ready.connect(lambda frame: frame.step == 123 and window.recovery.write())
window.recovery._on_written = lambda *_: os._exit(9)
app.exec()
"""


def test_unsaved_work_is_offered_back_after_a_crash(studio):
    assert subprocess.run([sys.executable, "-c", CRASH, studio.folder / "preferences.ini"], timeout=60).returncode == 9
    window = Window(studio.preferences, QSize(1280, 720))
    try:
        window.show()
        studio.wait(lambda: window.session.frame)
        assert "did not close properly" in window.studio.banner.words.text()
        window.studio.banner.buttons[0].click()
        studio.wait(lambda: window.session.frame.step == 123)
        assert window.session.path is None
    finally:
        window.close()
        window.deleteLater()


def test_closing_keeps_unsaved_work(studio):
    studio.seek(40)
    assert studio.window.recovery.kept() == []
    studio.window.close()
    assert len(studio.window.recovery.kept()) == 1


def test_a_saved_race_comes_back_and_goes_on(studio):
    studio.panel.rows["model.activation"].sweep(studio.frame)
    studio.settle()
    studio.seek(150)
    before = [line.cells for line in studio.view("results").table.lines]
    studio.seek(90)
    studio.window.documents.save_as(path := studio.folder / "race.nnviz", RUN_SUFFIX)
    studio.wait(lambda: studio.session.path == path)
    for seed in range(12):  # until nothing of the race is left in memory
        studio.open(f"seed = {seed + 1}")
    studio.window.documents.open(path)
    studio.settle()
    assert (studio.frame.step, studio.frame.furthest) == (90, 150)
    studio.seek(150)
    assert [line.cells for line in studio.view("results").table.lines] == before


def test_a_races_fields_have_the_font_of_their_view(studio, qtbot):
    studio.panel.rows["model.activation"].sweep(studio.frame)
    studio.settle()
    qtbot.addWidget(view := ResultsView(LIGHT.scaled(2)))  # as on a slide
    view.show_scene(studio.session.scene)
    view.show_frame(studio.frame)
    assert view.fields["model.activation"].font().pixelSize() == view.theme.font().pixelSize()
