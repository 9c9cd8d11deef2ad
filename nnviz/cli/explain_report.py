"""A derivation, as text or as JSON."""

from typing import Any

import click

from nnviz.analysis.catalogue import answer
from nnviz.cli.output import print_json
from nnviz.cli.train import train_until
from nnviz.data.table_summary import prediction_task, task_fields
from nnviz.messages.backprop import DerivationRequest
from nnviz.messages.backprop_formulas import Equation, Term, as_operand, trimmed
from nnviz.messages.frames import CURRENT
from nnviz.spec.refusal import Refusal, quoted
from nnviz.training.batches import next_batch
from nnviz.training.run import Run
from nnviz.training.run_file import SavedRun


def explain_and_report(saved: SavedRun, steps: int, request: DerivationRequest, decimals: int, as_json: bool) -> None:
    run = saved.runs[CURRENT]
    if not run.problem.description.has(*request.needs):
        raise Refusal(f"explain needs a network, not a model of kind {quoted(run.problem.description.kind)}.")
    if not run.experiment.changes:
        _check_address(run, request)  # fail before training rather than after
    train_until(run, steps, None)
    run.quick_scores()
    _check_address(run, request)
    size = len(next_batch(run.problem, run.trainer.state()).rows)
    if isinstance(request.sample, int) and request.sample >= size:
        raise Refusal(f"--sample: this batch has samples 0 to {size - 1}, not {request.sample}.")
    found, stopped = answer(request, run), str(run.divergence) if run.divergence else None
    equations = (*found.chain, *found.update, *found.checks)
    if as_json:
        is_reached = run.step == steps
        numbers = {key: getattr(found, key) if is_reached else None for key in ("before", "gradient", "after")}
        listed = [_as_json(equation) for equation in equations if is_reached]
        about = {"steps": run.step, **task_fields(run.problem.description), **found.address.place._asdict()}
        print_json({**about, **numbers, "equations": listed, "stopped": stopped})
        return
    lines = [stopped] if stopped else []
    lines.append(f"Network {run.problem.shape}, the update after step {run.step:,}.")
    lines.append(prediction_task(run.problem.description.data))
    lines.append(f"Sample {request.sample} of a batch of {size:,}. Options count from 0, and symbols from 1.")
    for equation in equations:
        lines += ["", equation.title, *_as_lines(equation, decimals)]
    click.echo("\n".join(lines).replace("−", "-"))


def _check_address(run: Run, request: DerivationRequest) -> None:
    shape, address = run.problem.shape, request.address
    if address is None or shape.has(address):
        return
    if address.layer >= shape.layers:
        raise Refusal(f"a {shape} network has layers 0 to {shape.layers - 1}, not {address.layer}.")
    inputs, units = shape.widths[address.layer : address.layer + 2]
    raise Refusal(
        f"layer {address.layer} of a {shape} network has units 0 to {units - 1} and inputs 0 to {inputs - 1}."
    )


def _as_lines(equation: Equation, decimals: int) -> list[str]:
    """Symbols above, numbers below."""
    above = below = " "
    for sign, term in equation.signed_terms():
        number = as_operand(sign, trimmed(term.value, decimals))
        width, joint = max(len(term.symbol.text), len(number)), f" {sign} " if sign else " "
        above += joint + term.symbol.text.center(width)
        below += joint + number.center(width)
    return [line.rstrip() for line in (f"{above} {equation.closing}", f"{below} {equation.closing}")]


def _as_json(equation: Equation) -> dict[str, Any]:
    def entry(term: Term) -> dict[str, Any]:
        return {"symbol": term.symbol.text, "value": float(term.value)}

    products = [{"sign": sign, "factors": list(map(entry, factors))} for factors, sign in equation.products]
    return {"title": equation.title, **entry(equation.result), "versus" if equation.is_comparison else "sum": products}
