"""A run has the same weights at a step, bit for bit, however it got there."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

import nnviz


def flat(run):
    return np.concatenate([array.ravel() for array in (*run.weights, *run.biases)])


@given(
    inputs=st.integers(1, 13),
    rows=st.integers(2, 90),
    outputs=st.integers(1, 5),
    has_classes=st.booleans(),
    hidden=st.lists(st.integers(1, 20), max_size=2),
    batch_size=st.integers(1, 33) | st.just("all"),
    dtype=st.sampled_from(["float32", "float64"]),
    method=st.sampled_from(["sgd", "adam", "rmsprop", "adagrad"]),
    dropout=st.sampled_from([0.0, 0.2]),
    stop=st.integers(1, 150),
)
@example(9, 90, 3, True, [8, 8], 25, "float64", "adam", 0.0, 38)
@example(5, 80, 2, True, [4, 2], 10, "float32", "sgd", 0.0, 7)
def test_rewinding_and_reopening_change_no_bit(
    tmp_path_factory, inputs, rows, outputs, has_classes, hidden, batch_size, dtype, method, dropout, stop
):
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, inputs))
    y = np.array(list("abcde"))[np.arange(rows) % max(2, outputs)] if has_classes else random.random((rows, outputs))
    model = {"hidden": hidden, "dtype": dtype, "dropout": dropout}
    settings = {"model": model, "training": {"method": method, "batch_size": batch_size, "learning_rate": 0.01}}
    straight, stopped = nnviz.build(x, y, **settings), nnviz.build(x, y, **settings).train(stop)
    expected = flat(straight.train(170))
    stopped.save(path := tmp_path_factory.getbasetemp() / "stopped.nnviz")
    assert np.array_equal(flat(nnviz.load(path).seek(170)), expected)
    assert np.array_equal(flat(straight.seek(stop)), flat(stopped))
    assert np.array_equal(flat(straight.seek(170)), expected)
    assert np.array_equal(flat(stopped.change(training={"learning_rate": 0.01}).seek(170)), expected)
