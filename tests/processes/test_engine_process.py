"""The window with a real engine process."""

import os
import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import Qt

import nnviz
from nnviz.export.options import ExportOptions
from nnviz.export.process import ExportProcess
from nnviz.messages.commands import Play
from nnviz.processes import child
from nnviz.spec.files import parse
from nnviz.spec.refusal import Refusal
from nnviz.views.intents import Set

pytestmark = pytest.mark.engine_process
SLOW = 'data.source = "mnist"\nmodel.hidden = [30]\ntraining = { method = "hmc", learning_rate = 1e-7 }'


def kill_the_engine(studio):
    process = studio.session.engine.process
    psutil.Process(process.pid).kill()
    studio.wait(lambda: studio.session.engine.process is not process)


def test_a_killed_engine_is_replaced_and_the_run_comes_back(studio):
    studio.seek(40)
    studio.session.keep_as_ghost()
    studio.do(Set({"training.learning_rate": 0.2}))
    studio.seek(300)
    studio.window.recovery.write_and_wait()
    studio.seek(350)
    before = studio.view("loss").scores.result
    kill_the_engine(studio)
    studio.settle()
    assert "engine stopped" in studio.banner.words.text()
    assert studio.view("loss").scores.result is not before
    assert (studio.view("loss").scores.result, len(studio.frame.statuses)) == (before, 2)

    psutil.Process(studio.session.engine.process.pid).suspend()
    studio.session.save_run(studio.folder / "a.nnviz")
    kill_the_engine(studio)
    assert "a.nnviz was not saved" in studio.banner.words.text()
    studio.settle()
    studio.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (studio.frame.step, studio.frame.settings.training.learning_rate) == (40, 0.03)


@pytest.fixture
def children_die_while_writing(monkeypatch):
    monkeypatch.setattr(child, "_PROGRAM", "import os; os.fsync = lambda _: os._exit(9)" + child._PROGRAM)


def test_an_engine_that_dies_while_saving_leaves_the_old_file_and_no_draft(children_die_while_writing, studio):
    (folder := studio.folder / "saved").mkdir()
    (folder / "a.nnviz").write_text("old")
    studio.session.save_run(folder / "a.nnviz")
    studio.wait(lambda: "a.nnviz was not saved" in studio.banner.words.text())
    assert {file.name: file.read_text(errors="replace") for file in folder.iterdir()} == {"a.nnviz": "old"}


def test_an_export_that_dies_while_writing_leaves_no_draft(children_die_while_writing, tmp_path):
    nnviz.build(parse('data.source = "xor"')).save(tmp_path / "a.nnviz")
    with pytest.raises(Refusal, match="Nothing was written"):
        ExportProcess().export(tmp_path / "a.nnviz", ExportOptions(path=tmp_path / "a.png"))
    assert [file.name for file in tmp_path.iterdir()] == ["a.nnviz"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_quitting_keeps_the_work_of_an_engine_that_hangs(studio, monkeypatch):
    monkeypatch.setattr("nnviz.app.engine._STUCK_SECONDS", 4)
    studio.do(Set({"training.learning_rate": 0.2}))
    psutil.Process(studio.session.engine.process.pid).suspend()
    assert studio.window.close()
    (copy,) = studio.window.recovery.kept()
    assert nnviz.load(copy).experiment.training.learning_rate == 0.2


def test_inside_a_step_of_minutes_a_sign_shows_and_commands_are_obeyed(studio):
    sign = studio.window.studio.busy_sign
    studio.open(SLOW)
    assert not sign.isVisible()
    studio.session.intend(Play())
    studio.wait(lambda: sign.isVisible() and sign.words.text().startswith("Computing step 1"))
    studio.key(Qt.Key.Key_Space)
    assert (studio.frame.playing, studio.frame.step, sign.isVisible()) == (False, 0, False)
    studio.session.intend(Play())
    studio.wait(sign.isVisible)
    studio.session.open(parse('data.source = "blobs"'))
    studio.seek(20)
    assert (studio.frame.description.data.name, studio.frame.step) == ("Blobs", 20)


WINDOW = """
import sys, time
from PySide6.QtCore import QTimer
from nnviz.__main__ import main
from nnviz.app import window

def build(self, *given, build=window.Window.__init__):
    build(self, *given)
    tabs, titles = self.tabs, []

    def visit():
        if self.session.engine.is_idle and tabs.offered:
            if title := next((each for each in tabs.offered if each not in titles), None):
                titles.append(title), tabs.arrange(title)
            else:
                print(len(titles), "torch" in sys.modules, flush=True), time.sleep(100)
        QTimer.singleShot(100, visit)

    visit()

window.Window.__init__ = build
main()
"""


def test_the_window_loads_no_torch_and_leaves_no_process_when_killed(tmp_path):
    (tmp_path / "a.toml").write_text('data.source = "iris"')
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    command = [sys.executable, "-c", WINDOW, tmp_path / "a.toml"]
    with subprocess.Popen(command, env=os.environ | homes, stdout=subprocess.PIPE, text=True) as window:
        try:
            tabs, has_torch = window.stdout.readline().split()
            children = psutil.Process(window.pid).children(recursive=True)
        finally:
            window.kill()
    assert (int(tabs) >= 8, has_torch, len(children)) == (True, "False", 1)
    _, alive = psutil.wait_procs(children, timeout=10)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
