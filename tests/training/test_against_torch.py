import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.training.batches import next_batch
from nnviz.training.run import Run
from nnviz.training.scoring import at_once, score
from nnviz.training.trainer import next_update
from tests.oracle import Oracle, experiments


@settings(max_examples=300)
@given(experiments())
def test_the_gradient_is_autograds(experiment):
    run = Run(experiment)
    oracle, state = Oracle(run), run.trainer.state()
    oracle.objective(*next_batch(run.problem, state)[1:]).backward()
    np.testing.assert_allclose(next_update(run.problem, state).gradient, oracle.gradient(), rtol=0, atol=1e-9)


@settings(max_examples=100)
@given(experiments())
def test_forward_batched_finds_every_value_of_the_forward_pass(experiment):
    run = Run(experiment)
    network, x = run.trainer.model, run.problem.rows("train").x
    for found, expected in zip(network.forward_batched(x).values, network.forward(x).values, strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("method", ["sgd", "adam", "rmsprop", "adagrad"])
@settings(max_examples=60)
@given(data=st.data())
def test_five_steps_are_torch_optims(method, data):
    run = Run(data.draw(experiments(method)))
    oracle, spec = Oracle(run), run.problem.settings.training
    optimiser = oracle.optimiser()
    for step in range(5):
        optimiser.param_groups[0]["lr"] = spec.learning_rate / (1 + spec.decay * step)
        optimiser.zero_grad()
        oracle.objective(*next_batch(run.problem, run.trainer.state())[1:]).backward()
        optimiser.step()
        run.advance(1)
    assert run.step == 5
    np.testing.assert_allclose(run.trainer.state().parameters, oracle.vector(), rtol=0, atol=1e-9)


@settings(max_examples=60)
@given(experiments())
def test_loss_and_penalty_add_up_to_the_objective_in_the_targets_units(experiment):
    run = Run(experiment)
    scores = at_once(score(run.problem, run.trainer.objective, 0))
    is_scaled = experiment.data.standardize and run.problem.description.output == "linear"
    power = 2 if "squared" in run.problem.description.loss else 1
    unit = run.problem.dataset.train.y.std() ** power if is_scaled else 1
    expected = Oracle(run).objective(*run.problem.rows("train")).item() * unit
    assert scores.train_loss + scores.penalty == pytest.approx(expected, rel=1e-9)
