"""How numbers and a network's parts are written. The window counts from 1; files count from 0."""

import math
import re
import unicodedata
from html import escape

import numpy as np

from nnviz.messages.description import Description
from nnviz.messages.parameters import DenseShape, ParameterTable
from nnviz.spec.address import Address, Neuron

_FEATURES = {
    "x1^2": "x₁²", "x2^2": "x₂²", "x1*x2": "x₁x₂", "sin(x1)": "sin x₁", "sin(x2)": "sin x₂",
    **{f"{letter}{i}": f"{letter}{'₀₁₂₃₄₅₆₇₈₉'[i]}" for letter in "xy" for i in range(1, 10)},
}  # fmt: skip


def number(value: float, digits: int = 3) -> str:
    """With that many significant digits, trailing zeros too, so that a changing number keeps its width."""
    if math.isnan(value):
        return "–"
    if value and not 10.0**-digits <= abs(value) < 1e6:
        mantissa, _, exponent = f"{value:.{digits - 2}e}".partition("e")
        text = f"{mantissa}e{int(exponent or 0)}"
    else:
        whole_digits = math.floor(math.log10(abs(float(f"{value:.{digits}g}")))) + 1 if value else 0
        text = f"{value + 0.0:{',' * (whole_digits > 4)}.{max(0, digits - whole_digits)}f}"
    return text.replace("-", "−")


def brief(value: float) -> str:
    """For a tick or a legend: 0.5, 20k, 1e−6."""
    if 1e4 <= abs(value) < 1e9 and float(f"{value:.3g}") == value:
        return brief(value / 1e3) + "k" if abs(value) < 1e6 else brief(value / 1e6) + "M"
    # Ticks among huge numbers, such as timestamps, differ only in their late digits.
    text = np.format_float_scientific(value, precision=13, trim="-") if abs(value) >= 1e8 else f"{value + 0.0:.8g}"
    mantissa, _, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")


def percent(fraction: float) -> str:
    return "–" if math.isnan(fraction) else f"{fraction:.1%}"


def pretty(name: str) -> str:
    """An input's or a target's name, as plain text."""
    return _FEATURES.get(name, name)


def shortened(name: str, most: int) -> str:
    """Names often differ only at their ends, so the middle goes."""
    tail = (most - 1) // 2
    return name if len(name) <= most else f"{name[: most - 1 - tail]}…{name[-tail:]}"


def left_to_right(*parts: str) -> str:
    """Joins the parts so that they keep their order, even if some are in Arabic or Hebrew."""
    text = "".join(parts)
    is_mixed = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return "".join(f"\N{LEFT-TO-RIGHT MARK}{part}" for part in parts) if is_mixed else text


def escaped_name(name: str) -> str:
    """Rich text, short enough for an axis."""
    return escape(shortened(pretty(name), 40))


def output_names(description: Description) -> list[str]:
    data = description.data
    if not data.classes:
        return [pretty(name) for name in data.targets]
    form = "{} score" if description.output == "linear" else "P({})"
    return [form.format(name) for name in data.classes[-description.outputs :]]


def is_one_neuron(table: ParameterTable | None) -> bool:
    return isinstance(table, DenseShape) and table.widths[1:] == (1,)


def symbol(address: Address, table: ParameterTable | None = None) -> str:
    """Rich text. A single neuron has no layer or unit to name. An array with a name of its own is written as code."""
    if not address.is_dense:
        return escape(str(address))
    layer, unit, source = address.place
    if is_one_neuron(table):
        return "<i>b</i>" if source is None else f"<i>w</i><sub>{source + 1}</sub>"
    letter, index = ("b", f"{unit + 1}") if source is None else ("w", f"{unit + 1},{source + 1}")
    return f"<i>{letter}</i><sub>{index}</sub><sup>({layer + 1})</sup>"


def unit_symbol(neuron: Neuron, description: Description) -> str:
    """Rich text."""
    layer, unit = neuron
    if layer < 0:
        return escape(pretty(description.data.features[unit]))
    if layer == description.shape.layers - 1:
        return escape(output_names(description)[unit])
    return f"<i>a</i><sub>{unit + 1}</sub><sup>({layer + 1})</sup>"


def in_words(address: Address, capital: bool = False) -> str:
    if not address.is_dense:
        return str(address)
    layer, unit, source = address.place
    return f"{'Layer' if capital else 'layer'} {layer + 1}, unit {unit + 1}, " + (
        "bias" if source is None else f"input {source + 1}"
    )


def typeset_formula(formula: str) -> str:
    """A surface's formula as plain text that reads well, with its numbers rounded."""
    text = re.sub(r"\d+\.\d+(e-?\d+)?", lambda digits: f"{float(digits[0]):.3g}", formula)
    text = re.sub(r"\^([23])(?![\d.])", lambda power: "²³"[int(power[1]) - 2], text).replace("-", "−")
    text = re.sub(r" [+−] 0 xy", "", text)  # of a bowl that is not tilted
    text = re.sub(r"(?<![\d.])1 (?=[xy])", "", text).split("=")[-1].strip()
    return f"f = {text[:60]}{'…' * (len(text) > 60)}"


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is rich text. This leaves it no doubt, and makes it wrap."""
    return f"<p>{escape(text)}</p>"


def unmarked(text: str) -> str:
    """For a button or a menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")
