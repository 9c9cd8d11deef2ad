"""PyTorch code that repeats a run. It is run before it is handed over, so that it is known to."""

import json
import re
from typing import Any

import torch

from nnviz.export.code.program import Program
from nnviz.export.options import Report
from nnviz.export.tables import final_scores
from nnviz.spec.refusal import Refusal
from nnviz.training.run import Run

_NEAR = 2e-7
_ROUNDING = {torch.float64: 1e-13, torch.float32: 1e-6}  # of a large loss, in adding it up


def script(run: Run, as_notebook: bool, report: Report) -> bytes:
    """With autograd, unless this run blows its different rounding up. Backprop is then written out."""
    loss = final_scores(run).train_loss
    for is_exact in (False, True):
        cells = Program(run, loss, is_exact).cells()
        reached = _rehearse(_joined(cells), run.step, report)
        rounding = _ROUNDING[run.problem.dtype if is_exact else torch.float64]
        if abs(reached - loss) <= max(_NEAR, rounding * abs(loss)):
            return (_notebook(cells) if as_notebook else _joined(cells)).encode()
    raise Refusal(
        f"a script cannot repeat this run: rounding grows in it, from a loss of {loss:.9g} to {reached:.9g}. "
        "Export fewer steps, or the weights."
    )


def _joined(cells: list[tuple[str, str]]) -> str:
    (_, about), *rest = cells
    return f'"""{about}\n"""\n\n' + "\n\n\n".join(f"# {title}\n{code}" for title, code in rest) + "\n"


def _notebook(cells: list[tuple[str, str]]) -> str:
    listed: list[dict[str, Any]] = []
    for number, (title, text) in enumerate(cells):
        words = f"## {title}" if number else f"# {title}\n\n{text}"
        listed.append({"cell_type": "markdown", "id": f"words-{number}", "metadata": {}, "source": words})
        if number:
            listed.append(
                {"cell_type": "code", "id": f"code-{number}", "metadata": {}, "source": text.splitlines(True)}
            )
            listed[-1] |= {"execution_count": None, "outputs": []}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": listed, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1) + "\n"


def _rehearse(source: str, steps: int, report: Report) -> float:
    """The code is nnviz's own: all that it takes from a user's file is numbers and quoted names."""
    printed: list[str] = []

    def listen(line: str) -> None:
        printed.append(line)
        if step := re.match(r"step +(\d+)", line):
            report("Trying the script", int(step[1]) / steps)

    dtype = torch.get_default_dtype()
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            exec(source, {"print": listen, "__name__": "script"})
    finally:
        torch.set_default_dtype(dtype)
    return float(printed[-1].partition("=")[2])
