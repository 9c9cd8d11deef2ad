"""Equations that carry their own numbers, and the symbols that they are written in."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from nnviz.messages.parameters import DenseShape
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import NotationName

Role = Literal["value", "gradient", "plain"]
# A unit's sum z and output a, the gradients at those two, and its slope; an output's target and loss; the whole loss.
QuantityKind = Literal["z", "a", "dz", "da", "slope", "target", "loss", "total"]


class Quantity(NamedTuple):
    """A number of one sample's pass. The inputs are the outputs `a` of layer −1."""

    kind: QuantityKind
    layer: int = 0
    unit: int = 0

    @property
    def neuron(self) -> Neuron:
        return Neuron(self.layer, self.unit)


# Where a number is in the network. A parameter and its gradient are both on its wire.
Part = Address | Quantity


class Symbol(NamedTuple):
    tex: str
    text: str


def letter(name: str) -> Symbol:
    return Symbol(name, name)


def word(text: str) -> Symbol:
    return Symbol(rf"\text{{{text}}}", text)


def derivative(of: Symbol, by: Symbol) -> Symbol:
    return Symbol(rf"\frac{{\partial {of.tex}}}{{\partial {by.tex}}}", f"∂{of.text}/∂{by.text}")


class Term(NamedTuple):
    symbol: Symbol
    value: float
    role: Role = "plain"
    link: Address | None = None  # the parameter whose derivation explains this number
    part: Part | None = None


class Product(NamedTuple):
    factors: tuple[Term, ...]
    sign: int = 1

    @property
    def value(self) -> float:
        return self.sign * math.prod(factor.value for factor in self.factors)


def times(*factors: Term, sign: int = 1) -> Product:
    return Product(factors, sign)


class Formula(NamedTuple):
    """A right-hand side as on a blackboard. Each {} of the template stands for the next operand: "2({} − {})"."""

    template: str
    operands: tuple[Term, ...]

    @property
    def texts(self) -> list[str]:
        """What stands before each operand, and last what follows them all."""
        return [text.strip() for text in self.template.split("{}")]


class Equation(NamedTuple):
    """The result is read from the computation, never worked out from the right-hand side."""

    title: str
    result: Term
    products: tuple[Product, ...] = ()  # if there are any, they add up to the result
    is_comparison: bool = False  # each product is then another way to the same result
    written: Formula | None = None  # if the right-hand side is not written as the sum of the products

    @property
    def formula(self) -> Formula:
        if self.written:
            return self.written
        joints = [" vs " if self.is_comparison else " − " if sign < 0 else " + " for _, sign in self.products]
        parts = (joint + " × ".join(["{}"] * len(p.factors)) for joint, p in zip(joints, self.products, strict=True))
        operands = tuple(factor for product in self.products for factor in product.factors)
        return Formula(re.sub(r"^ (\+|vs) ", "", "".join(parts)), operands)

    def signed_terms(self) -> list[tuple[str, Term]]:
        """From left to right, each with the signs and brackets that stand before it."""
        formula = self.formula
        first, *others = formula.texts
        signs = ["vs" if self.is_comparison else f"= {first}".strip(), *others]
        return [("", self.result), *zip(signs, formula.operands, strict=False)]

    @property
    def closing(self) -> str:
        """What follows the last term."""
        return self.written.texts[-1] if self.written else ""


def trimmed(value: float, decimals: int) -> str:
    """As `decimal`, but a number that is exact has no trailing zeros: 0.5, not 0.5000."""
    text = decimal(value, decimals)
    is_exact = abs(round(value, decimals) - value) <= min(1e-7 * abs(value), 10.0 ** -(decimals + 3))
    if "." not in text or "e" in text or not is_exact:
        return text
    return text.rstrip("0").rstrip(".")


def as_operand(before: str, text: str) -> str:
    """A negative number after an operator gets brackets."""
    return f"({text})" if text.startswith("−") and before.endswith(("+", "−", "×", "/")) else text


def decimal(value: float, decimals: int) -> str:
    """With that many decimals, unless they would hide a small number or swamp a large one."""
    if not math.isfinite(value):
        return "–"
    if value and not 10.0 ** ((decimals > 3) - decimals) <= abs(value) < 1e6:
        mantissa, _, exponent = f"{value:.{max(0, min(decimals - 3, 5))}e}".partition("e")
        return f"{mantissa}e{int(exponent)}".replace("-", "−")
    return f"{value + 0.0:.{decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class Notation:
    """Symbols count from 1. The inputs are layer −1."""

    name: NotationName
    shape: DenseShape

    @property
    def loss(self) -> Symbol:
        return letter("E" if self.name == "mazur" else "L")

    def parameter(self, address: Address) -> Symbol:
        layer, unit, source = address.place
        if self.name == "mazur":
            number = self.shape.index(address) + 1
            return _indexed("b", number - self.shape.weight_count) if source is None else _indexed("w", number)
        return _indexed("b", unit + 1, layer) if source is None else _indexed("w", f"{unit + 1},{source + 1}", layer)

    def sum(self, layer: int, unit: int) -> Symbol:
        return self._mazur("net", layer, unit) if self.name == "mazur" else _indexed("z", unit + 1, layer)

    def activation(self, layer: int, unit: int) -> Symbol:
        if layer < 0:
            return _indexed("i" if self.name == "mazur" else "x", unit + 1)
        if self.name == "mazur":
            return self._mazur("out", layer, unit)
        return _indexed("y", unit + 1) if layer == self.shape.layers - 1 else _indexed("a", unit + 1, layer)

    def target(self, unit: int) -> Symbol:
        return self._mazur("target", self.shape.layers - 1, unit) if self.name == "mazur" else _indexed("t", unit + 1)

    def output_loss(self, unit: int) -> Symbol:
        return _indexed("E", f"o{unit + 1}") if self.name == "mazur" else _indexed("L", unit + 1)

    def of(self, part: Part) -> Symbol:
        if isinstance(part, Address):
            return self.parameter(part)
        kind, layer, unit = part
        if kind in ("target", "loss", "total"):
            return {"target": self.target(unit), "loss": self.output_loss(unit), "total": self.loss}[kind]
        own = self.sum(layer, unit) if kind in ("z", "dz") else self.activation(layer, unit)
        if kind == "slope":
            return derivative(own, self.sum(layer, unit))
        return own if kind in ("z", "a") else derivative(self.loss, own)

    def _mazur(self, word: str, layer: int, unit: int) -> Symbol:
        is_output = layer == self.shape.layers - 1
        name = f"o{unit + 1}" if is_output else f"h{sum(self.shape.widths[1 : layer + 1]) + unit + 1}"
        return Symbol(rf"\mathrm{{{word}}}_{{{name}}}", f"{word}_{name}")


@lru_cache(maxsize=4096)
def _indexed(name: str, index: int | str, layer: int | None = None) -> Symbol:
    if layer is None:
        return Symbol(f"{name}_{{{index}}}", f"{name}{index}")
    return Symbol(f"{name}_{{{index}}}^{{({layer + 1})}}", f"{name}{index}({layer + 1})")
