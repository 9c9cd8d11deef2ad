"""Equations that carry their own numbers, and the symbols that they are written in."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from nnviz.messages.parameters import DenseShape
from nnviz.spec.address import Address
from nnviz.spec.backprop import NotationName

Role = Literal["value", "gradient", "plain"]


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


class Product(NamedTuple):
    factors: tuple[Term, ...]
    sign: int = 1

    @property
    def value(self) -> float:
        return self.sign * math.prod(factor.value for factor in self.factors)


def times(*factors: Term, sign: int = 1) -> Product:
    return Product(factors, sign)


class Equation(NamedTuple):
    """The result is the sum of the products. It is read from the computation, never worked out from them."""

    title: str
    result: Term
    products: tuple[Product, ...] = ()
    is_comparison: bool = False  # each product is then another way to the same result

    def signed_terms(self) -> list[tuple[str, Term]]:
        """From left to right, each with the sign that stands before it."""
        terms = [("", self.result)]
        for place, (factors, sign) in enumerate(self.products):
            joint = ("=", "= −") if place == 0 else ("+", "−")
            terms.append(("vs" if self.is_comparison else joint[sign < 0], factors[0]))
            terms += [("×", factor) for factor in factors[1:]]
        return terms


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

    def _mazur(self, word: str, layer: int, unit: int) -> Symbol:
        is_output = layer == self.shape.layers - 1
        name = f"o{unit + 1}" if is_output else f"h{sum(self.shape.widths[1 : layer + 1]) + unit + 1}"
        return Symbol(rf"\mathrm{{{word}}}_{{{name}}}", f"{word}_{name}")


def _indexed(name: str, index: int | str, layer: int | None = None) -> Symbol:
    if layer is None:
        return Symbol(f"{name}_{{{index}}}", f"{name}{index}")
    return Symbol(f"{name}_{{{index}}}^{{({layer + 1})}}", f"{name}{index}({layer + 1})")
