import numpy as np
import pytest

from nnviz.spec.changes import Change
from nnviz.spec.editing import with_change
from tests.runs import run_of, vector

LINE = 'data.source = "plane"\nmodel.hidden = []\n'
CAUSES = {
    LINE + "training.learning_rate = 1.0": "learning rate of 1 is too high",
    "training.learning_rate = 10.0\nobjective.l2 = 10.0": "learning rate × L2 penalty is 100",
    LINE + 'objective.reduction = "sum"\ntraining.batch_size = "all"': "summed over 250 samples",
    'data = {source = "california", standardize = false}\nmodel = {hidden = [], dtype = "float32"}\n'
    "training.learning_rate = 0.001": "not standardised, and 'Population' reaches 35,682",
    LINE + 'model.dtype = "float32"\ntraining = {method = "adam", learning_rate = 1e15}\n'
    "[[changes]]\nstep = 5\ntraining.method = 'sgd'": "too high",
}


@pytest.mark.parametrize(("toml", "cause"), CAUSES.items())
def test_a_blow_up_stops_on_the_same_finite_step_at_any_speed_and_names_its_cause(toml, cause):
    fast, slow = run_of(toml, 5000), run_of(toml)
    while not slow.is_stuck:
        slow.advance(1)
        slow.quick_scores()
    assert cause in str(fast.divergence)
    assert fast.step == slow.step == fast.divergence.step < 5000
    assert np.array_equal(vector(fast), vector(slow))
    assert np.isfinite([*vector(fast), *fast.quick_scores().values[:3]]).all()
    assert np.isfinite(fast.history.scores.before(10**6)[1][:, :3]).all()


def test_a_loss_that_explodes_is_caught_while_still_finite_and_traced_to_where_it_began():
    late = "[[changes]]\nstep = 500\ntraining.learning_rate = 0.2"
    run = run_of(LINE + late, 5000)
    assert 1e3 < run.quick_scores().train_loss < 1e20
    assert "the weights of the output grew first" in str(run.divergence)
    assert 500 <= run.divergence.calm_step < 510
    run.seek(run.divergence.calm_step)
    assert run.quick_scores().train_loss < 0.2


def test_a_loss_that_runs_off_below_zero_is_caught():
    run = run_of(LINE + 'objective.loss = "signed"', 100_000)
    assert "falling without bound" in str(run.divergence)
    assert "errors cancel" in str(run.divergence)
    assert run.step < 5000


def test_a_hand_edit_that_ruins_the_loss_is_no_divergence():
    run = run_of(LINE + "[[changes]]\nstep = 50\nedits = [{layer = 0, unit = 0, value = 1e6}]", 600)
    assert run.divergence is None


def test_a_run_stops_where_it_did_once_the_change_that_saved_it_is_taken_back():
    run = run_of(LINE + "training.learning_rate = 1.0")
    run.seek(100)
    saved = run.branch(
        with_change(run.experiment, Change.read({"step": run.step, "training": {"learning_rate": 0.01}}))
    )
    undone = saved.branch(run.experiment)
    undone.seek(100)
    assert undone.step == run.step < 100
