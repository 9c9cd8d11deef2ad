import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
import torch
from torch import nn

import nnviz
from tests.export.exporting import pixels_in

X = np.random.default_rng(0).normal(size=(40, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(int)


def two_layers(*between, outputs=1, after=()):
    return nn.Sequential(nn.Linear(2, 3), *between, nn.Linear(3, outputs), *after)


def test_importing_nnviz_loads_nothing_heavy():
    check = "import nnviz, sys; print([m for m in ('torch', 'PySide6', 'numpy', 'pydantic') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "[]\n"


def test_a_run_trains_changes_rewinds_and_is_saved(tmp_path):
    run = nnviz.build(X, Y, model={"hidden": np.array([6])}, training={"method": "adam"}).train(50)
    early = run.weights
    run.change(training={"learning_rate": 0.01}).train(150)
    assert run.history["step"][-1] == run.step == 200
    assert run.scores.train_accuracy == ((run.predict(X)[:, 0] > 0.5) == Y).mean() > 0.8
    for name in ("run.nnviz", "run.toml"):
        run.save(tmp_path / name)
        assert nnviz.load(tmp_path / name).seek(200).scores.train_loss == run.scores.train_loss
    run.weights[0][:] = 0
    assert np.array_equal(run.seek(50).weights[0], early[0])
    run.save_figure(tmp_path / "f.png", "boundary", width=400, height=300, scale=2)
    assert pixels_in(tmp_path / "f.png").shape == (600, 800, 3)
    with pytest.raises(nnviz.Refusal, match="nothing to show"):
        run.save_figure(tmp_path / "f.png", "digit_network")


def test_a_tables_model_takes_the_features_of_raw_rows():
    run = nnviz.build(data={"source": "penguins"}).train(20)
    x = run.test_data[0]
    assert np.allclose(run.to_torch()(torch.tensor(run.features(x))).softmax(1).detach(), run.predict(x))


@pytest.mark.parametrize(
    ("model", "y", "finish"),
    [
        (two_layers(nn.ReLU()), Y, torch.sigmoid),
        (two_layers(nn.GELU(), nn.Dropout(0.2), after=[nn.Sigmoid()]), Y[:, None], lambda out: out),
        (two_layers(nn.Sequential(nn.Tanh()), outputs=2, after=[nn.LogSoftmax(1)]), Y.astype(str), torch.exp),
        (two_layers(outputs=2).double(), X * 3, lambda out: out),
        (nn.Sequential(nn.Flatten(), nn.Linear(2, 1, bias=False)), X[:, 0], lambda out: out),
    ],
)
def test_a_users_model_is_trained_on_a_copy_and_comes_back_in_its_own_form(model, y, finish):
    def outputs(each):
        return finish(deepcopy(each).double().eval()(torch.tensor(X))).detach()

    before, run = outputs(model), nnviz.build(model, torch.tensor(X), y)
    assert np.allclose(run.predict(X), before, atol=1e-6)
    trained = run.train(30).to_torch()
    assert str(trained) == str(model)
    assert np.allclose(run.predict(X), outputs(trained), atol=1e-5)
    assert not torch.allclose(outputs(trained), before)
    assert torch.equal(outputs(model), before)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (two_layers(outputs=21), "classes: must be at most 20"),
        (nn.Sequential(nn.Linear(7, 1)), "7 inputs"),
    ],
)
def test_what_is_not_supported_is_named(model, said):
    with pytest.raises(nnviz.Refusal, match=said):
        nnviz.show(model, X, Y, block=False)
