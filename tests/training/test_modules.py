"""Any torch module trains as it does in a plain loop, and can be rewound and saved."""

import zipfile
from copy import deepcopy

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

import nnviz
from tests.training.modules import MODULES, Normalised, Residual

X = np.random.default_rng(0).normal(size=(60, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(int)
OPTIMISERS = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}


def made(make=Residual, *arguments):
    torch.manual_seed(0)
    return make(*arguments).double()


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[name], other[name]) for name in one)


@pytest.mark.parametrize("method", OPTIMISERS)
@pytest.mark.parametrize("name", MODULES)
def test_a_module_trains_as_in_a_plain_loop(name, method):
    model = made(MODULES[name])
    before, plain = deepcopy(model.state_dict()), deepcopy(model)
    run = nnviz.build(model, X, Y, training={"method": method, "batch_size": "all", "learning_rate": 0.02}).train(25)
    assert run.experiment.model.kind == "module"

    optimiser, x, y = OPTIMISERS[method](plain.parameters(), lr=0.02), torch.tensor(X), torch.tensor(Y).double()
    has_sigmoid = name == "sigmoid at the end"
    loss = functional.binary_cross_entropy if has_sigmoid else functional.binary_cross_entropy_with_logits
    for _ in range(25):
        optimiser.zero_grad()
        loss(plain(x).flatten(), y).backward()
        optimiser.step()
    # The bias before a batch norm has no gradient but rounding errors, which Adam magnifies.
    tolerance = 1e-6 if (name, method) == ("batch norm", "adam") else 1e-9
    trained = run.to_torch()
    torch.testing.assert_close(trained.state_dict(), plain.state_dict(), rtol=0, atol=tolerance)
    assert list(run.parameters) == [name for name, _ in plain.named_parameters()]
    assert run.scores.train_loss == pytest.approx(loss(plain.eval()(x).flatten(), y).item(), abs=tolerance)
    assert type(trained) is type(model)
    assert same(model.state_dict(), before)


def test_three_classes_and_a_regression():
    x, classes, numbers = torch.tensor(X), np.arange(60) % 3, np.column_stack([X, X.prod(axis=1)])
    for y, loss in ((classes, functional.cross_entropy), (numbers, lambda a, b: 3 * functional.mse_loss(a, b))):
        run = nnviz.build(made(Residual, 3), X, y).train(200)
        assert run.scores.train_loss == pytest.approx(loss(run.to_torch()(x), torch.tensor(y)).item())
        assert run.scores.train_loss < run.history["train_loss"][0]


def test_rewinding_brings_back_the_buffers_and_the_dropout():
    run = nnviz.build(made(Normalised, 0.3), X, Y, training={"method": "adam"})
    callers = torch.get_rng_state()
    then = run.train(150).to_torch().state_dict()
    assert not same(run.train(200).to_torch().state_dict(), then)
    assert same(run.seek(150).to_torch().state_dict(), then)
    assert then["body.1.num_batches_tracked"] == 150
    assert torch.equal(torch.get_rng_state(), callers)
    without = nnviz.build(made(Normalised), X, Y, training={"method": "adam"}).train(150)
    assert not same(without.to_torch().state_dict(), then)


def test_a_saved_run_holds_no_code_and_carries_on_with_the_class(tmp_path):
    run = nnviz.build(made(Normalised, 0.3), X, Y, training={"method": "adam"}).train(200)
    run.save(file := tmp_path / "a.nnviz")
    with zipfile.ZipFile(file) as archive:
        assert not any(b"tests.training" in archive.read(name) for name in archive.namelist())
    loaded = nnviz.load(file, model=Normalised(0.3).double())  # with other first weights
    for step in (200, 300, 70, 0):
        assert same(loaded.seek(step).to_torch().state_dict(), run.seek(step).to_torch().state_dict())
    assert same(nnviz.build(loaded.experiment).parameters, run.parameters)

    other = Normalised(0.3).double()
    other.body[2] = nn.Tanh()
    for model, said in ((None, "model=YourModel"), (made(), "not those of"), (other, "computes something else")):
        with pytest.raises(nnviz.Refusal, match=said):
            nnviz.load(file, model=model)
    with pytest.raises(nnviz.Refusal, match="not kept in files"):
        run.save(tmp_path / "a.toml")


def test_a_parameter_is_edited_by_its_name():
    run = nnviz.build(made(), X, Y).train(5).change(edits=[{"parameter": "block.weight[3, 1]", "value": 7.0}])
    assert run.parameters["block.weight"][3, 1] == 7
    with pytest.raises(nnviz.Refusal, match=r"no parameter block.weight\[8, 1\]"):
        run.change(edits=[{"parameter": "block.weight[8,1]", "value": 7.0}])


def test_a_tape_has_every_operation_and_its_gradient():
    run = nnviz.build(model := made(), X, Y)._run
    x, target = run.problem.rows("train")
    tape = run.trainer.model.record(x, target)
    assert [(node.layer, node.operation, node.inputs) for node in tape.nodes] == [
        ("first", "linear", (0,)),
        ("", "tanh", (1,)),
        ("block", "linear", (2,)),
        ("", "relu", (3,)),
        ("", "add", (2, 4)),
        ("last", "linear", (5,)),
    ]
    assert tape.nodes[2].parameters == ("block.weight", "block.bias")
    values = [torch.tensor(X, requires_grad=True)]
    for operation in (model.first, torch.tanh, model.block, torch.relu, lambda y: values[2] + y, model.last):
        values.append(operation(values[-1]))
    loss = functional.binary_cross_entropy_with_logits(values[-1], target.clone(), reduction="sum")
    torch.testing.assert_close(tape.values, values)
    torch.testing.assert_close(tape.gradients, list(torch.autograd.grad(loss, values)))


class Drifting(Residual):
    calls = 0

    def forward(self, x):
        self.calls += 1
        return super().forward(x) + self.calls


class Pair(Residual):
    def forward(self, x):
        return super().forward(x), x


@pytest.mark.parametrize(
    ("make", "settings", "said"),
    [
        (Residual, {"training": {"method": "newton"}}, "not by Newton"),
        (Residual, {"model": {"hidden": [3]}}, "model.hidden has no meaning"),
        (Residual, {"data": {"features": ["x1"]}}, "takes 2 inputs"),
        (Normalised, {"training": {"batch_size": 59}}, "a batch of one"),
        (Drifting, {}, "could not be rewound"),
        (lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(2, 1)), {}, "cannot be copied"),
        (Pair, {}, "must return one tensor"),
        (lambda: nn.Sequential(nn.Conv1d(5, 1, 1)), {}, "cannot be run on x"),
    ],
)
def test_what_cannot_be_trained_truly_is_refused(make, settings, said):
    with pytest.raises(nnviz.Refusal, match=said):
        nnviz.build(made(make), X, Y, **settings)
