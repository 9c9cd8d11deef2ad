"""Writes a run out as a program: what it starts with, its training loop, and each change at its step."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from nnviz.export.code import numbers, passages, turns
from nnviz.export.sequential import named_arrays, places
from nnviz.messages.arrays import Array, Floats
from nnviz.spec.refusal import Refusal
from nnviz.training.problem import Problem
from nnviz.training.problems import make_problem
from nnviz.training.run import Run
from nnviz.training.state import State, changed_problem, first_state

_MOST_DATA_SETS = 100
_PROGRESS_LINES = 20
_WHY_EXACT = """

This run magnifies rounding, and autograd rounds differently from nnviz. So backprop is written out here."""


class Program:
    def __init__(self, run: Run, loss: float, is_exact: bool) -> None:
        self._run, self._loss, self._is_exact = run, loss, is_exact
        made = (change for change in run.experiment.changes if change.step <= run.step)
        self._turns = [(step, list(changes)) for step, changes in groupby(made, lambda change: change.step)]
        self._problems = [make_problem(run.experiment.start, run.source)]
        for _, changes in self._turns:
            self._problems.append(self._problems[-1])
            for change in changes:
                self._problems[-1] = changed_problem(self._problems[-1], change)
        for problem in self._problems:
            _check(problem)
        self._numbers: list[str] = []
        self._data_sets = 0
        objectives = [problem.settings.objective for problem in self._problems]
        self._has_l1, self._has_l2 = any(each.l1 for each in objectives), any(each.l2 for each in objectives)
        self._has_decay = any(problem.settings.training.decay for problem in self._problems)
        self._has_dropout = any(p.settings.model.dropout and p.description.activations for p in self._problems)
        self._has_frozen = not all(problem.settings.model.train_biases for problem in self._problems)

    def cells(self) -> list[tuple[str, str]]:
        """Titles and code, after a first that is all words."""
        run, first = self._run, self._problems[0]
        about = (
            f"A {first.shape} network, trained for {run.step:,} steps as it was in nnviz.\n\n"
            "The data, initial weights, batch order and changes are that run's. It needs only torch and numpy.\n"
            f"nnviz reached a training loss of {self._loss!r}." + _WHY_EXACT * self._is_exact
        )
        start, training = "\n".join(self._start(first)), "\n".join(self._training())
        data = "\n".join([*self._names(first), *self._numbers])
        data = f"{numbers.UNPACK}\n\n\n{data}" if any("unpack(" in line[:9999] for line in self._numbers) else data
        cells = [
            ("The pieces", "\n\n\n".join(self._pieces(first))),
            ("The numbers: inputs and targets as the network sees them, and the initial weights", data),
            ("The network and its settings", start),
            ("Training", training),
        ]
        return [("A run of nnviz in PyTorch", about), ("Set-up", self._imports(cells[0][1], data)), *cells]

    def _imports(self, pieces: str, data: str) -> str:
        is_packed = data.startswith(numbers.UNPACK)
        modules = (
            (["base64"] if is_packed else [])
            + ["itertools"]
            + (["math"] if "math." in pieces else [])
            + (["zlib"] if is_packed else [])
        )
        return "".join(f"import {module}\n" for module in modules) + (
            "\nimport numpy as np\nimport torch\nfrom torch import nn\nfrom torch.nn import functional as F\n\n"
            f"torch.set_default_dtype({self._problems[0].dtype})\n"
            "torch.set_num_threads(1)  # more threads add up in another order"
        )

    def _names(self, problem: Problem) -> Iterator[str]:
        data = problem.description.data
        if len(data.features) <= 100:
            yield f"FEATURES = {numbers.names(data.features)}"
        yield f"CLASSES = {numbers.names(data.classes)}" if data.classes else f"TARGETS = {numbers.names(data.targets)}"

    def _pieces(self, first: Problem) -> Iterator[str]:
        activations = {name for problem in self._problems for name in problem.description.activations}
        if "sine" in activations:
            yield passages.SINE
        if self._has_dropout:
            yield passages.dropout(first.settings.seed)
        yield passages.loss(first, self._is_exact)
        if self._is_exact:
            outputs = {p.description.output for p in self._problems if not p.loss.fused_with_output}
            yield passages.backprop({*activations, *outputs}, self._has_dropout)
            yield passages.FLATTEN
        yield passages.batches(first.settings.seed)
        yield "def train(steps):\n    for step in steps:\n" + "\n".join(f"        {line}" for line in self._step())

    def _step(self) -> Iterator[str]:
        yield "rows = next(batches)"
        if self._has_dropout:
            yield "draw_masks(step, len(rows))"
        if self._has_decay:
            yield 'optimizer.param_groups[0]["lr"] = rate / (1 + decay * step)'
        if self._is_exact:
            yield "backpropagate(x_train[rows], y_train[rows])"
            if self._has_l2:
                yield "flat.grad[:penalised].add_(flat[:penalised], alpha=l2)"
            if self._has_l1:
                yield "flat.grad[:penalised].add_(flat[:penalised].sign(), alpha=l1)"
            if self._has_frozen:
                yield "flat.grad[trained:] = 0"
        else:
            yield "loss = loss_of(model(x_train[rows]), y_train[rows])"
            if self._has_l2:
                yield "loss = loss + l2 / 2 * sum(p.square().sum() for p in penalised)"
            if self._has_l1:
                yield "loss = loss + l1 * sum(p.abs().sum() for p in penalised)"
            yield from ("optimizer.zero_grad()", "loss.backward()")
        yield "optimizer.step()"
        yield f"if (step + 1) % {min(2000, max(1, self._run.step // _PROGRESS_LINES))} == 0:"
        loss = "loss_of(model(x_train[rows]), y_train[rows])" if self._is_exact else "loss"
        yield f'    print(f"step {{step + 1:>{len(str(self._run.step))}}}  batch loss {{{loss}.item():.6f}}")'

    def _start(self, problem: Problem) -> Iterator[str]:
        yield self._data(problem, "")
        yield from self._network(problem, problem.first_parameters(), "FIRST_WEIGHTS")
        yield from self._settings(problem).values()
        yield from (passages.optimiser(problem, self._is_exact), "batches = shuffled()")

    def _data(self, problem: Problem, suffix: str) -> str:
        self._data_sets += 1
        if self._data_sets > _MOST_DATA_SETS:
            raise Refusal(f"a script cannot repeat changes to the data at more than {_MOST_DATA_SETS} different steps.")
        self._numbers += numbers.rows(problem, suffix)
        self._suffix = suffix
        return f"x_train, y_train = X_TRAIN{suffix}, Y_TRAIN{suffix}"

    def _network(self, problem: Problem, vector: Floats, name: str) -> Iterator[str]:
        self._numbers.append(f"{name} = {numbers.state_dict(named_arrays(problem, vector))}")
        yield from (passages.model(problem), f"model.load_state_dict({name})")
        if self._is_exact:
            yield "flat = flattened()"

    def _settings(self, problem: Problem) -> dict[str, str]:
        """A line for each, so that a change can repeat those that differ."""
        objective, training, shape = problem.settings.objective, problem.settings.training, problem.shape
        values: dict[str, object] = {"rate": training.learning_rate, "batch_size": problem.batch_size}
        values |= {"decay": training.decay} if self._has_decay else {}
        values |= {"l2": objective.l2} if self._has_l2 else {}
        values |= {"l1": objective.l1} if self._has_l1 else {}
        if (self._has_l1 or self._has_l2) and self._is_exact:
            values["penalised"] = shape.size if objective.penalize_biases else shape.weight_count
        elif self._has_l1 or self._has_l2:
            values["penalised"] = (
                "list(model.parameters())"
                if objective.penalize_biases
                else ("[p for p in model.parameters() if p.dim() == 2]")
            )
        values |= {"trained": problem.trained} if self._has_frozen and self._is_exact else {}
        lines = {name: f"{name} = {value}" for name, value in values.items()}
        if self._has_frozen and not self._is_exact:
            is_trained = "True" if problem.settings.model.train_biases else "p.dim() == 2"
            lines["trained"] = f"for p in model.parameters():\n    p.requires_grad_({is_trained})"
        return lines

    def _training(self) -> Iterator[str]:
        run, done = self._run, 0
        problem, state = self._problems[0], first_state(self._problems[0])
        for step, changes in self._turns:
            if step > done:
                yield f"train(range({done}, {step}))\n"
            yield f"# The changes at step {step:,}"
            state = replace(turns.trained_on(state, problem, step - done), chain=-1)
            after, state, origins = turns.outcome(problem, state, changes)
            yield from self._changes(problem, after, state, origins)
            problem, done = after, step
        if run.step > done:
            yield f"train(range({done}, {run.step}))"
        yield "\nmodel.eval()\nwith torch.no_grad():"
        unit = f" * {problem.loss_unit!r}" if problem.loss_unit != 1 else ""
        if unit:
            yield "    # The factor turns a loss on standardised targets into their own units."
        parts = [("test", f"X_TEST{self._suffix}", f"Y_TEST{self._suffix}")] if len(problem.dataset.test) else []
        for name, x, y in [*parts, ("train", "x_train", "y_train")]:
            yield f'    print(f"{name}_loss={{loss_of(model({x}), {y}).item(){unit}}}")'

    def _changes(self, before: Problem, after: Problem, state: State, origins: Array) -> Iterator[str]:
        is_new_data = not turns.is_same_data(before, after)
        is_rebuilt = state.shape_since_step == state.step
        if is_new_data:
            yield self._data(after, f"_{state.step}_ON")
        if is_rebuilt:
            yield "old = model.state_dict()"
            yield from self._network(after, np.where(origins < 0, state.parameters, 0), f"NEW_WEIGHTS_{state.step}")
            yield from turns.survivors(before, after, origins, state.parameters)
        else:
            if passages.model(after) != passages.model(before):
                yield passages.model(after, places(before))
            for index in np.flatnonzero(origins < 0):
                layer, unit, source = after.shape.address(int(index)).place
                part = f"bias.data[{unit}]" if source is None else f"weight.data[{unit}, {source}]"
                yield f"model[{places(after)[layer]}].{part} = {float(state.parameters[index])!r}"
        if (loss := passages.loss(after, self._is_exact)) != passages.loss(before, self._is_exact):
            yield f"{loss}\n"
        old, new = self._settings(before), self._settings(after)
        yield from (line for name, line in new.items() if line != old[name] or (is_rebuilt and "model" in line))
        if state.chain == state.step:
            yield passages.optimiser(after, self._is_exact)
        elif (old["rate"], passages.tuning(before)) != (new["rate"], tuning := passages.tuning(after)):
            tuned = "".join(
                f", {key}={value}" for key, value in tuning.items() if value != passages.tuning(before)[key]
            )
            yield f"optimizer.param_groups[0].update(lr=rate{tuned})"
            if after.settings.training.method == "rmsprop" and "momentum" in tuned:
                yield "for memory in optimizer.state.values():"
                yield '    memory.setdefault("momentum_buffer", torch.zeros_like(memory["square_avg"]))'
        if is_new_data or before.batch_size != after.batch_size:
            yield f"batches = shuffled(epoch={state.epoch}, start={state.rows_seen})"


def _check(problem: Problem) -> None:
    kind, method = problem.description.kind, problem.settings.training.method
    if kind != "mlp":
        raise Refusal(f'a script cannot repeat model.kind = "{kind}": it is written for networks of Linear layers.')
    if method not in passages.OPTIMISERS:
        known = ", ".join(passages.OPTIMISERS)
        raise Refusal(f'a script cannot repeat training.method = "{method}": torch.optim has only {known}.')
