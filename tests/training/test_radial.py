import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.training.trainer import next_update
from tests.runs import biases, run_of, vector, weights

CLUSTERS = 'data = {source = "clusters", classes = 2, clusters = 3, samples = 120}\nmodel.kind = "radial"\n'


@settings(max_examples=60)
@given(
    st.sampled_from(["round", "square"]),
    st.sampled_from(['source = "moons"', 'source = "blobs", classes = 4', 'source = "bumps"', 'source = "iris"']),
    st.integers(1, 7),
    st.booleans(),
)
def test_radial_gradients_are_autograds(basis, data, count, train_radii):
    model = f'kind = "radial", basis = "{basis}", bases = {count}, train_radii = {str(train_radii).lower()}'
    run = run_of(
        f'data = {{{data}, samples = 30}}\nmodel = {{{model}}}\nobjective.l2 = 0.1\ntraining.batch_size = "all"', 20
    )
    centres, w, radii = (
        torch.tensor(part, requires_grad=True) for part in (weights(run, 0), weights(run, 1), biases(run, 0))
    )
    x, target = (torch.tensor(part.numpy()) for part in run.problem.rows("train"))
    distances = torch.linalg.vector_norm(x[:, None] - centres, 2 if basis == "round" else np.inf, dim=2)
    f = torch.exp(-(distances**2) / (2 * radii**2)) @ w.T
    loss = {
        "sigmoid": lambda: torch.nn.functional.binary_cross_entropy(torch.sigmoid(2 * f), target),
        "softmax": lambda: torch.nn.functional.cross_entropy(f, target),
        "linear": lambda: torch.nn.functional.mse_loss(f, target),
    }[run.problem.description.output]()
    (loss + 0.05 * (w**2).sum()).backward()
    expected = np.concatenate([centres.grad.ravel(), w.grad.ravel(), radii.grad * train_radii])
    np.testing.assert_allclose(next_update(run.problem, run.trainer.state()).gradient, expected, rtol=0, atol=1e-9)


def test_k_means_finds_the_clusters():
    run = run_of(CLUSTERS)
    distances = np.linalg.norm(run.problem.dataset.train.x[:, None] - weights(run, 0), axis=2)
    assert distances.min(axis=1).max() < 4


@pytest.mark.parametrize("method", ["sgd", "probe", "coordinate", "newton"])
def test_each_way_of_training_learns_and_known_radii_stay(method):
    known = "model.radius = [1.5, 2.0]\nmodel.train_radii = false\n"
    run = run_of(CLUSTERS + known + f'training = {{method = "{method}", learning_rate = 0.3}}', 90)
    assert run.quick_scores().train_accuracy > 0.9
    assert biases(run, 0).tolist() == [1.5, 2.0] * 3


def test_newton_moves_one_basis_at_a_time():
    run = run_of(CLUSTERS + 'training.method = "newton"', 8)
    before = vector(run)
    run.advance(1)
    assert set(np.flatnonzero(vector(run) != before)) == set(run.problem.blocks()[2])


def test_a_basis_is_removed_and_another_added_with_the_rest_kept():
    before = run_of(CLUSTERS, 40)
    removed = run_of(CLUSTERS + "[[changes]]\nstep = 40\nremove = {layer = 0, unit = 1}", 40)
    added = run_of(CLUSTERS + "[[changes]]\nstep = 40\nmodel.bases = 7", 40)
    assert np.array_equal(weights(removed, 1), np.delete(weights(before, 1), 1, axis=1))
    assert np.array_equal(biases(removed, 0), np.delete(biases(before, 0), 1))
    assert np.array_equal(weights(added, 0)[:6], weights(before, 0))
    assert added.quick_scores().train_loss == pytest.approx(before.quick_scores().train_loss)
