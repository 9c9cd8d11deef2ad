import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.analysis.catalogue import answer
from nnviz.messages.backprop import ContributionsRequest, DerivationRequest, InsideRequest, SampleTraceRequest
from nnviz.messages.backprop_formulas import decimal
from nnviz.messages.requests import VisibleUnits
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import DataPoint
from nnviz.training.batches import next_batch
from nnviz.training.run import Run
from tests.oracle import Oracle, experiments
from tests.runs import run_of, vector, weights


def autograd(run, x, target, masks=(), is_bare=False):
    """A bare gradient has no penalty, and a value for biases that are not trained."""
    oracle = Oracle(run)
    if is_bare:
        oracle.settings = oracle.settings.but(objective=oracle.settings.objective.but(l1=0.0, l2=0.0))
        for bias in oracle.biases:
            bias.requires_grad_()
    oracle.objective(x, target, masks).backward()
    return oracle.gradient()


def batch_of(run, rows=slice(None)):
    _, x, target, masks = next_batch(run.problem, run.trainer.state())
    return x[rows], target[rows], [mask[rows] for mask in masks]


def close(value):
    return pytest.approx(value, rel=1e-8, abs=1e-12)


def total(equation):
    return sum(product.value for product in equation.products)


@pytest.mark.parametrize("method", ["sgd", "adam", "rmsprop", "adagrad"])
@settings(max_examples=60)
@given(data=st.data(), steps=st.integers(0, 9))
def test_the_factors_give_autograds_gradient_and_trainings_change(method, data, steps):
    run = Run(data.draw(experiments(method)))
    run.advance(steps)
    index, sample = (data.draw(st.integers(0, n - 1)) for n in (run.problem.table.size, len(batch_of(run)[0])))
    found = answer(DerivationRequest(sample, run.problem.shape.address(index), check=True), run)
    for equation in (*found.chain, *found.update):
        if equation.products:
            assert total(equation) == close(equation.result.value), equation.title
    assert total(found.chain[0]) == close(autograd(run, *batch_of(run, [sample]), is_bare=True)[index])
    assert found.gradient == close(autograd(run, *batch_of(run))[index])
    for check in found.checks:
        assert check.products[0].value == close(check.result.value)

    before = vector(run)[index]
    run.advance(1)
    after = vector(run)[index]
    assert (found.before, found.after, found.update[-1].result.value) == (before, after, after)
    assert total(found.update[-2]) == close(after - before)


@pytest.mark.parametrize("method", ["probe", "coordinate", "newton"])
def test_a_method_without_a_formula_still_shows_its_real_change(method):
    run = run_of(f'[training]\nmethod = "{method}"')
    found = answer(DerivationRequest(0, Address.in_layer(0, 0, 0)), run)
    run.advance(1)
    assert found.update[-2].products == ()
    assert found.update[-2].result.value == vector(run)[0] - found.before != 0


@settings(max_examples=40)
@given(experiments())
def test_the_samples_arrows_add_up_to_the_batchs_gradient_at_its_true_angle(experiment):
    run = Run(experiment)
    found = answer(ContributionsRequest(0, Address.in_layer(0, 0, 0)), run)
    batch, full = (
        autograd(run, *rows, is_bare=True)[: run.problem.trained] for rows in (batch_of(run), run.problem.rows("train"))
    )
    assert getattr(found.shares, experiment.objective.reduction)() == close(batch[0])
    assert found.total == close(batch[0])
    length, (along, across) = np.linalg.norm(batch), found.arrows.sum(0)
    if length > 1e-9 and np.linalg.norm(full) > 1e-9:
        cosine = batch @ full / length / np.linalg.norm(full)
        assert np.cos(np.radians(found.batch_degrees)) == pytest.approx(cosine, abs=1e-7)
        assert (np.hypot(along, across), along) == pytest.approx((length, length * cosine), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_nudging_agrees_with_backprop(dtype):
    run = run_of(f'[model]\ndtype = "{dtype}"\ndropout = 0.05\n[objective]\nl2 = 0.1')
    checks = answer(DerivationRequest(2, Address.in_layer(0, 1, 1), check=True), run).checks
    assert len(checks) == 2
    for check in checks:
        assert check.result.value != 0
        assert check.products[1].value == pytest.approx(check.result.value, rel=1e-4)


def test_a_point_outside_the_batch_has_its_own_gradient_and_no_say():
    run, address = run_of(""), Address.in_layer(0, 1, 0)
    outside, member = (answer(DerivationRequest(sample, address), run) for sample in (DataPoint("test", 5), 0))
    expected = autograd(run, *(rows[5:6] for rows in run.problem.rows("test")))
    assert outside.chain[0].result.value == close(expected[run.problem.shape.index(address)])
    assert outside.after == member.after
    assert total(outside.update[0]) == close(member.gradient)


def test_a_point_of_the_batch_is_recognised():
    run = run_of("")
    row = int(next_batch(run.problem, run.trainer.state()).rows[3])
    assert answer(SampleTraceRequest(DataPoint("train", row), VisibleUnits(8)), run).sample.place == 3


def test_a_wide_layer_always_shows_the_selected_weight():
    run = run_of("[model]\nhidden = [40, 40]")
    journey = answer(SampleTraceRequest(0, VisibleUnits(5), Address.in_layer(1, 30, 20)), run)
    assert (journey.columns[1][-1], journey.columns[2][-1]) == (20, 30)
    assert journey.blocks[1].values[-1, -1] == weights(run, 1)[30, 20]


def test_a_softmax_is_its_exponentials_over_their_sum():
    inside = answer(InsideRequest(0, Neuron(2, 1)), run_of('[data]\nsource = "iris"'))
    logits, exponentials, probabilities = inside.softmax
    assert exponentials == close(np.exp(logits))
    assert probabilities == close(exponentials / exponentials.sum())
    assert inside.slope == close(probabilities[1] * (1 - probabilities[1]))
    assert total(inside.equations[0]) == close(logits[1])


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(0.5, 2, "0.50"), (-0.0, 3, "0.000"), (-0.000438568, 4, "−4.4e−4"), (2.5e9, 4, "2.5e9"), (np.inf, 4, "–")],
)
def test_a_small_number_never_passes_for_zero(value, decimals, text):
    assert decimal(value, decimals) == text


def test_what_a_sample_sends_along_the_edges_agrees_with_autograd_and_adds_up():
    run = run_of("[model]\nhidden = [4, 3]", 5)
    trace, shape = answer(SampleTraceRequest(0, VisibleUnits(8)), run), run.problem.shape
    expected = autograd(run, *batch_of(run, slice(1)), is_bare=True)
    for layer, (edges, here) in enumerate(zip(trace.edges, trace.sample.layers, strict=True)):
        assert edges.gradients[:, 0] == pytest.approx(shape.biases(expected, layer), abs=1e-6)
        assert edges.gradients[:, 1:] == pytest.approx(shape.weights(expected, layer), abs=1e-6)
        assert edges.forward.sum(axis=1) == pytest.approx(here.sums, abs=1e-6)
        assert edges.backward.sum(axis=0) == pytest.approx(here.input_gradients, abs=1e-6)
