import numpy as np
import pytest

from nnviz.spec.changes import LiveChange
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.files import parse
from nnviz.spec.refusal import Refusal
from nnviz.training.workspace import Workspace
from tests.runs import run_of, vector

NOISY = "model.dropout = 0.2\ntraining.momentum = 0.9\ntraining.learning_rate = 0.01\n"


def workspace_of(toml):
    workspace = Workspace()
    workspace.open(parse(toml))
    return workspace


def go(workspace, step):
    workspace.seek(step)
    while workspace.is_behind:
        workspace.catch_up(97)


def test_an_unchanged_branch_retraces_its_parent():
    workspace = workspace_of(NOISY)
    go(workspace, 900)
    parent = vector(workspace.current)
    go(workspace, 333)
    assert workspace.change(LiveChange.setting({"training.learning_rate": 0.01})) == 900
    go(workspace, 900)
    assert np.array_equal(vector(workspace.current), parent)


def test_a_branch_drops_the_old_futures_changes_and_its_ghost_keeps_them():
    workspace = workspace_of(NOISY)
    go(workspace, 500)
    workspace.change(LiveChange.setting({"objective.l2": 0.1}))
    go(workspace, 700)
    old, end = workspace.current.experiment, vector(workspace.current)
    go(workspace, 200)
    workspace.change(LiveChange.setting({"training.momentum": 0.5}))
    workspace.set_comparisons(Comparisons().with_ghost("old", old, 700))
    go(workspace, 700)
    assert np.array_equal(vector(workspace.runs["ghost 0"]), end)
    assert np.array_equal(
        vector(workspace.current), vector(run_of(NOISY + "[[changes]]\nstep = 200\ntraining.momentum = 0.5", 700))
    )


def test_each_lane_is_the_run_that_it_would_be_alone_and_shares_later_changes():
    workspace = workspace_of(NOISY)
    workspace.set_comparisons(Comparisons(rivals=({"training.method": "adam"}, {"training.method": "rmsprop"})))
    go(workspace, 100)
    workspace.change(LiveChange.setting({"data.noise": 0.5, "training.method": "adagrad"}))
    go(workspace, 300)
    alone = run_of(NOISY + 'training.method = "adam"\n[[changes]]\nstep = 100\ndata.noise = 0.5', 300)
    assert [run.step for run in workspace.racing] == [300] * 3
    assert np.array_equal(vector(workspace.racing[1]), vector(alone))


def test_the_race_goes_on_when_the_first_lane_blows_up():
    workspace = workspace_of('data.source = "plane"\nmodel.hidden = []\ntraining.learning_rate = 3.0')
    workspace.set_comparisons(Comparisons(rivals=({"training.learning_rate": 0.01},)))
    go(workspace, 400)
    assert workspace.current.is_stuck
    assert workspace.leader.step == 400


def test_a_change_that_one_lane_cannot_take_changes_none():
    workspace = workspace_of("")
    workspace.set_comparisons(Comparisons(rivals=({"training.method": "newton"},)))
    with pytest.raises(Refusal, match=r"Lane 2 of the race.*Newton"):
        workspace.change(LiveChange.setting({"model.hidden": [50, 50]}))
    assert [run.problem.shape.widths for run in workspace.racing] == [(2, 4, 2, 1)] * 2


def test_a_history_keeps_within_its_budget_and_still_seeks_exactly():
    run = run_of(NOISY + "model.hidden = [40, 40]", 777)
    then = vector(run)
    run.history.limit(400_000)
    run.advance(6000)
    assert run.history.nbytes < 600_000  # and the curves, which are never thinned
    run.seek(777)
    assert np.array_equal(vector(run), then)


def test_loose_ghosts_make_room_and_pinned_ones_stay():
    comparisons = Comparisons().with_ghost("pinned", parse("seed = 99"), 1, pinned=True)
    for seed in range(6):
        comparisons = comparisons.with_ghost(str(seed), parse(f"seed = {seed}"), 1)
    assert [ghost.label for ghost in comparisons.ghosts] == ["pinned", "3", "4", "5"]
    assert len({ghost.name for ghost in comparisons.ghosts}) == 4
