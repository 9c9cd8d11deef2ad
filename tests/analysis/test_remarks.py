"""Extreme settings give a picture and an explanation: in the window, on the command line and in Python."""

import json
import tomllib

import pytest
from PySide6.QtCore import Qt

import nnviz as api
from nnviz.analysis.catalogue import answer, remarks_on
from nnviz.assets import asset
from nnviz.messages.remarks import RemarksRequest
from nnviz.spec.editing import restarted
from nnviz.stage.arrangements import ARRANGEMENTS
from nnviz.training.run import Run
from tests.runs import run_of

GRID = [[i % 5, i // 5] for i in range(20)]
SIDES = [int(x > 2) for x, _ in GRID]


def points(x, y):
    return f'data = {{source = "points", x = {x}, y = {y}}}\n'


ZEROS, ONE_SAMPLE = 'model.init = "zeros"', "data.samples = 1"
HUGE_WEIGHTS = 'model = {hidden = [2], activation = "relu", weights = [[[1e12, 1e12], [-1e12, 1]], [[1e12, 1]]]}'
CASES = {
    ZEROS: "Every weight is 0",
    'model = {init = "zeros", activation = "sigmoid"}': "4 units of layer 1 have identical weights",
    ONE_SAMPLE: "only one training sample",
    "training.batch_size = 1000": "more than the 250 training rows, so every batch is full",
    "training.learning_rate = 10\nobjective.l1 = 10": "rate of 10 with a penalty of 10 is too high",
    "training.learning_rate = 0": "learning rate is 0",
    "objective.l2 = 10": "L2 penalty of 10 outweighs the data",
    points([[x * 1e12, y] for x, y in GRID], SIDES): "input 'x1' reaches 4e+12 and is not standardised",
    points(GRID, [x * 1e12 for x, _ in GRID]): "target reaches 4e+12 and is not standardised",
    points([*GRID, [1e12, 0]], [*SIDES, 0]): "'x1' reaches 1e+12, while half of its values",
    HUGE_WEIGHTS: "It dominates the others",
    points(GRID, [0] * 20): "Every training row is of class '0'",
    points([[3, 4]] * 20, SIDES): "same inputs",
    points([[x, 4] for x, _ in GRID], SIDES): "'x2' is 4 in every row",
    'model = {hidden = [3], activation = "relu", biases = [[-99, -99, -99], [0]]}': "Every ReLU of layer 1 is dead",
    "model = {hidden = [2], biases = [[-99, 99], [0]]}": "Every unit of layer 1 is saturated",
    "data.test_fraction = 0": "No rows are kept for testing",
    "model.dropout = 0.999": "all of layer 2 for nearly all samples",
    'model.hidden = []\ntraining = {method = "langevin", learning_rate = 10}': "rejects nearly every proposal",
    'model = {kind = "surface", start = [1e12, 0]}': "far outside the picture",
}


@pytest.mark.parametrize(("toml", "words"), CASES.items(), ids=CASES.values())
def test_an_extreme_setting_is_explained_and_its_remedy_ends_it(toml, words):
    run = run_of(toml, 120)
    remark = answer(RemarksRequest(), run).all[0]
    assert words in remark.text
    if remark.remedy:
        cured = Run(restarted(run.experiment, run.problem.settings, run.step, remark.values))
        cured.advance(120)
        assert remark.topic not in [each.topic for each in answer(RemarksRequest(), cured).all]


@pytest.mark.parametrize("name", ["small", "mazur", "spiral", "line", "penguins", "bowl", "means", "mackay"])
def test_an_example_gets_no_remark(name):
    assert api.load(asset("examples") / f"{name}.toml").train(50).remarks == []


def test_a_drawing_gets_no_remark_as_it_grows():
    drawing = points([[0, 0], [4, 4]], [0, 1]).replace("}", ', drawn = "erase 1 1 4 4; add 0 1 1"}')
    assert remarks_on(run_of(drawing + "training.batch_size = 500")) == []


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (points(GRID, [x * 1e12 for x, _ in GRID]) + "model.hidden = []\ntraining.learning_rate = 1", "target is not"),
        (
            points(GRID, [0.5, 1] * 10) + "model = {hidden = [], weights = [[[1e12, 1]]]}\ntraining.learning_rate = 1",
            "a parameter of 1e+12",
        ),
    ],
    ids=["target", "weights"],
)
def test_a_blow_up_from_huge_values_names_them(toml, cause):
    assert cause in str(run_of(toml, 200).divergence)


def test_the_command_line_and_python_say_the_same(nnviz, tmp_path):
    (path := tmp_path / "a.toml").write_text(ZEROS)
    (remark,) = api.build(**tomllib.loads(ZEROS)).train(5).remarks
    assert remark.endswith("Restart from random weights.")
    assert json.loads(nnviz("train", path, "--steps", 5, "--json")[1])["remarks"] == [remark]
    assert "Every weight is 0" in nnviz("train", path, "--steps", 5)[1]


def test_the_banners_button_applies_the_remedy(studio):
    banner = studio.window.studio.remarks
    studio.open(ZEROS, 10)
    assert banner.isVisible()
    studio.click(banner.buttons[0])
    assert (studio.frame.step, studio.frame.settings.model.init, banner.isVisible()) == (0, "xavier", False)


def test_a_dismissed_remark_stays_away_while_it_holds(studio):
    banner = studio.window.studio.remarks
    studio.open(ZEROS, 1)
    studio.key(Qt.Key.Key_Escape)
    studio.seek(5)
    assert not banner.isVisible()
    studio.open("")
    studio.open(ZEROS)
    assert banner.isVisible()


@pytest.mark.parametrize(
    "toml",
    [
        ONE_SAMPLE,
        "data.samples = 20\n" + HUGE_WEIGHTS,
        "data.samples = 20\ntraining.learning_rate = 10\nobjective.l2 = 10",
    ],
    ids=["one sample", "huge weights", "blow-up"],
)
def test_every_tab_draws_and_explains(studio, toml):
    studio.open(toml, 20)
    for title in [each.title for each in ARRANGEMENTS if each.suits(studio.frame.description)]:
        studio.tab(title)
        for view in studio.window.studio.stage.shown:
            asked = [feed for feed in view.feeds if feed.request and studio.frame.description.has(*feed.request.needs)]
            assert not asked or any(feed.result is not None for feed in asked), view.name
        assert studio.banner.isVisible() != studio.window.studio.remarks.isVisible()
