import numpy as np
import pytest

from nnviz.spec.refusal import Refusal
from nnviz.training.batches import next_batch
from nnviz.training.history import Series
from nnviz.training.trainer import next_update
from tests.runs import biases, run_of, vector, weights

EVENTFUL = """
[model]
dropout = 0.1
[training]
momentum = 0.9
learning_rate = 0.01
batch_size = 7
[[changes]]
step = 100
training.batch_size = 32
[[changes]]
step = 256
edits = [{layer = 0, unit = 1, input = 0, value = 2.0}, {layer = 2, unit = 0, value = -1.0}]
[[changes]]
step = 300
training.method = "adam"
data.samples = 40
[[changes]]
step = 420
remove = {layer = 0, unit = 2}
"""


def test_any_step_is_recovered_bit_for_bit():
    run, seen = run_of(EVENTFUL), []
    for _ in range(700):
        seen.append(vector(run))
        run.advance(1)
    for step in (699, 0, 256, 255, 421, 420, 419, 100, 513, 300, 1):
        run.seek(step)
        assert np.array_equal(vector(run), seen[step])


def test_curves_do_not_depend_on_how_training_was_cut_up():
    whole, pieces = run_of(EVENTFUL, 700), run_of(EVENTFUL)
    for steps in (1, 130, 7, 300, 262):
        pieces.advance(steps)
        pieces.quick_scores()
        next_update(pieces.problem, pieces.trainer.state())
    assert np.array_equal(vector(whole), vector(pieces))
    for ours, theirs in zip(whole.history.scores.before(701), pieces.history.scores.before(701), strict=True):
        assert np.array_equal(ours, theirs)


def test_a_preview_is_the_step_that_follows():
    run = run_of(EVENTFUL, 35)
    for _ in range(3):  # through the short last batch, into the next epoch
        preview = next_update(run.problem, run.trainer.state())
        run.advance(1)
        assert np.array_equal(preview.after, vector(run))


def test_an_epoch_sees_every_row_once_and_the_next_reshuffles():
    run, batches = run_of("data.samples = 46"), []
    for _ in range(6):
        batches.append(next_batch(run.problem, run.trainer.state()).rows)
        run.advance(1)
    assert [len(rows) for rows in batches] == [10, 10, 3] * 2
    first, second = np.concatenate(batches[:3]), np.concatenate(batches[3:])
    assert sorted(first) == sorted(second) == list(range(23))
    assert list(first) != list(second)


def test_changing_one_setting_changes_one_thing():
    plain, other = run_of(""), run_of("model.dropout = 0.5\ndata.noise = 0.3\ntraining.learning_rate = 1.0")
    assert np.array_equal(vector(plain), vector(other))
    assert np.array_equal(*(next_batch(run.problem, run.trainer.state()).rows for run in (plain, other)))


def test_dropout_silences_its_share_and_differs_from_step_to_step():
    run = run_of('model.hidden = [100]\nmodel.dropout = 0.25\ntraining.batch_size = "all"')
    first = next_batch(run.problem, run.trainer.state()).noise[0].numpy()
    run.advance(1)
    assert set(np.unique(first)) == {0, 1 / 0.75}
    assert (first == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert not np.array_equal(first, next_batch(run.problem, run.trainer.state()).noise[0].numpy())


def test_a_weight_that_l1_has_brought_to_zero_comes_back():
    line = 'data = {source = "points", x = [1, 2, 3], y = [2, 4, 6]}\nmodel = {hidden = [], train_biases = false}\n'
    run = run_of(
        line + "objective.l1 = 30.0\ntraining.learning_rate = 0.001\n[[changes]]\nstep = 300\nobjective.l1 = 0.0"
    )
    run.seek(300)
    assert abs(weights(run, 0)[0, 0]) < 0.05
    run.seek(2000)
    assert weights(run, 0)[0, 0] == pytest.approx(2, abs=1e-4)


def test_changing_the_method_clears_its_memory_and_changing_the_rate_does_not():
    start = "training.momentum = 0.9\n[[changes]]\nstep = 9\n"
    assert run_of(start + "training.learning_rate = 0.1", 9).trainer.state().memory["velocity"].any()
    assert not run_of(start + 'training.method = "rmsprop"', 9).trainer.memory["velocity"].any()


def test_biases_that_are_frozen_mid_run_stop_despite_momentum():
    run = run_of("training.momentum = 0.9\n[[changes]]\nstep = 9\nmodel.train_biases = false", 9)
    frozen = biases(run, 0)
    run.advance(9)
    assert np.array_equal(biases(run, 0), frozen)


@pytest.mark.parametrize(
    ("change", "widths", "survives"),
    [
        ("model.hidden = [6, 2]", (2, 6, 2, 1), lambda old, new: (weights(old, 1), weights(new, 1)[:, :4])),
        ("remove = {layer = 0, unit = 1}", (2, 3, 2, 1), lambda o, n: (weights(o, 1)[:, [0, 2, 3]], weights(n, 1))),
        ("remove = {layer = 0, unit = 1}", (2, 3, 2, 1), lambda o, n: (biases(o, 0)[[0, 2, 3]], biases(n, 0))),
        ("remove = {layer = 0}", (2, 2, 1), lambda old, new: (weights(old, 2), weights(new, 1))),
        ("insert = {layer = 1, units = 3}", (2, 4, 3, 2, 1), lambda old, new: (weights(old, 2), weights(new, 3))),
        ('data.features = ["x2", "x1^2"]', (2, 4, 2, 1), lambda o, n: (weights(o, 0)[:, 1], weights(n, 0)[:, 0])),
        ("data.classes = 3", (2, 4, 2, 3), lambda old, new: (weights(old, 1), weights(new, 1))),
    ],
)
def test_a_new_shape_keeps_the_weights_that_survive(change, widths, survives):
    new = run_of(f"[[changes]]\nstep = 50\n{change}", 50)
    assert new.problem.shape.widths == widths
    assert np.array_equal(*survives(run_of("", 50), new))


@pytest.mark.parametrize(
    ("init", "deviation"),
    [("xavier", (2 / 500) ** 0.5), ("he", 0.1), ("normal", 1), ("uniform", 12**-0.5), ("zeros", 0)],
)
def test_each_initialisation_has_its_spread(init, deviation):
    run = run_of(f'model = {{hidden = [200, 300], init = "{init}"}}')
    assert weights(run, 1).std() == pytest.approx(deviation, rel=0.02)
    assert biases(run, 1).any() == (init == "normal")


def test_the_largest_network_trains():
    run = run_of(f'data = {{classes = 20, samples = 40}}\nmodel = {{hidden = {[512] * 10}, dtype = "float32"}}', 2)
    assert (run.step, run.problem.description.outputs) == (2, 20)


def test_a_billion_steps_need_few_records():
    series, step, records = Series(1, float, 64), 0, 0
    while step < 10**9:
        step, records = series.next_due(step), records + 1
        assert series.is_due(step)
    assert records < 2000


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("model = {hidden = [], weights = [[[1, 2, 3]]]}", r"model.weights\[0\].*needs 1 × 2.*not 1 × 3"),
        ("model.weights = [[[1, 2]]]", "has 3 layers of weights, not 1"),
        ("model = {hidden = [2], weights = [[[1, 2], [3]], [[1, 2]]]}", "rows of different lengths"),
        ("model = {hidden = [], biases = [[1, 2]]}", r"model.biases\[0\]"),
        ('data.features = ["x1", "x1^3"]', "data.features: 'x1\\^3'.*Did you mean 'x1\\^2'"),
        ('data.source = "wave"\nobjective.loss = "cross_entropy"', "needs probabilities"),
        ('data.source = "wave"\nmodel.output = "softmax"', "always 1"),
        ("[[changes]]\nstep = 900\nedits = [{layer = 0, unit = 4, value = 1}]", "step 900.*no layer 0, unit 4"),
        (
            f'model = {{hidden = [1, 1, 1], activation = "linear", weights = {[[[1e15, 0]]] + [[[1e15]]] * 3}}}',
            "infinite",
        ),
    ],
)
def test_what_does_not_fit_the_data_is_refused_before_the_first_step(toml, words):
    with pytest.raises(Refusal, match=words):
        run_of(toml)


def test_a_thinned_series_keeps_the_rows_of_the_coarser_schedule():
    series = Series(1, np.float64, 8, origin=5)
    for step in filter(series.is_due, range(5, 3000)):
        series.add(step, (step,))
    while series.per_doubling > 1:
        series = series.thinned()
        assert series.before(np.inf)[0].tolist() == list(filter(series.is_due, range(5, 3000)))
