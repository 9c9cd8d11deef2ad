"""Fits, coefficients and least squares."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from nnviz.analysis.catalogue import answer
from nnviz.assets import asset
from nnviz.messages.regression import FitRequest, LeastSquaresRequest, SlopesRequest
from nnviz.messages.requests import ScoresRequest
from nnviz.training.scoring import predict
from nnviz.views.intents import Set
from nnviz.views.regression.residuals import Residuals
from tests.runs import run_of
from tests.views.test_drawing import Hand

LINE, CALIFORNIA = (asset("examples", f"{name}.toml").read_text() for name in ("line", "california"))


@pytest.mark.parametrize("standardize", [False, True])
def test_y_equals_2x_shows_slope_2(studio, standardize):
    studio.open(LINE)
    studio.do(Set({"data.standardize": standardize}))
    studio.tab("Fit")
    studio.seek(1500)
    view = studio.view("coefficients")
    assert view.headline.text == "y = 2.000 x₁ + 0.0000"
    assert view.table.rows[0] == ["x₁", "2.000", "2.000", "2.000", "0.8165"]
    assert ("÷ SD" in view.table.headings) == standardize


def test_a_dragged_outlier_pulls_least_squares_and_has_a_residual(studio):
    studio.open(LINE, step=1000)
    studio.tab("Fit")
    hand = Hand(studio)
    hand.use("move", (3, 6), (3, 5), (3, 3))
    residuals = studio.view("boundary").findChild(Residuals)
    assert residuals.reference.result.slopes == pytest.approx([0.5], abs=0.01)
    assert residuals.fit.result.predicted - residuals.fit.result.actual == pytest.approx([0, 0, 3], abs=0.02)
    with_residuals = hand.plot.grab().toImage()
    studio.click(residuals.residuals)
    assert hand.plot.grab().toImage() != with_residuals


def test_linear_regression_on_california_reaches_the_published_least_squares():
    run = run_of(CALIFORNIA, 2000)
    best, fit = answer(LeastSquaresRequest(), run), answer(FitRequest(), run)
    assert (best.errors[1].mse, best.errors[1].r2) == pytest.approx((0.5558915987, 0.5757877060), abs=1e-9)
    assert np.array(fit.errors) == pytest.approx(np.array(best.errors), abs=1e-4)
    assert fit.errors[0].mse == pytest.approx(answer(ScoresRequest(), run).train_loss)
    slopes = answer(SlopesRequest(), run)
    assert [*slopes.slopes, slopes.intercept] == pytest.approx([*best.slopes, best.intercept], rel=0.01)


def test_least_squares_copes_with_categories_that_add_up_to_one():
    run = run_of('[data]\nsource = "penguins"\ntarget = "body_mass_g"\nstandardize = false')
    dataset = run.problem.dataset
    x = np.column_stack([dataset.encode(dataset.train.x), np.ones(len(dataset.train))])
    residuals = x @ np.linalg.lstsq(x, dataset.train.y)[0] - dataset.train.y
    errors = answer(LeastSquaresRequest(), run).errors[0]
    assert (errors.mse, errors.mae) == pytest.approx((np.square(residuals).mean(), np.abs(residuals).mean()))


@pytest.mark.parametrize("standardize", ["true", "false"])
def test_a_constant_input_has_no_deviation(standardize):
    rows = "x = [[7, -1, 0], [7, 1, 4]]\ny = [0.5, 2.5]"
    run = run_of(f'[data]\nsource = "points"\n{rows}\nstandardize = {standardize}')
    assert answer(SlopesRequest(), run).deviations.tolist() == [0, 1, 2]


def test_mean_slopes_of_a_deep_network_agree_with_nudging_its_inputs():
    run = run_of('[data]\nsource = "bumps"\nstandardize = true', 200)
    slopes, x = answer(SlopesRequest(), run), run.problem.dataset.train.x
    ends = [[predict(run.problem, run.trainer.model, x + s * d).mean() for s in (1e-5, -1e-5)] for d in np.eye(2)]
    assert slopes.intercept is None
    assert slopes.slopes == pytest.approx([(high - low) / 2e-5 for high, low in ends], rel=1e-5)


def test_california_is_a_map_with_north_up_and_errors_to_point_at(studio):
    studio.open(CALIFORNIA, step=100)
    studio.tab("Map")
    view = studio.view("map")
    plot = view.plots[1]
    plot.grab()
    for place, has_a_district in (((-122.3, 37.8), True), ((-118.2, 34.0), True), ((-116, 40), False)):
        mapping = plot.mapping()
        studio.hover(plot.viewport(), plot.in_widget(QPointF(mapping.across(place[0]), mapping.down(place[1]))))
        assert view.callout.isVisible() == has_a_district
    assert studio.view("agreement").errors.rows[3] == ("Least squares, test", "0.5559", "0.5332", "0.5758")
