"""Generators, splitting, features and the bundled sets."""

import numpy as np
import pytest

from nnviz.data import splitting
from nnviz.data.generators import SHAPES, generate
from nnviz.data.source import Source
from nnviz.spec.data import DataSpec
from nnviz.spec.names import GENERATORS, WITH_A_DENSITY
from nnviz.spec.refusal import Refusal


def dataset(seed=0, **values):
    data = DataSpec.read(values)
    return Source(data).dataset(data, seed)


def test_every_name_has_a_generator():
    assert {*SHAPES, *WITH_A_DENSITY} == set(GENERATORS)


@pytest.mark.parametrize("source", GENERATORS)
def test_a_generator_gives_what_its_defaults_promise(source):
    promised, summary = GENERATORS[source], dataset(source=source).summary
    assert (summary.task, len(summary.inputs)) == (promised.task, promised.inputs)
    assert len(summary.classes) == promised.classes * (promised.task == "classification")
    assert (summary.train_rows, summary.test_rows) == (250, 250)


@pytest.mark.parametrize("source", GENERATORS)
def test_more_samples_keep_the_old_points_and_another_seed_does_not(source):
    few, many = (generate(DataSpec(source=source, samples=samples), 3)[0] for samples in (40, 90))
    assert np.array_equal(few, many[:40])
    assert not np.array_equal(few, generate(DataSpec(source=source, samples=40), 4)[0])


@pytest.mark.parametrize("source", [name for name, defaults in GENERATORS.items() if defaults.any_classes])
def test_every_class_has_points(source):
    assert set(dataset(source=source, classes=7).train.y) == set(range(7))


def test_noise_has_the_deviation_asked_for():
    clean, noisy = (generate(DataSpec(source="wave", samples=4000, noise=noise), 0) for noise in (0.0, 0.5))
    assert np.allclose(clean[1], np.sin(clean[0][:, 0]))
    assert np.std(noisy[1] - clean[1]) == pytest.approx(0.5, rel=0.05)


def test_a_split_takes_from_each_class_in_proportion_and_leaves_a_lone_row_to_train():
    labels = np.repeat([0, 1, 2], [80, 19, 1])
    assert np.bincount(labels[splitting.test_rows(100, labels, 0.2, 0)], minlength=3).tolist() == [16, 4, 0]
    assert splitting.test_rows(2, None, 0.99, 0).sum() == 1


def test_a_subset_is_not_the_first_rows():
    assert set(dataset(source="iris", samples=30).train.y) == {0, 1, 2}
    with pytest.raises(Refusal, match="151 is more than the 150 rows"):
        dataset(source="iris", samples=151)


def test_derived_features_follow_their_formulas():
    made = dataset(source="points", x=[[2, 3], [1, 1]], y=[0, 1], features=["x1*x2", "x2^2", "sin(x1)", "x1"])
    assert np.allclose(made.encode(made.train.x)[0], [6, 9, np.sin(2), 2])
    with pytest.raises(Refusal, match="'x2' is not known"):
        dataset(source="wave", features=["x2"])


@pytest.mark.parametrize(
    ("y", "classes"), [([0, 1, 2], ("0", "1", "2")), ([2, 4, 6], ()), (["b", "a", "b"], ("a", "b"))]
)
def test_points_are_classes_if_they_are_words_or_count_from_zero(y, classes):
    assert dataset(source="points", x=[1, 2, 3], y=y).names.classes == classes


@pytest.mark.parametrize(
    ("source", "target", "rows", "features"),
    [("iris", "species", 150, 4), ("penguins", "species", 333, 9), ("california", "MedHouseVal", 20_640, 8)],
)
def test_bundled_tables(source, target, rows, features):
    summary = dataset(source=source).summary
    assert (summary.targets, summary.train_rows + summary.test_rows) == ((target,), rows)
    assert len(summary.features) == features


def test_mnist_is_complete_and_samples_takes_the_first_images():
    whole, first = dataset(source="mnist"), dataset(source="mnist", samples=5)
    assert (len(whole.train), len(whole.test), len(first.test)) == (60_000, 10_000, 10_000)
    assert first.train.y.tolist() == [5, 0, 4, 1, 9]
    pixels = first.encode(first.train.x)
    assert (pixels.min(), pixels.max()) == (0, 1)
