"""From a table to a data set."""

import numpy as np
import pytest

from nnviz.data.source import Source, with_table
from nnviz.spec.data import DataSpec
from nnviz.spec.refusal import Refusal
from tests.data.test_sets import dataset

TEXT = "id,size,colour,label,same\n" + "".join(
    f"{i},{'NA' if i == 3 else i * i},{('red', 'green', 'blue')[i % 3]},{'ab'[i % 2]},7\n" for i in range(1, 21)
)


def pasted(text=TEXT, **values):
    return dataset(source="pasted", text=text, **values)


def test_the_guesses_and_what_is_said_about_them():
    summary = pasted().summary
    assert (summary.targets, summary.classes) == (("label",), ("a", "b"))
    assert summary.features == ("size", "colour = blue", "colour = green", "colour = red", "same")
    assert summary.notes == (
        "1 of 20 rows are left out: values are missing (1 in 'size').",
        "'id' is left out: it numbers the rows.",
        "The same in every training row, so of no use: 'same'.",
    )


def test_a_gap_in_an_unused_column_drops_no_row():
    summary = pasted(features=["colour"]).summary
    assert summary.train_rows + summary.test_rows == 20


def test_scaling_is_fitted_on_the_training_rows_only_and_can_be_switched_off():
    made = pasted(features=["size", "same"])
    train, test = made.encode(made.train.x), made.encode(made.test.x)
    assert np.allclose([train.mean(axis=0), train.std(axis=0)], [[0, 0], [1, 0]])
    assert abs(np.vstack([train, test])[:, 0].mean()) > 0.01
    plain = pasted(features=["size"], standardize=False)
    assert np.array_equal(plain.encode(plain.train.x), plain.train.x)


def test_a_class_without_training_rows_is_named():
    assert "No training row is of class 'c'." in pasted("x,y\n1,a\n2,b\nNA,c\n4,a\n", test_fraction=0.0).names.notes


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"text": "x,y\n1,a\n2,a\n3,a\n"}, "only one class"),
        ({"text": " \n"}, "Pasted table: is empty"),
        ({"text": "x,y\n"}, "no rows"),
        ({"text": "x\n1\n2\n"}, "needs two columns"),
        ({"target": "lable"}, "Did you mean 'label'"),
        ({"target": "id"}, "cannot be used: it numbers the rows"),
        ({"features": ["label"]}, "is the target"),
        ({"task": "regression"}, "regression needs numbers"),
        ({"sheet": "One"}, "sheet does not apply"),
    ],
)
def test_what_cannot_be_learned_is_refused(values, reason):
    with pytest.raises(Refusal, match=reason):
        pasted(**values)


def test_a_table_is_read_once_and_again_only_if_it_is_to_be_read_in_another_way(tmp_path):
    (path := tmp_path / "t.csv").write_text(TEXT)
    data = with_table(DataSpec(source=str(path)))
    path.write_text("x,y\n1,2\n2,4\n")
    for changed, target in ((data.but(samples=3), "label"), (data.but(header=True), "y")):
        assert Source(changed).dataset(changed, 0).names.targets == (target,)
    assert with_table(data.but(loaded=None)) != data
