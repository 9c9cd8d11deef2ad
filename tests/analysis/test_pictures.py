import numpy as np
import pytest

from nnviz.analysis.catalogue import answer
from nnviz.analysis.observer import Observer
from nnviz.messages import requests
from nnviz.messages.description import Rect
from nnviz.messages.frames import CURRENT
from nnviz.spec.address import Address, Neuron
from nnviz.spec.files import parse
from nnviz.training.scoring import predict
from nnviz.training.workspace import Workspace
from tests.runs import biases, run_of, vector, weights

DIAGONAL = "model = {hidden = [], weights = [[[1.0, -2.0]]], biases = [[0.5]]}"


def test_the_map_has_row_0_at_the_bottom_and_its_contour_where_the_sum_is_0():
    decision = answer(requests.MapRequest(None, Rect(-1, 3, -2, 2)), run_of(DIAGONAL))
    assert decision.outputs[0, -1, 0] == pytest.approx(1 / (1 + np.exp(-7.5)))
    assert decision.outputs[-1, 0, 0] == pytest.approx(1 / (1 + np.exp(4.5)))
    assert len(decision.lines) > 100
    assert decision.lines[:, 0] - 2 * decision.lines[:, 1] + 0.5 == pytest.approx(0, abs=1e-5)


def test_between_several_classes_the_contour_is_where_the_best_two_tie():
    run = run_of('data = {source = "blobs", classes = 5}', 500)
    lines = answer(requests.MapRequest(None), run).lines
    ranked = np.sort(predict(run.problem, run.trainer.model, lines[:, :2]), axis=1)
    assert len(lines) > 100
    assert np.median(ranked[:, -1] - ranked[:, -2]) < 1e-3


def test_other_inputs_are_held_at_their_training_means():
    run = run_of('data.source = "iris"', 200)
    decision = answer(requests.MapRequest(("petal_width_cm", "sepal_length_cm"), Rect(0, 2, 5, 7)), run)
    raw = run.problem.dataset.train.x.mean(axis=0)
    raw[[3, 0]] = 2, 5
    assert decision.outputs[0, -1] == pytest.approx(predict(run.problem, run.trainer.model, raw[None])[0], abs=1e-5)


def test_a_units_map_is_its_activation():
    run = run_of("", 100)
    rect = run.problem.description.data.extent((0, 1))
    maps = answer(requests.UnitMapsRequest(None, Neuron(0, 2), 16), run)
    assert maps.values[0, -1, 0] == pytest.approx(
        np.tanh(weights(run, 0)[2] @ [rect.left, rect.top] + biases(run, 0)[2])
    )


def test_the_gradients_drawn_are_those_of_the_next_step():
    run = run_of("model.hidden = [30]\nobjective.l2 = 0.1", 7)
    shown, before = answer(requests.ParametersRequest(requests.VisibleUnits(5, (0, 20))), run), weights(run, 0)
    run.advance(1)
    assert shown.columns[1] == range(20, 25)
    assert -0.03 * shown.layers[0].gradients[:, 1:] == pytest.approx((weights(run, 0) - before)[20:25])


def test_a_trail_is_the_weights_real_past():
    address, run = Address.in_layer(1, 1, 3), run_of("", 1000)
    track = answer(requests.TrailsRequest(5, (address,)), run).track
    for row in (0, 77, -5, -1):
        run.seek(int(track.steps[row]))
        assert track.values[row, 0] == pytest.approx(vector(run)[run.problem.shape.index(address)], rel=1e-6)


def test_large_data_is_scored_on_a_sample_while_training_and_whole_at_rest():
    workspace = Workspace()
    workspace.open(parse("data.samples = 30000"))
    observer, query = Observer(workspace), (CURRENT, requests.ScoresRequest())
    observer.watch(frozenset([query]))
    for is_resting, sampled in ((False, 2000), (True, None)):
        observer.work(0, is_resting)
        while observer.is_busy:
            observer.work(0, is_resting)
        assert observer.results[query].sampled == sampled


def test_a_slow_map_arrives_labelled_with_the_step_that_it_began_at():
    workspace = Workspace()
    workspace.open(parse("model.hidden = [512, 512]"))
    observer, query = Observer(workspace), (CURRENT, requests.MapRequest(None))
    observer.watch(frozenset([query]))
    while query not in observer.results:
        observer.work(0, False)
        workspace.current.advance(1)
    assert observer.results[query].step == 0
    assert workspace.current.step > 2
