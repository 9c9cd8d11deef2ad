"""`nnviz train`."""

import csv
import math
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress

from nnviz.analysis.catalogue import remarks_on
from nnviz.cli.output import print_json, print_rows
from nnviz.data.table_summary import prediction_task, task_fields
from nnviz.messages.arrays import Floats
from nnviz.messages.frames import CURRENT
from nnviz.messages.results import Scores
from nnviz.spec.names import label
from nnviz.spec.refusal import Refusal, quoted
from nnviz.training.run import Run
from nnviz.training.run_file import SavedRun, copies_of_runs, save_run
from nnviz.training.scoring import at_once, averaged, predict, score

_MOST_PRINTED_PARAMETERS = 40


def train_and_report(
    saved: SavedRun, steps: int | None, epochs: int | None, rows: Sequence[str], save: Path | None, as_json: bool
) -> None:
    run = saved.runs[CURRENT]
    if rows and run.problem.description.has("surface"):
        raise Refusal("--predict: a surface makes no predictions.")
    if not any(change.data for change in run.experiment.changes):
        _predictions(run, rows)  # reject a mistyped row before training rather than after
    train_until(run, steps, epochs)
    run.quick_scores()
    if save:
        save_run(copies_of_runs(*saved), save)
    scores = at_once(score(run.problem, run.trainer.objective, run.step))
    training, kept = run.problem.settings.training, len(run.kept_samples()[0])
    if rows and training.is_sampler and not kept:
        first = run.trainer.chain + training.burn_in + training.thin
        raise Refusal(f"--predict: no sample is kept before step {first:,}. Train longer, or lower burn_in and thin.")
    predictions = _predictions(run, rows)
    table, vector = run.problem.table, run.trainer.state().parameters
    data = run.problem.description.data_or_none
    layers = range(table.layers if data else 0)
    if not as_json:
        print_rows(_for_people(run, scores, dict(zip(rows, predictions, strict=True))))
        return
    print_json(
        {
            "steps": run.step,
            "epochs": run.trainer.epoch,
            **{key: value for key, value in asdict(scores).items() if key not in ("step", "sampled")},
            "weights": [table.weights(vector, layer).tolist() for layer in layers] or None,
            "biases": [table.biases(vector, layer).tolist() for layer in layers] or None,
            "position": None if layers else vector.tolist(),
            **task_fields(run.problem.description),
            "features": list(data.features) if data else None,
            "classes": list(data.classes) if data and data.classes else None,
            "predictions": [outputs.tolist() for outputs in predictions],
            "acceptance": run.trainer.state().acceptance if training.is_sampler else None,
            "kept_samples": kept if training.is_sampler else None,
            "notes": list(data.notes) if data else [],
            "remarks": remarks_on(run),
            "stopped": str(run.divergence) if run.is_stuck else None,
        }
    )


def train_until(run: Run, steps: int | None, epochs: int | None) -> None:
    def remaining() -> int:
        if epochs is None:
            return (steps or 0) - run.step
        # A change may alter the length of an epoch, so look no further than the next one.
        change = next((change.step for change in run.experiment.changes if change.step > run.step), math.inf)
        return int(min(run.trainer.steps_until(epochs), change - run.step))

    run.approach(steps if steps is not None else run.step if run.trainer.epoch < (epochs or 0) else 0)
    stride = 1
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("Training", total=epochs or steps)
        while (left := remaining()) > 0 and not run.is_stuck:
            began = time.perf_counter()
            run.advance(min(left, stride))
            stride *= 2 if time.perf_counter() - began < 0.05 and stride < left else 1
            progress.update(bar, completed=run.trainer.epoch if epochs else run.step)


def _predictions(run: Run, rows: Sequence[str]) -> list[Floats]:
    results = []
    for row in rows:
        try:
            raw = run.problem.dataset.parse(next(csv.reader([" ".join(row.splitlines())], skipinitialspace=True)))
        except Refusal as refusal:
            raise Refusal(f"--predict {quoted(row)}: {refusal}") from None
        results.append(_prediction(run, raw))
    return results


def _prediction(run: Run, raw: Floats) -> Floats:
    """For a sampler, this is the mean over its kept samples."""
    problem, states = run.problem, run.kept_samples()[1]
    if not len(states):
        return predict(problem, run.trainer.model, raw[None])[0]  # type: ignore[no-any-return]
    x = torch.tensor(problem.dataset.encode(raw[None]))
    return problem.in_own_units(at_once(averaged(problem, states, x))[0])[0]  # type: ignore[no-any-return]


def _explanations(run: Run) -> list[tuple[str, str]]:
    return [("Stopped", str(run.divergence))] if run.is_stuck else [("Remark", text) for text in remarks_on(run)]


def _for_people(run: Run, scores: Scores, predictions: dict[str, Floats]) -> Iterator[tuple[str, str]]:
    if formula := run.problem.description.formula:
        yield from (("Surface", formula), ("Steps", f"{run.step:,}"), ("Value", f"{scores.train_loss:.9g}"))
        yield "Position", ", ".join(f"{coordinate:.9g}" for coordinate in run.trainer.state().parameters)
        yield from _explanations(run)
        return
    data, table = run.problem.description.data, run.problem.table
    yield "Data", f"{data.name}: {data.train_rows:,} training rows, {data.test_rows:,} test rows"
    yield "Task", prediction_task(data)
    # A leak is printed as a remark.
    yield from (("", note) for note in data.notes if note != run.problem.dataset.names.leak)
    yield label(run.problem.description.kind), f"{table}, {run.problem.trained:,} trained parameters"
    yield "Steps", f"{run.step:,} (epochs done: {run.trainer.epoch:,})"
    yield from _explanations(run)
    if run.problem.settings.training.is_sampler and run.step > run.trainer.chain:
        yield (
            "Samples",
            f"{len(run.kept_samples()[0]):,} kept; {run.trainer.state().acceptance:.1%} of proposals accepted",
        )
    figures = [
        ("Training loss", scores.train_loss, ".9g"),
        ("Test loss", scores.test_loss, ".9g"),
        ("Penalty", scores.penalty or math.nan, ".9g"),
        ("Training accuracy", scores.train_accuracy, ".2%"),
        ("Test accuracy", scores.test_accuracy, ".2%"),
    ]
    yield from ((name, format(value, form)) for name, value, form in figures if not math.isnan(value))
    if run.problem.description.has("dense layers") and table.size <= _MOST_PRINTED_PARAMETERS:
        vector = run.trainer.state().parameters
        for layer in range(table.layers):
            for unit, bias in enumerate(table.biases(vector, layer)):
                weights = " ".join(f"{weight: .9g}" for weight in table.weights(vector, layer)[unit])
                yield f"Layer {layer + 1}, unit {unit + 1}", f"weights {weights}   bias {bias:.9g}"
    for row, outputs in predictions.items():
        names = [f"P({name})" for name in data.classes[-len(outputs) :]] or data.targets
        yield (
            f"At {row}",
            ", ".join(f"{name} = {value:.6g}" for name, value in zip(names, np.ravel(outputs), strict=True)),
        )
