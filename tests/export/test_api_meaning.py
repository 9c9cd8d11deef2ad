"""Arrays, DataFrames and models mean in nnviz what they mean in torch, or are refused."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn
from torch.nn import functional

import nnviz

X = np.random.default_rng(0).normal(size=(60, 2))
Y, K = (X[:, 0] > 0).astype(int), np.arange(60) % 3
FRAME = pd.DataFrame(X, columns=["a", "b"])


def net(outputs=1, *after):
    return nn.Sequential(nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, outputs), *after)


def outputs(model, x):
    return model.double().eval()(torch.tensor(x)).detach()


@pytest.mark.parametrize(
    ("model", "y", "classes", "codes"),
    [
        (None, K + 1, "123", K),
        (None, 2 * Y - 1, ["-1", "1"], Y),
        (None, np.eye(3)[K], "012", K),
        (None, np.eye(4, dtype=bool)[K], "0123", K),
        (None, pd.Series(np.array(list("pqr"))[K], dtype="category"), "pqr", K),
        (None, pd.Series(10 * K + 10, dtype="category"), ["10", "20", "30"], K),
        (None, pd.get_dummies(np.array(list("pqr"))[K]), "pqr", K),
        (net(3), K + 1, "123", K),
        (net(4), K, "0123", K),
        (net(4), K + 1, "0123", K + 1),
        (net(3), np.eye(3)[K], "012", K),
        (net(), 2 * Y - 1, ["-1", "1"], Y),
    ],
)
def test_labels_are_classes(model, y, classes, codes):
    run = nnviz.build(*([model] if model else []), X, y)
    assert (run.task, run.classes) == ("classification", list(classes))
    assert np.array_equal(run.train_data[1], codes)


@pytest.mark.parametrize(
    ("y", "settings"),
    [
        (np.arange(60.0), {}),
        (X[:, 0].astype(object), {}),
        (np.eye(3)[K], {"data": {"task": "regression"}}),
        (np.eye(2)[Y], {"model": {"output": "linear"}}),
        (2 * Y - 1, {"objective": {"loss": "squared"}}),
    ],
)
def test_numbers_stay_numbers(y, settings):
    targets = np.reshape(y, (60, -1))
    for run in (nnviz.build(X, y, **settings), nnviz.build(net(targets.shape[1]), X, y, **settings)):
        assert (run.task, run.classes) == ("regression", [])
        assert np.array_equal(run.train_data[1], targets)


@pytest.mark.parametrize("y", [["p", "q", np.nan], pd.Series(["p", "q", None]), [0, 1, np.nan], [0, 1, None]])
def test_a_missing_label_is_refused(y):
    with pytest.raises(nnviz.Refusal, match="no value in row 2"):
        nnviz.build(X[:3], y)


def test_a_dataframes_columns_are_found_by_name(tmp_path):
    frame = pd.get_dummies(FRAME.assign(c=["u", "v"] * 30))
    nnviz.build(frame, Y).train(50).save(tmp_path / "a.nnviz")
    run = nnviz.load(tmp_path / "a.nnviz")
    expected = run.predict(frame.to_numpy(float))
    assert np.array_equal(run.predict(frame[frame.columns[::-1]].assign(more=1)), expected)
    assert np.allclose(run.predict(frame.iloc[3][::-1]), expected[3])
    for wrong in (renamed := frame.rename(columns={"b": "z"}), renamed.iloc[0]):
        with pytest.raises(nnviz.Refusal, match="no column 'b'"):
            run.predict(wrong)
    assert nnviz.build(frame, Y, data={"features": ["b"]}).experiment.data.x[0] == (X[0, 1],)
    assert nnviz.build(FRAME, Y, data={"features": ["x2", "x1^2"]}).features([[3, 4]]).tolist() == [[4, 9]]


def test_only_categories_that_exist_are_predicted_for():
    run = nnviz.build(data={"source": "penguins", "features": ["island", "body_mass_g"]})
    by_name = run.predict(pd.DataFrame({"body_mass_g": [4000], "island": ["Dream"]}))
    assert np.array_equal(by_name, run.predict([[1, 4000]]))
    for island in (3, -1, 0.5, "Atlantis"):
        for x in ([[island, 4000]], pd.DataFrame({"island": [island], "body_mass_g": [4000]})):
            with pytest.raises(nnviz.Refusal, match="no category of 'island'"):
                run.predict(x)


def test_predict_takes_the_shape_that_was_trained_on():
    pictures = torch.rand(60, 1, 4, 4)
    run = nnviz.build(pictures, Y)
    assert np.array_equal(run.predict(pictures), run.predict(pictures.flatten(1)))


class Own(nn.Module):
    def __init__(self, forward):
        super().__init__()
        self.out, self.hidden, self._forward = nn.Linear(2, 1), nn.Linear(2, 2), forward

    def forward(self, x):
        return self._forward(self, x)


@pytest.mark.parametrize(
    "model",
    [
        nn.Linear(2, 1),
        Own(lambda m, x: m.out(m.hidden(x).relu())),
        Own(lambda m, x: m.out(functional.dropout(torch.tanh(m.hidden(x.view(x.size(0), -1))), 0.1, m.training))),
        Own(lambda m, x: m.out(functional.gelu(m.hidden(x))).squeeze(1)),
    ],
)
def test_a_subclass_that_is_a_chain_is_trained_and_comes_back_as_itself(model):
    run = nnviz.build(model, X, Y).train(50)
    trained = run.to_torch()
    assert type(trained) is type(model)
    assert np.allclose(outputs(trained, X).sigmoid().flatten(), run.predict(X)[:, 0], atol=1e-5)
    assert not torch.equal(next(trained.parameters()).float(), next(model.parameters()))


def spoilt(how):
    how(model := net())
    return model


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (spoilt(lambda m: m[0].weight.register_hook(torch.zeros_like)), "0.weight has hooks"),
        (spoilt(lambda m: m.requires_grad_(False)), "no parameter to train"),
        (net(2), "2 outputs, but y has 3 classes"),
    ],
)
def test_a_model_that_nnviz_would_train_differently_is_refused(model, said):
    with pytest.raises(nnviz.Refusal, match=said):
        nnviz.build(model, X, K)


def test_to_torch_drops_an_output_function_that_the_run_no_longer_has():
    run = nnviz.build(net(1, nn.Sigmoid()), X, X[:, 0]).change(model={"output": "linear"}).train(20)
    assert np.allclose(outputs(run.to_torch(), X), run.predict(X), atol=1e-5)


def test_to_torch_and_exported_weights_give_the_target_in_its_own_units(tmp_path):
    run = nnviz.build(X, 200 + 60 * X, data={"standardize": True}).train(50)
    model = run.to_torch()
    assert np.allclose(outputs(model, run.features(X)), run.predict(X))
    run.export(tmp_path / "a.pt")
    assert all(map(torch.equal, torch.load(tmp_path / "a.pt").values(), model.state_dict().values(), strict=True))


@pytest.mark.parametrize(
    "mode", [lambda: torch.device("meta"), torch.inference_mode, torch.no_grad, lambda: torch.autocast("cpu")]
)
def test_the_callers_torch_modes_change_nothing(mode, tmp_path):
    def everything(mode):
        with mode():
            run = nnviz.build(model, X, Y, training={"method": "adam"}).train(20)
            run.export(tmp_path / "a.py")
            run.change(training={"method": "newton"}).train(1).save(tmp_path / "a.nnviz")
            results = nnviz.load(tmp_path / "a.nnviz").predict(X).tolist(), run.remarks, run.weights[0].tolist()
            trained = run.to_torch()
        trained(torch.ones(2)).sum().backward()
        return results, trained[0].weight.grad.tolist()

    model = net()
    assert everything(mode) == everything(nullcontext)


def test_a_constant_prediction_gets_a_remark_whose_remedy_helps():
    x, y = X / 20, 200 + 60 * X[:, 0]
    assert "same answer for every input" in nnviz.build(x, y).train(2000).remarks[0]
    assert nnviz.build(x, y, data={"standardize": True}).train(2000).remarks == []
    run = nnviz.build(data={"source": "circles"}, objective={"l1": 0.3}).train(1000)
    assert "Every weight is near 0" in run.change(objective={"l1": 0}).train(300).remarks[0]
