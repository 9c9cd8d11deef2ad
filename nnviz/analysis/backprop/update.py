"""From one sample's gradient to the change that training makes: the batch, the penalties and the optimiser."""

import math

import numpy as np

from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.analysis.backprop.terms import Terms
from nnviz.messages.backprop_formulas import Equation, Notation, Product, Symbol, Term, letter, times, word
from nnviz.spec.address import Address
from nnviz.spec.names import label
from nnviz.training.methods import EPSILON, MEAN_KEPT, SQUARE_KEPT


class UpdateRule:
    def __init__(self, inspection: UpdateInspection, notation: Notation, address: Address, own: Term) -> None:
        """`own` is the sample's gradient."""
        self._inspection, self._address, self._own = inspection, address, own
        self._settings, self._index = inspection.problem.settings, inspection.problem.shape.index(address)
        self._training = training = self._settings.training
        self._before = Terms(inspection, notation).parameter(address)._replace(link=None)
        self._is_frozen = address.input is None and not self._settings.model.train_biases
        self._is_pooled = inspection.is_pooled or self._is_frozen
        self.gradient = (
            Term(letter("g"), inspection.gradient[self._index], "gradient", part=address) if self._is_pooled else own
        )
        self._rate = Term(
            Symbol(r"\eta", "rate"), training.learning_rate / (1 + training.decay * inspection.snapshot.step)
        )
        self._momentum = Term(Symbol(r"\mu", "momentum"), training.momentum)
        self._steps: list[Equation] = []

    def equations(self) -> tuple[Equation, ...]:
        self._steps = [self._pooled()] if self._is_pooled else []
        method, (tex, text) = self._training.method, self._before.symbol
        rules = {"sgd": self._sgd, "adam": self._adam, "rmsprop": self._rmsprop, "adagrad": self._adagrad}
        products = tuple(times(self._rate, *factors, sign=-1) for factors in rules[method]()) if method in rules else ()
        after = Term(
            Symbol(rf"\text{{new }} {tex}", f"new {text}"), self._inspection.after[self._index], part=self._address
        )
        change = Term(Symbol(rf"\Delta {tex}", f"Δ{text}"), after.value - self._before.value, part=self._address)
        return (
            *self._steps,
            Equation(f"{label(method)}’s step", change, products),
            Equation("After the update", after, (times(self._before), times(change))),
        )

    def by_stage(self) -> tuple[tuple[Equation, ...], tuple[Equation, ...]]:
        """The equations of the batch's stage, and those of the update's, which ends with old − step = new."""
        *earlier, step, after = self.equations()
        batch = earlier[:1] if self._inspection.is_pooled else []
        products = (times(self._before), *step.products) if step.products else after.products
        return tuple(batch), (*earlier[len(batch) :], Equation(step.title, after.result, products))

    def _pooled(self) -> Equation:
        inspection, objective, w = self._inspection, self._settings.objective, self._before
        if self._is_frozen:
            return Equation("Biases are not trained", self.gradient)
        share = [Term(Symbol(r"\frac{1}{n}", "1/n"), inspection.share)] if inspection.share != 1 else []
        shares, products = inspection.batch.shares(self._address), []
        if inspection.place is not None:
            shares = np.delete(shares, inspection.place)
            products.append(times(*share, self._own))
        if len(shares):
            words = f"{len(shares)} {'in the batch' if inspection.place is None else 'other' + 's' * (len(shares) > 1)}"
            others = Term(word(words), float(shares.sum()), "gradient")
            products.append(times(*share, others))
        penalties: list[Product] = []
        if self._address.input is not None or objective.penalize_biases:
            sign = Term(Symbol(rf"\mathrm{{sign}}\,{w.symbol.tex}", f"sign {w.symbol.text}"), float(np.sign(w.value)))
            for order, strength, factor in ((2, objective.l2, w), (1, objective.l1, sign)):
                if strength:
                    penalties.append(times(Term(Symbol(rf"\lambda_{order}", f"l{order}"), strength), factor))
        title = (
            "The batch"
            + (" and the penalty" if penalties else "")
            + (", without this point" if inspection.place is None else "")
        )
        return Equation(title, self.gradient, (*products, *penalties))

    def _sgd(self) -> list[list[Term]]:
        if not self._training.momentum:
            return [[self.gradient]]
        velocity = self._remember("Momentum", "velocity", [self._momentum], [self.gradient])
        return [[self.gradient], [self._momentum, velocity]] if self._training.nesterov else [[velocity]]

    def _adam(self) -> list[list[Term]]:
        mean = self._average("mean", MEAN_KEPT, r"\beta_1", "β1", self.gradient)
        square = self._average("square", SQUARE_KEPT["adam"], r"\beta_2", "β2", self._squared())
        count = float(self._inspection.update.memory["count"])
        warm_up = Term(Symbol(r"\frac{1}{1 - \beta_1^t}", "1/(1 − β1^t)"), 1 / (1 - MEAN_KEPT**count))
        corrected = Symbol(r"s / (1 - \beta_2^t)", "(s/(1 − β2^t))")
        return [[mean, warm_up, self._divider(Term(corrected, square.value / (1 - SQUARE_KEPT["adam"] ** count)))]]

    def _rmsprop(self) -> list[list[Term]]:
        square = self._average("square", SQUARE_KEPT["rmsprop"], r"\alpha", "α", self._squared())
        scaled = [self.gradient, self._divider(square)]
        return [[self._remember("Momentum", "velocity", [self._momentum], scaled)] if self._momentum.value else scaled]

    def _adagrad(self) -> list[list[Term]]:
        return [[self.gradient, self._divider(self._remember("Sum of squares", "square", [], [self._squared()]))]]

    def _squared(self) -> Term:
        tex, text = self.gradient.symbol
        symbol = Symbol("g^2", "g²") if self._is_pooled else Symbol(rf"\left({tex}\right)^2", f"({text})²")
        return Term(symbol, self.gradient.value * self.gradient.value, "gradient")

    def _divider(self, square: Term) -> Term:
        symbol = Symbol(rf"\frac{{1}}{{\sqrt{{{square.symbol.tex}}} + \epsilon}}", f"1/(√{square.symbol.text} + ε)")
        return Term(symbol, 1 / (math.sqrt(square.value) + EPSILON[self._training.method]))

    def _average(self, name: str, kept: float, tex: str, text: str, news: Term) -> Term:
        rest = Term(Symbol(f"(1 - {tex})", f"(1 − {text})"), 1 - kept)
        return self._remember(f"Running {name}", name, [Term(Symbol(tex, text), kept)], [rest, news])

    def _remember(self, title: str, name: str, kept: list[Term], added: list[Term]) -> Term:
        """Writes down how one of the method's memories changes, and gives its new value."""
        memory, symbol = self._inspection.snapshot.state.memory, name[0]
        old = float(memory[name][self._index]) if name in memory else 0.0
        was = Term(Symbol(rf"{symbol}_\text{{old}}", f"old {symbol}"), old)
        new = Term(letter(symbol), float(self._inspection.update.memory[name][self._index]))
        self._steps.append(Equation(title, new, (times(*kept, was), times(*added))))
        return new
