"""A user's module in the window: it trains, rewinds, races, and every tab that is offered works."""

import numpy as np
import pytest
import torch

import nnviz
from nnviz.spec.address import Address
from nnviz.spec.scene import Selection
from nnviz.views.intents import Set, Show, StartRace
from tests.processes.test_engine_process import kill_the_engine
from tests.training.modules import Normalised

X = np.random.default_rng(0).normal(size=(80, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(int)


@pytest.fixture
def run(studio):
    torch.manual_seed(0)
    run = nnviz.build(Normalised(0.1), X, Y, training={"method": "adam"})
    studio.session.open(run.experiment)
    studio.seek(300)
    return run


def test_it_shows_its_boundary_weights_and_loss_at_any_step(studio, run):
    assert [view.name for view in studio.window.studio.stage.shown] == ["boundary", "weights", "loss"]
    for step in (300, 120):
        studio.seek(step)
        trails, shown = studio.view("weights").trails.result, studio.view("boundary").map.result
        parameters = run.seek(step).parameters
        assert trails.track.values[-1].tolist() == [parameters[name][index] for name, index in trails.addresses]
        assert shown.outputs[0, 0] == pytest.approx(run.predict([[shown.rect.left, shown.rect.bottom]])[0], abs=1e-5)
        studio.window.grab()


def test_it_races(studio, run):
    studio.do(StartRace({"training.method": "adam"}, ({"training.method": "sgd"}, {"seed": 5})))
    studio.seek(50)
    results = studio.view("results")
    losses = [results.scores.result.train_loss, *(scores.train_loss for _, scores in results.others.results())]
    assert losses[0] == run.seek(50).scores.train_loss
    assert len(set(losses)) == 3


def test_every_tab_that_is_offered_paints(studio, run):
    studio.do(Show("selection", Selection(parameter=Address("body.1.weight", (2,)))))
    for title in ("Mistakes", "Landscape", "Race", "Module"):
        studio.tab(title)
        studio.window.grab()
    assert studio.view("weights").trails.result.addresses[0] == Address("body.1.weight", (2,))
    studio.do(Set({"model.kind": "mlp"}))  # the selection outlasts the module
    for title in ("Training", "Backprop"):
        studio.tab(title)
        studio.window.grab()


@pytest.mark.engine_process
def test_it_comes_back_after_the_engine_is_killed(studio, run):
    before = studio.view("weights").trails.result
    kill_the_engine(studio)
    studio.wait(lambda: studio.view("weights").trails.result is not before and studio.frame.step == 300)
    studio.settle()
    assert np.array_equal(studio.view("weights").trails.result.track.values[-1], before.track.values[-1])
