"""Faults are planted in the real window, which must carry on."""

import re
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPointF, QTimer

import nnviz
from nnviz.analysis.catalogue import ANALYSES
from nnviz.app.panel.panel import Panel
from nnviz.data.bundled import read_ahead_of_need
from nnviz.messages.commands import Play, Restart, Step
from nnviz.messages.requests import MapRequest
from nnviz.stage.broken_view import BrokenView
from nnviz.views.boundary.picture import BoundaryPlot
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.intents import Set, Show
from nnviz.views.overrides import ANSWERS
from tests.export.exporting import SMALL, export, saved
from tests.lessons.lecturer import Lecturer

_CAMEL = re.compile(r"def ([a-z]+[A-Z]\w*)")


def fail(self, *_, **options):
    raise ValueError("planted")


def failing_analysis(request, snapshot):
    yield fail(None)


def hear_of_it(studio):
    studio.qtbot.waitUntil(lambda: bool(studio.faults), timeout=30_000)
    assert ["planted" in fault for fault in studio.faults] == [True]
    studio.faults.clear()
    studio.settle()
    log = studio.preferences.log_file
    assert "ValueError: planted" in studio.session.message.text
    assert str(log) in studio.session.message.text
    assert log.read_text(encoding="utf-8").count("Traceback") == 1


def hover(studio):
    plot = studio.view("boundary").plot
    QTimer.singleShot(0, lambda: studio.mouse(plot.viewport(), QEvent.Type.MouseMove, QPointF(plot.rect().center())))


def zoom(studio):
    studio.session.intend(Show("boundary", studio.session.scene.boundary.but(zoom=(0, 1, 0, 1))))


def step(studio):
    studio.session.intend(Step())


def rebuild(studio):
    studio.window.appearance.toggle_theme()


def tick(studio):
    QTimer.singleShot(0, studio.view("boundary")._frame_the_data)


@pytest.mark.parametrize(
    ("kind", "method", "provoke"),
    [
        (BoundaryView, "show_frame", step),
        (BoundaryView, "show_scene", zoom),
        (BoundaryView, "__init__", rebuild),
        (BoundaryView, "_ask_for_map", tick),
        (BoundaryPlot, "draw", step),
        (BoundaryPlot, "_point_at", hover),
    ],
)
def test_a_view_at_fault_gives_way_to_a_placard_and_the_others_go_on(studio, monkeypatch, kind, method, provoke):
    with monkeypatch.context() as patch:
        patch.setattr(kind, method, fail)
        provoke(studio)
        hear_of_it(studio)
        studio.seek(9)
        assert isinstance(studio.view("boundary"), BrokenView)
        assert studio.view("boundary").isVisible()
        assert studio.view("loss").scores.result.step == 9
        assert studio.banner.isVisible()
    studio.click(studio.view("boundary").retry)
    studio.wait(lambda: isinstance(studio.view("boundary"), BoundaryView))
    studio.settle()
    assert studio.view("boundary").map.result.step == 9


def test_a_view_whose_analysis_fails_shows_no_old_picture_and_training_goes_on(studio, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(ANALYSES, MapRequest, failing_analysis)
        studio.session.intend(Play())
        studio.qtbot.waitUntil(lambda: isinstance(studio.view("boundary"), BrokenView) and studio.frame.step > 20)
        studio.session.toggle_playing()
        hear_of_it(studio)
    studio.click(studio.view("boundary").retry)
    studio.wait(lambda: isinstance(view := studio.view("boundary"), BoundaryView) and view.map.result)
    assert studio.view("boundary").map.result.step == studio.frame.step


def test_a_fault_in_training_pauses_it_and_loses_no_ghost(studio, monkeypatch):
    studio.seek(20)
    studio.session.keep_as_ghost()
    studio.do(Set({"training.learning_rate": 0.2}))
    before = studio.session.scene, set(studio.frame.statuses)
    with monkeypatch.context() as patch:
        patch.setattr("nnviz.training.run.Run.advance", fail)
        studio.session.toggle_playing()
        hear_of_it(studio)
    assert (studio.frame.playing, studio.frame.step) == (False, 20)
    studio.do(Step())
    assert (studio.session.scene, set(studio.frame.statuses), studio.frame.step) == (*before, 21)


def test_a_fault_on_every_frame_is_told_once_and_fades_its_part(studio, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Panel, "show_frame", fail)
        step(studio)
        hear_of_it(studio)
        studio.session.say(None)
        for number in range(2, 14):
            studio.seek(number)
        assert studio.session.message is None
        assert studio.view("boundary").map.result.step == 13
        assert studio.panel.graphicsEffect().opacity() < 0.5
    log = studio.preferences.log_file.read_text(encoding="utf-8")
    assert (log.count("ValueError: planted"), log.count("10 times so far")) == (2, 1)
    studio.seek(1)
    assert studio.panel.graphicsEffect() is None


def test_a_full_log_is_set_aside(studio, monkeypatch):
    log, full = studio.preferences.log_file, "Traceback\n" * 110_000
    log.write_text(full)
    with monkeypatch.context() as patch:
        patch.setattr(Panel, "show_frame", fail)
        step(studio)
        hear_of_it(studio)
    assert log.with_name("faults.log.1").read_text() == full


@pytest.mark.parametrize(
    ("broken", "command"),
    [
        ("nnviz.training.workspace.Workspace.restart", lambda studio: studio.session.intend(Restart())),
        ("nnviz.runtime.command_handler.open_run", lambda studio: studio.session.open_run(studio.folder / "a.nnviz")),
        ("nnviz.runtime.command_handler.save_run", lambda studio: studio.session.save_run(studio.folder / "a.nnviz")),
    ],
)
def test_a_fault_in_a_command_leaves_the_run_as_it_was(studio, monkeypatch, broken, command):
    studio.seek(20)
    monkeypatch.setattr(broken, fail)
    command(studio)
    hear_of_it(studio)
    monkeypatch.undo()  # or closing could keep no copy, and would ask
    studio.do(Step())
    assert studio.view("boundary").map.result.step == 21


def test_edits_are_heard_again_after_a_slide_that_met_a_fault(studio, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("nnviz.training.workspace.Workspace.revisit", fail)
        studio.session.take_up_slide(studio.session.scene, 5)
        hear_of_it(studio)
    studio.do(Set({"model.hidden": [3]}))
    assert studio.session.scene.experiment == studio.frame.experiment


def test_a_fault_in_any_slot_or_thread_of_nnviz_is_told(studio, monkeypatch):
    monkeypatch.setattr("nnviz.data.bundled.bundled_table", fail)
    threading.Thread(target=read_ahead_of_need, args=(["iris"],)).start()
    hear_of_it(studio)
    monkeypatch.setattr("nnviz.app.undo.UndoHistory.travel", lambda *_: 1 / 0)
    studio.window.menus.actions["undo"].triggered.emit()
    studio.qtbot.waitUntil(lambda: "ZeroDivisionError" in studio.banner.words.text())
    studio.faults.clear()


def test_an_error_in_an_answer_that_qt_waits_for_crashes_nothing(studio, monkeypatch):
    legend = studio.view("boundary").legend
    monkeypatch.setattr(legend, "_theme", None)
    legend.updateGeometry()
    studio.qtbot.waitUntil(lambda: isinstance(studio.view("boundary"), BrokenView))
    assert "sizeHint" in studio.faults[0]
    studio.faults.clear()


def test_every_method_that_qt_calls_is_guarded():
    source = "".join(path.read_text("utf-8") for path in Path(nnviz.__file__).parent.rglob("*.py"))
    names = {name for name in _CAMEL.findall(source) if not name.endswith("Event")}
    assert names - {"setText", "setCompositionMode"} <= set(ANSWERS)  # those two are not virtual


def test_the_hall_sees_the_placard_and_the_next_slide_tries_again(studio, monkeypatch):
    lecturer = Lecturer(studio)
    lecturer.open()
    lecturer.present()
    with monkeypatch.context() as patch:
        patch.setattr(BoundaryPlot, "draw", fail)
        step(studio)
        hear_of_it(studio)
        studio.wait(lambda: isinstance(lecturer.slide.stage.views["boundary"], BrokenView))
        assert lecturer.slide.banner.isVisible()
    lecturer.on()
    studio.wait(lambda: isinstance(view := lecturer.slide.stage.views["boundary"], BoundaryView) and view.map.result)
    assert lecturer.slide.stage.views["boundary"].map.result.step == 30


def test_a_fault_while_closing_does_not_keep_the_window_open(studio, monkeypatch):
    monkeypatch.setattr(studio.window.lessons, "keep_the_lesson", lambda: fail(None))
    hook = sys.excepthook
    assert studio.window.close()
    studio.qtbot.waitUntil(lambda: bool(studio.faults))
    assert sys.excepthook != hook
    assert not studio.session.engine.process.is_running
    studio.faults.clear()
    monkeypatch.undo()


def test_no_figure_is_written_without_one_of_its_views(styled_app, monkeypatch, tmp_path):
    monkeypatch.setattr(BoundaryView, "show_frame", fail)
    with pytest.raises(ValueError, match="planted"):
        export(saved(SMALL, 3), tmp_path / "figure.png")
    assert not list(tmp_path.iterdir())
