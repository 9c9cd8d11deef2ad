import numpy as np
import pytest

from nnviz.analysis.bayes.posterior import laplace
from nnviz.analysis.catalogue import answer
from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.assets import asset
from nnviz.messages.bayes import BeliefMapRequest, ProbeRequest, WeightSpaceRequest
from nnviz.messages.description import Rect
from nnviz.messages.unavailable import Unavailable
from nnviz.training.scoring import at_once
from tests.runs import run_of

LANGEVIN = asset("examples", "langevin.toml").read_text()
PROBES = ((4.5, 4.470169), (1, 9.578269))


def probed(run, belief):
    return answer(ProbeRequest(belief, None, PROBES), run).means[:, 0]


def test_the_optimum_and_laplaces_predictions_are_the_lectures():
    run = run_of(LANGEVIN)
    assert at_once(laplace(RunSnapshot(run, True))).optimum == pytest.approx([1.228362, 0.841657, -10.676273], abs=5e-7)
    assert probed(run, "optimum") == pytest.approx([0.2, 0.2], abs=5e-5)
    assert probed(run, "laplace") == pytest.approx([0.2518, 0.3989], abs=5e-5)


def test_quadrature_gives_the_lectures_exact_answers():
    run = run_of(LANGEVIN)
    nodes, shares = at_once(at_once(laplace(RunSnapshot(run, True))).quadrature())
    assert shares @ nodes == pytest.approx([1.88, 1.01, -14.98], abs=0.01)
    assert probed(run, "exact") == pytest.approx([0.184, 0.320], abs=1e-3)


def test_hmc_predicts_close_to_quadrature():
    run = run_of(LANGEVIN.replace('"langevin"', '"hmc"') + "burn_in = 10\nthin = 1", 800)
    assert probed(run, "samples") == pytest.approx(probed(run, "exact"), abs=0.03)


def test_a_maps_values_are_the_probes():
    run = run_of(LANGEVIN + "burn_in = 10\nthin = 10", 200)
    for belief in ("optimum", "samples", "laplace", "exact"):
        outputs = answer(BeliefMapRequest(belief, None, Rect(1, 4.5, 4.470169, 9.578269)), run).map.outputs
        assert [outputs[0, -1, 0], outputs[-1, 0, 0]] == pytest.approx(probed(run, belief), abs=1e-5)


def test_where_the_posterior_is_gaussian_its_contours_are_laplaces_ellipses():
    data = 'data = {source = "points", x = [[0, 1], [1, 1], [2, 0], [1, 3]], y = [0.5, 2, 1, 3.5]}\nmodel.hidden = []\n'
    run = run_of(data + 'training.method = "hmc"')
    space, fit = answer(WeightSpaceRequest(()), run), at_once(laplace(RunSnapshot(run, True)))
    for lines in (space.contours, space.ellipses):
        away = lines[:, :2] - space.optimum
        deviations = np.sqrt((away @ np.linalg.inv(fit.covariance[:2, :2]) * away).sum(axis=1))
        assert set(deviations.round()) == {1, 2, 3}
        assert deviations == pytest.approx(deviations.round(), abs=0.03)


@pytest.mark.parametrize("data", ['source = "moons"', 'source = "blobs", classes = 3', 'source = "wave"'])
def test_laplace_works_on_a_small_network_and_quadrature_says_why_not(data):
    run = run_of(
        f'data = {{{data}, samples = 30}}\nmodel.hidden = [2]\nobjective.l2 = 1.0\ntraining.method = "langevin"', 20
    )
    assert np.isfinite(probed(run, "laplace")).all()
    assert "up to 3 parameters" in answer(ProbeRequest("exact", None, PROBES), run).reason


def test_without_a_prior_there_is_no_posterior():
    assert isinstance(answer(ProbeRequest("laplace", None, PROBES), run_of("")), Unavailable)
