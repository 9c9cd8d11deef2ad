import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.assets import asset
from nnviz.model.surface import height
from nnviz.spec.formula import FUNCTIONS, evaluate, read_formula
from nnviz.spec.model import ModelSpec
from nnviz.spec.refusal import Refusal
from nnviz.spec.surfaces import SURFACES
from tests.runs import run_of, vector

MACKAY = asset("examples", "mackay.toml").read_text()


def lab(model, training="", step=0):
    return run_of(f'[model]\nkind = "surface"\n{model}\n[training]\n{training}', step)


def test_every_surface_and_function_is_implemented():
    assert set(ModelSpec.choices("surface")) == set(SURFACES)
    for name in FUNCTIONS:
        term = read_formula(f"-{name}(x) ^ y")
        assert evaluate(term, np.array([0.5, 2]), np) == pytest.approx(height(term, torch.tensor([0.5, 2])).item())
    for name in SURFACES:
        assert lab(f'surface = "{name}"', "learning_rate = 0.001", 5).step == 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^2 + 3y", 4 + 9),
        ("-x^2", -4),
        ("2^-x", 0.25),
        ("x^y^2", 512),
        ("x - y - 1", -2),
        ("x/y/2", 1 / 3),
        ("f(x, y) = 2xy", 12),
        ("X² − y**2", -5),
        ("sin(πx/4)^2 (y+1)", 4),
        ("1e-1x + e", 0.2 + math.e),
        ("ln(x)", math.log(2)),
    ],
)
def test_a_formula_is_read_as_it_would_be_on_a_board(text, expected):
    assert float(height(read_formula(text), torch.tensor([2.0, 3.0], dtype=torch.float64))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("__import__('os')", "not"),
        ("x.real", "not expected"),
        ("sinn(x)", "Did you mean 'sin'"),
        ("(x", "not closed"),
        ("0,5x", "decimals with a point"),
        ("1/2x", "add brackets"),
        ("3", "needs an x"),
        ("", "ends too soon"),
        ("(" * 100 + "x", "too deeply"),
        ("x+" * 200, "at most 300"),
    ],
)
def test_anything_else_is_refused(text, words):
    with pytest.raises(Refusal, match=words):
        read_formula(text)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*"xyx+-*/^()02", "1e300", "sqrt(x)", "log(y)", "exp(x)", "abs(y)"]), max_size=7),
    st.sampled_from(["sgd", "newton", "coordinate", "probe"]),
)
def test_any_formula_trains_stops_or_is_refused(tokens, method):
    try:
        run = lab(f'formula = "x^2 + {" ".join(tokens)}"', f'method = "{method}"\nlearning_rate = 0.3', 12)
    except Refusal:
        return
    assert run.step == 12 or run.divergence.cause
    assert np.isfinite([*vector(run), run.quick_scores().train_loss]).all()


@pytest.mark.parametrize(
    ("model", "minimum"),
    [('surface = "parabola"', [0]), ('surface = "tilted_bowl"', [0, 0]), ('formula = "(x-1)^2 + 5(x+y)^2"', [1, -1])],
)
def test_newton_reaches_a_quadratics_minimum_in_one_step(model, minimum):
    assert vector(lab(model, 'method = "newton"', 1)) == pytest.approx(minimum, abs=1e-12)


@pytest.mark.parametrize("surface", ["parabola", "bowl", "tilted_bowl"])
def test_descent_diverges_exactly_above_two_over_the_curvature(surface):
    model = f'surface = "{surface}"\ncurvature = 8.0\ncross_curvature = 2.0'
    below, exact, above = (lab(model, f"learning_rate = {rate}", 1500) for rate in (0.249, 0.25, 0.251))
    assert below.quick_scores().train_loss < 1e-6
    assert (below.divergence, exact.divergence) == (None, None)
    assert "above 2 / curvature = 0.25" in str(above.divergence)


def test_newton_is_damped_where_the_hessian_is_not_positive():
    run = lab('formula = "x^4/4 - x^2 + y^2"\nstart = [0.1, 1.0]', 'method = "newton"')
    values = []
    for _ in range(15):
        values.append(run.quick_scores().train_loss)
        run.advance(1)
    assert all(np.diff(values) <= 1e-12)
    assert vector(run) == pytest.approx([2**0.5, 0])  # undamped, it would go to the saddle at 0


def test_newton_solves_rosenbrock():
    assert vector(lab('surface = "rosenbrock"', 'method = "newton"', 30)) == pytest.approx([1, 1])


def test_coordinate_descent_needs_two_steps_on_a_separable_bowl_and_many_on_a_tilted_one():
    assert vector(lab('surface = "bowl"', 'method = "coordinate"', 1)) == pytest.approx([0, 2.5])
    assert vector(lab('surface = "bowl"', 'method = "coordinate"', 2)) == pytest.approx([0, 0])
    assert np.abs(vector(lab('surface = "tilted_bowl"', 'method = "coordinate"', 6))).max() > 0.1


def test_probe_search_walks_downhill_and_then_zigzags():
    run, places = lab('surface = "parabola"\nstart = [-2.2]', 'method = "probe"\nlearning_rate = 1.0'), []
    for _ in range(5):
        run.advance(1)
        places.append(vector(run)[0])
    assert places == pytest.approx([-1.2, -0.2, -1.2, -0.2, -1.2])


def test_the_start_decides_which_valley_of_the_hills_is_reached():
    ends = [
        lab(f'surface = "hills"\nstart = [{x}]', "learning_rate = 0.2", 100).quick_scores().train_loss
        for x in (-2.5, 0.5, 4.2)
    ]
    assert ends[:2] == pytest.approx([0, 0], abs=1e-9)
    assert ends[2] > 1


@pytest.mark.parametrize(
    ("alpha", "optimum"), [(0.01, [1.228362, 0.841657, -10.676273]), (1.0, [0.404585, -0.209598, -0.903048])]
)
def test_newton_finds_mackays_exact_optima(alpha, optimum):
    toml = MACKAY.replace("[objective]", f"[objective]\nl2 = {alpha}") + 'method = "newton"'
    assert vector(run_of(toml, 15)) == pytest.approx(optimum, abs=5e-7)


@pytest.mark.parametrize("method", ["probe", "coordinate", "newton"])
def test_each_search_trains_a_small_network_and_replays(method):
    run = run_of(
        f'data.source = "xor"\nmodel.hidden = [4]\ntraining = {{method = "{method}", learning_rate = 0.1}}', 200
    )
    assert run.quick_scores().train_accuracy > 0.85
    end = vector(run)
    run.seek(130)
    run.seek(200)
    assert np.array_equal(vector(run), end)


def test_newton_refuses_a_large_network():
    with pytest.raises(Refusal, match=r"at most 300 of them\. This network has 501"):
        run_of('model.hidden = [20, 20]\ntraining.method = "newton"')
