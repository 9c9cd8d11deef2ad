import numpy as np
import pytest

from nnviz.analysis.catalogue import answer
from nnviz.messages.requests import ParametersRequest, VisibleUnits
from nnviz.spec.files import parse
from nnviz.training.workspace import Workspace
from tests.runs import run_of, vector


@pytest.mark.parametrize(
    "toml",
    [
        'training.method = "adam"\nmodel.dropout = 0.2\n[[changes]]\nstep = 7\nmodel.hidden = [5]',
        'training = { method = "hmc", learning_rate = 1e-4 }',
        'data.source = "plane"\nmodel.hidden = []\ntraining.learning_rate = 1e9',
    ],
)
def test_steps_taken_on_another_thread_are_the_same_steps(monkeypatch, toml):
    direct, request = run_of(toml, 20), ParametersRequest(VisibleUnits(4))
    expected = answer(request, direct).layers[0]
    for module in ("training.run", "analysis.run_snapshot"):
        monkeypatch.setattr(f"nnviz.{module}.SLOW", 0)
    workspace = Workspace()
    workspace.open(parse(toml))
    workspace.seek(20)
    while workspace.is_behind:
        workspace.catch_up(100)
    assert (workspace.current.step, workspace.current.is_stuck) == (direct.step, direct.is_stuck)
    assert np.array_equal(vector(workspace.current), vector(direct))
    assert np.array_equal(answer(request, workspace.current).layers[0].changes, expected.changes)
