"""Reads a typed formula in x and y as arithmetic. It is never executed as Python."""

import math
import operator
import re
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from nnviz.spec.refusal import Refusal, quoted, suggest

VARIABLES = ("x", "y")
FUNCTIONS = ("sin", "cos", "tan", "tanh", "exp", "log", "ln", "sqrt", "abs")
_CONSTANTS = {"pi": math.pi, "e": math.e}
_LONGEST = 300
_DEEPEST = 30
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "²": "^2 ", "³": "^3 ", "π": " pi "})
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|[a-z_]+[0-9]*|\S")


class Call(NamedTuple):
    operator: str  # one of + - * / ^, "negate", or a function
    operands: tuple[Term, ...]


Term = float | str | Call
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}


def evaluate(term: Term, point: Any, library: ModuleType) -> Any:
    """`library` is numpy or torch, and `point` one of its arrays, with x and y along the first axis."""
    if not isinstance(term, Call):
        return point[VARIABLES.index(term)] if isinstance(term, str) else library.asarray(term, dtype=point.dtype)
    if term.operator == "^" and isinstance(power := term.operands[1], float):
        # A tensor exponent would give a NaN gradient from 0 × ln 0.
        return evaluate(term.operands[0], point, library) ** power
    name = {"negate": "negative", "ln": "log"}.get(term.operator, term.operator)
    function = _ARITHMETIC.get(name) or getattr(library, name)
    return function(*(evaluate(operand, point, library) for operand in term.operands))


@lru_cache(maxsize=32)
def read_formula(text: str) -> Term:
    if len(text) > _LONGEST:
        raise Refusal(f"a formula may have at most {_LONGEST} characters.")
    plain = re.sub(r"^\s*(f\s*\([xy, ]*\)|[fz])\s*=", "", text.lower().translate(_SPELLINGS)).replace("**", "^")
    tokens = [part for token in _TOKEN.findall(plain) for part in (token if set(token) <= {"x", "y"} else [token])]
    reader = _Reader(tokens)
    term = reader.sum()
    if reader.next:
        raise Refusal(f"{quoted(reader.next)} is not expected there{_advice(reader.next)}.")
    if not dimensions(term):
        raise Refusal("the formula needs an x, or an x and a y.")
    return term


def dimensions(term: Term) -> int:
    if isinstance(term, Call):
        return max(map(dimensions, term.operands))
    return VARIABLES.index(term) + 1 if isinstance(term, str) else 0


def _advice(token: str) -> str:
    return ": write decimals with a point" if token == "," else ""


class _Reader:
    """Recursive descent: a method for each level of precedence."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens, self._depth = tokens[::-1], 0

    @property
    def next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def sum(self) -> Term:
        term = self._product()
        while self.next in ("+", "-"):
            term = Call(self._tokens.pop(), (term, self._product()))
        return term

    def _product(self) -> Term:
        term, has_divided = self._signed(), False
        while self.next in ("*", "/") or self.next[:1].isalpha() or self.next == "(":
            is_implied = self.next not in ("*", "/")
            if is_implied and has_divided:
                raise Refusal("a/bc could be (a/b)c or a/(bc): add brackets, or a *.")
            operator = "*" if is_implied else self._tokens.pop()
            term, has_divided = Call(operator, (term, self._signed())), operator == "/"
        return term

    def _signed(self) -> Term:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Refusal("the formula nests too deeply.")
        if self.next in ("+", "-"):
            term = Call("negate", (self._signed(),)) if self._tokens.pop() == "-" else self._signed()
        else:
            term = self._atom()
            if self.next == "^":
                term = Call(self._tokens.pop(), (term, self._signed()))
        self._depth -= 1
        return term

    def _atom(self) -> Term:
        if not self._tokens:
            raise Refusal("the formula ends too soon.")
        token = self._tokens.pop()
        if token == "(":
            term = self.sum()
            if self.next != ")":
                raise Refusal(f"a bracket is not closed{_advice(self.next)}.")
            self._tokens.pop()
            return term
        if token in FUNCTIONS:
            if self.next != "(":
                raise Refusal(f"{token} needs brackets, as in {token}(x).")
            return Call(token, (self._atom(),))
        if token in VARIABLES or token in _CONSTANTS:
            return _CONSTANTS.get(token, token)
        if re.match(r"\.?[0-9]", token) and math.isfinite(float(token)):
            return float(token)
        if token[0].isalpha():
            raise Refusal(f"{quoted(token)} is not known. {suggest(token, (*VARIABLES, *FUNCTIONS, *_CONSTANTS))}")
        raise Refusal(f"{quoted(token)} is not expected there.")
