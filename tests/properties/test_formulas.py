import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nnviz.model.surface import height
from nnviz.spec.experiment import Experiment
from nnviz.spec.formula import FUNCTIONS, read_formula
from nnviz.training.run import Run
from tests.properties.spoiling import check_line, examples, or_refused, spoiled_text
from tests.runs import vector

ATOMS = st.sampled_from(["x", "y", "x", "y", "pi", "2.0", "0.0", ".5", "1e-300", "1e300"])
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from(["+", "-", "*", "/", "^"]), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "-", *FUNCTIONS]), inner)
    ),
    max_leaves=12,
)
PIECES = (*"()^-+*/xy., =²π٣İ\n\0", "**", "sin(", "x+", "x^", "1e999", "__import__", "f(x)=")


@examples(100)
@given(formula=FORMULAS)
def test_a_formula_means_what_it_does_in_python(formula):
    names = {**vars(math), "ln": math.log, "abs": math.fabs, "x": 0.7, "y": 1.3}
    try:
        expected = eval(formula.replace("^", "**"), names)
    except ArithmeticError, ValueError, TypeError:
        return
    # The sine of a huge number turns a difference in the last bit into any value.
    if (
        isinstance(expected, float)
        and "x" in formula.replace("exp", "")
        and len(formula) <= 300
        and "e300" not in formula
    ):
        found = height(read_formula(formula), torch.tensor([0.7, 1.3], dtype=torch.float64))
        assert float(found) == pytest.approx(expected, rel=1e-4, abs=1e-6, nan_ok=True)


@examples(50)
@given(
    formula=FORMULAS | FORMULAS.flatmap(lambda text: spoiled_text(text, PIECES)),
    method=st.sampled_from(["sgd", "adam", "newton", "coordinate", "probe", "langevin", "hmc"]),
)
def test_any_formula_trains_stops_or_is_refused(formula, method):
    run = None
    with or_refused():
        run = Run(Experiment.read({"model": {"kind": "surface", "formula": formula}, "training": {"method": method}}))
    if run:
        run.advance(4)
        assert all(map(math.isfinite, [run.quick_scores().train_loss, *vector(run)]))
        assert run.step == 4 or run.is_stuck
        check_line(str(run.divergence))
