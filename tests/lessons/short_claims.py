"""What the short lessons say of their runs. `at[slide, action]` is the run once that is done; slides count from 1."""

import numpy as np
from pytest import approx  # noqa: PT013


def lanes(seen, name):
    return [seen(f"lane{lane + 1}.{name}") for lane in range(len(seen.frame.statuses))]


def path(seen, run="current"):
    return seen.result("RouteRequest", run).places


def last_over_first(seen):
    sizes = seen.result("GradientSizesRequest").values[-10:].mean(axis=0)
    return sizes[-1] / sizes[0]


def tour(at):
    assert at[1, 1]("test_accuracy") > 0.95
    slow, middle, fast = lanes(at[4, 1], "train_loss")
    assert middle < min(slow, fast) / 2


def mazur(at):
    assert at[1, 1]("train_loss") == approx(0.298371109, abs=1e-9)
    assert (at[3, 1]("derivation.before"), at[3, 1]("derivation.after")) == approx((0.4, 0.35891648), abs=1e-9)
    assert at[4, 1]("derivation.gradient") == approx(0.000438568, abs=1e-9)
    assert at[3, 1]("derivation.gradient") == approx(0.082167041, abs=1e-9)
    assert at[5, 1]("train_loss") == approx(0.2910277737, abs=1e-9)
    assert (at[6, 1]("predict(0.05, 0.1).0"), at[6, 1]("predict(0.05, 0.1).1")) == approx((0.01, 0.99), abs=0.03)


def xor(at):
    assert [at[slide, 1]("test_accuracy") for slide in (1, 2)] == approx([0.5, 0.5], abs=0.06)
    weights = np.abs(at[3, 1].result("ParametersRequest").layers[0].values[0, 1:])
    assert weights[2] > 5 * weights[:2].max()
    assert at[3, 1]("test_accuracy") > 0.98
    one, other = at[4, 1].result("ParametersRequest").layers[0].values[:, 1:]
    assert abs(one @ other) > 0.99 * np.linalg.norm(one) * np.linalg.norm(other)  # the lines are parallel
    assert at[4, 1]("train_accuracy") == 1
    assert at[5, 1].frame.experiment == at[4, 1].frame.experiment
    assert at[6, 1]("test_accuracy") > 0.95


def vanishing_gradients(at):
    assert at[1, 1]("test_accuracy") == approx(0.5, abs=0.02)
    assert last_over_first(at[2, 1]) > 1000
    assert not any(layer.values[:, 1:].any() for layer in at[3, 1].result("ParametersRequest").layers)
    large, scaled = (
        [layer.flat_shares.sum() for layer in at[4, beat].result("HealthRequest").layers] for beat in (0, 1)
    )
    assert np.mean(large[:-1]) > 0.4
    assert max(scaled[1:]) < 0.02
    assert 0.3 < last_over_first(at[5, 1]) < 3
    assert lanes(at[6, 1], "test_accuracy") == approx([0.5, 1, 1], abs=0.03)


def overfitting(at):
    assert (at[1, 1].frame.description.data.train_rows, at[1, 1]("train_accuracy")) == (50, 1)
    late, early = at[2, 1], at[3, 1]
    assert late("test_accuracy") < 0.85 < early("test_accuracy")
    assert early("test_loss") < min(late("test_loss") / 3, late.result("CurvesRequest").track.values[0, 1])
    none, some, much = lanes(at[4, 1], "test_loss")
    assert some < 0.8 * min(none, much)
    assert at[5, 1].frame.description.data.train_rows == 1000
    assert at[5, 1]("train_accuracy") - at[5, 1]("test_accuracy") < 0.03


def optimiser_race(at):
    along, across = path(at[1, 1]).T
    assert (across[1:] * across[:-1] < 0).all()
    assert along[-1] < -0.3
    plain, heavy = lanes(at[2, 1], "train_loss")
    assert heavy < plain / 100
    assert np.abs(path(at[3, 1])[-1]).max() < 0.3
    assert path(at[3, 1], "lane 1")[-1, 1] > 2
    plain, heavy, adam = lanes(at[4, 1], "train_loss")
    assert max(heavy, adam) < plain / 10
    plain, heavy, adam = lanes(at[5, 1], "test_accuracy")
    assert plain < heavy < adam
    assert adam > 0.95
