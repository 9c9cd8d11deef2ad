import numpy as np
import pytest

from nnviz.analysis.catalogue import answer
from nnviz.messages.landscape import RouteRequest, SliceRequest
from nnviz.spec.address import Address
from tests.runs import run_of, vector

SMALL = 'data = {source = "moons", samples = 60}\nobjective.l2 = 0.01\ntraining.momentum = 0.9\n'


def objective_at(run, parameters):
    shape = run.problem.shape
    layers = {
        key: [part(parameters, i).tolist() for i in range(shape.layers)]
        for key, part in (("weights", shape.weights), ("biases", shape.biases))
    }
    scores = run_of(SMALL + f"model = {{weights = {layers['weights']}, biases = {layers['biases']}}}").quick_scores()
    return scores.train_loss + scores.penalty


@pytest.mark.parametrize("pair", [None, (Address.in_layer(1, 0, 2), Address.in_layer(2, 0))])
def test_a_slice_is_the_real_objective_over_its_plane(pair):
    run = run_of(SMALL, 200)
    piece = answer(SliceRequest(pair), run)
    corner = piece.plane.origin + np.array([piece.rect.right, piece.rect.bottom]) @ piece.plane.basis
    assert piece.values[0, -1] == pytest.approx(objective_at(run, corner), rel=1e-4)
    assert piece.plane.basis @ piece.plane.basis.T == pytest.approx(np.eye(2), abs=1e-9)


def test_the_principal_plane_explains_what_an_svd_says_and_the_true_loss_is_shown_beside_the_slices():
    run, path = run_of(SMALL), []
    for _ in range(61):
        path.append(vector(run))
        run.advance(1)
    run.seek(60)
    plane = answer(SliceRequest(None), run).plane
    variances = np.linalg.svd(path - np.mean(path, axis=0), compute_uv=False) ** 2
    assert plane.explained == pytest.approx(variances[:2].sum() / variances.sum(), abs=1e-5)
    route = answer(RouteRequest(plane, probe=0), run)
    assert route.now.true_loss == pytest.approx(objective_at(run, path[-1]))
    assert route.now.slice_loss == pytest.approx(objective_at(run, plane.origin + route.places[-1] @ plane.basis))
    assert route.probed.true_loss == pytest.approx(objective_at(run, path[0]), rel=1e-5)


def test_the_gradient_and_momentum_arrows_add_up_to_the_step():
    run = run_of(SMALL, 30)
    route = answer(RouteRequest(answer(SliceRequest(None), run).plane), run)
    assert route.momentum.any()
    assert 0.03 * (route.downhill + route.momentum) == pytest.approx(route.next_place - route.places[-1])


@pytest.mark.parametrize("toml", ["", 'model.init = "zeros"', 'data.source = "wave"\nmodel.hidden = []'])
@pytest.mark.parametrize("step", [0, 1])
def test_there_is_a_plane_before_there_is_a_path(toml, step):
    piece = answer(SliceRequest(None), run_of(toml + "\ndata.samples = 20", step))
    assert np.isfinite(piece.values).all()
    assert len(piece.plane.basis) == 2
