"""Every kind of model keeps the promises of model/interface.py."""

import numpy as np
import pytest
import torch

from nnviz.model.interface import Predictor
from tests.runs import run_of, vector

PREDICTORS = {
    "dense": "[model]\nhidden = [3, 2]",
    "dense, squared loss": '[model]\nhidden = [3]\n[objective]\nloss = "squared"',
    "radial": '[model]\nkind = "radial"\nbases = 3',
}
MODELS = PREDICTORS | {"surface": '[model]\nkind = "surface"'}


@pytest.mark.parametrize("toml", MODELS.values(), ids=MODELS)
def test_the_gradient_is_that_of_the_losses(toml):
    run = run_of(toml, 5)
    x, target = (rows.clone() for rows in run.problem.rows("train"))
    parameters = torch.tensor(vector(run), requires_grad=True)
    run.problem.model_on(parameters).losses(x, target).sum().backward()
    model = run.problem.model(vector(run))
    model.compute_gradient(x, target, (), 1)
    assert model.gradient.abs().max() > 1e-3
    np.testing.assert_allclose(model.gradient, parameters.grad, atol=1e-9)
    assert isinstance(model, Predictor) == run.problem.description.has("data")


@pytest.mark.parametrize("toml", PREDICTORS.values(), ids=PREDICTORS)
def test_a_tape_has_the_gradient_at_every_value(toml):
    run = run_of(toml, 5)
    model, (x, target) = run.problem.predictor(vector(run)), (rows.clone() for rows in run.problem.rows("train"))
    tape = model.record(x, target)
    trace = model.forward(x.clone().requires_grad_())
    expected = torch.autograd.grad(model.losses_of(trace, target).sum(), trace.values, allow_unused=True)
    for found, wanted in zip(tape.gradients, expected, strict=True):
        assert (found is None) == (wanted is None)
        if found is not None:
            np.testing.assert_allclose(found, wanted, atol=1e-9)


@pytest.mark.parametrize("method", ["sgd", "newton", "coordinate"])
def test_penalties_do_not_apply_to_a_surface(method):
    plain = f'{MODELS["surface"]}\n[training]\nmethod = "{method}"'
    assert vector(run_of(f"{plain}\n[objective]\nl1 = 0.5\nl2 = 0.5", 9)).tolist() == vector(run_of(plain, 9)).tolist()
