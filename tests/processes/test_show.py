"""`nnviz.show` opens its window in another process, and leaves its caller as it was."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

import nnviz
from nnviz.api import window as api_window

X = np.random.default_rng(0).normal(size=(40, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(int)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def train_then_close(connection):
    """The window's process, with a user in it."""
    from nnviz.app import show_process, shown
    from nnviz.messages.commands import Seek

    def build(window, *given, build=shown.Window.__init__, **options):
        build(window, *given, **options)
        session = window.session
        session.frame_ready.connect(lambda frame: window.close() if frame.step == 25 else session.intend(Seek(25)))

    shown.Window.__init__ = build
    show_process.serve(connection)


def test_show_waits_for_the_window_and_gives_back_what_was_trained_in_it(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.path.parents[2]))
    monkeypatch.setattr(api_window, "WINDOW", "tests.processes.test_show:train_then_close")
    model = nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1))
    shown = nnviz.show(model, X, Y)
    assert not shown.is_open
    assert torch.equal(shown.model()[0].weight, nnviz.build(model, X, Y).train(25).to_torch()[0].weight)


CALLER = """
import gc, sys, torch, nnviz
torch.set_num_threads(3)
before = sys.excepthook, sys.getswitchinterval(), gc.get_freeze_count()
shown = nnviz.show(nnviz.build().train(3), block=False)
print(shown.is_open, shown.run().step, gc.isenabled(), torch.get_num_threads(), "PySide6" in sys.modules)
print(before == (sys.excepthook, sys.getswitchinterval(), gc.get_freeze_count()))
"""


def test_the_caller_is_left_alone_and_can_end_while_a_window_is_open(tmp_path):
    ended = subprocess.run([sys.executable, "-c", CALLER], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (0, "True 3 True 3 False\nTrue\n")
    assert "Error" not in ended.stderr
    assert [nnviz.load(path).step for path in tmp_path.rglob("*.nnviz")] == [3]


def test_show_returns_at_once_in_a_notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=SimpleNamespace))
    run = nnviz.build(X, Y).train(12)
    shown = nnviz.show(run)
    assert shown.is_open
    assert shown.run().scores.train_loss == run.scores.train_loss
    shown.close()
    assert (shown.is_open, shown.run().step) == (False, 12)
