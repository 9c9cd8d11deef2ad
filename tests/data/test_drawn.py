"""Strokes, replayed on a data set."""

import numpy as np
import pytest

from nnviz.data.handwriting import digit_image
from nnviz.spec.refusal import Refusal
from tests.data.test_sets import dataset

TWO = {"source": "points", "x": [[0, 0], [4, 4]], "y": [0, 1]}


def test_strokes_apply_in_order_across_both_keys():
    made = dataset(**TWO, drawn="add 1 1 2 3 3; move 1.1 2.1 -1 -2", drawing="erase 0.5 0.5 4.2 4.2")
    assert made.train.x.tolist() == [[0, 0], [-1, -2], [3, 3]]
    assert made.train.y.tolist() == [0, 1, 1]


def test_a_spray_stays_within_its_brush_and_keeps_its_points_as_it_grows():
    short, long = (dataset(**TWO, drawn=f"spray 0 1 0.1 {places}").train.x[2:] for places in ("2 2", "2 2 2 2"))
    assert (len(short), len(long)) == (3, 6)
    assert np.array_equal(short, long[:3])
    assert (np.square((long - 2) / [1, 0.1]).sum(axis=1) <= 1).all()


def test_drawing_on_generated_data_moves_no_point_between_the_two_sides():
    plain, drawn = dataset(source="moons"), dataset(source="moons", drawn="add 2 0 0")
    assert np.array_equal(plain.test.x, drawn.test.x)
    assert np.array_equal(plain.train.x, drawn.train.x[:-1])
    assert drawn.names.classes == ("0", "1", "2")


def test_with_one_input_a_point_is_dragged_in_its_target_too():
    made = dataset(source="pasted", text="x,y\n1,2\n2,4\n3,6\n", test_fraction=0.0, drawn="move 3 6 3.5 20")
    assert np.hstack([made.train.x, made.train.y]).tolist() == [[1, 2], [2, 4], [3.5, 20]]


def test_strokes_drawn_on_other_columns_are_set_aside_with_a_note():
    plane = ["classification", "bill_length_mm", "body_mass_g", "species"]
    values = {"source": "penguins", "drawn": "add 0 40 4000", "drawn_on": plane}
    same, other = dataset(**values, features=plane[1:3]), dataset(**values, features=["bill_depth_mm", plane[2]])
    assert len(same.train) == len(other.train) + 1
    assert "set aside" in other.names.notes[-1]


@pytest.mark.parametrize(
    ("drawn", "reason"),
    [
        ("sprya 0 1 1 2 2", "Did you mean 'spray'"),
        ("add 0 1", "must read"),
        ("add 0 nan 1", "must read"),
        ("erase 0 1 2 2", "must read"),
        ("move 1 1", "must read"),
        ("add 0.5 1 1", "a class is a number from 0 to 19"),
        ("erase 9 9 2 2", "at least one training point"),
    ],
)
def test_a_bad_stroke_is_refused(drawn, reason):
    with pytest.raises(Refusal, match=reason):
        dataset(**TWO, drawn=drawn)


def test_handwriting_is_sized_and_centred_as_mnist_is():
    seven = np.array([(0, 0), (0.6, 0), (0.2, 1)])
    large, small = (digit_image((tuple(map(tuple, seven * size + at)),)) for size, at in ((0.9, 0), (0.1, 0.8)))
    assert np.abs(large.astype(int) - small).max() <= 1
    real = dataset(source="mnist").test.x[:500].reshape(-1, 28, 28).mean(axis=0)
    for axis in (0, 1):
        ours, theirs = (np.average(np.arange(28), weights=image.sum(axis=axis)) for image in (large, real))
        assert ours == pytest.approx(theirs, abs=0.1)
    assert (large.max(axis=1) > 127).sum() == 20
    assert digit_image((((0.5, 0.5),),)).max() == 255
