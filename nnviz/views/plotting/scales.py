"""Axis ranges that move in rare jumps, so that a picture holds still, and their ticks."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.views.holding import scales_hold
from nnviz.views.notation import brief

Kind = Literal["linear", "log", "log_steps", "steps", "percent"]
_SMALLEST_LOG = 1e-30
_FINE = (1, 1.5, 2, 3, 5, 7.5)


def round_up(value: float, mantissas: tuple[float, ...] = (1, 2, 5)) -> float:
    """The next of 1, 2, 5, 10, 20, ..."""
    power = 10.0 ** math.floor(math.log10(value))
    return float(f"{next(m * power for m in (*mantissas, 10) if m * power >= value * (1 - 1e-9)):.3g}")


def steady(limit: float, value: float, slack: float = 6) -> float:
    """A scale's limit: kept until the value outgrows it, or falls to a small part of it."""
    if not value > 0:
        return limit if scales_hold.get() else 1.0
    holds = scales_hold.get() and limit / slack < value <= limit
    return limit if holds else round_up(max(value, _SMALLEST_LOG) * 1.1, _FINE)


@dataclass(frozen=True)
class Scale:
    """`low` and `high` are positions: logarithms, on a log scale."""

    low: float = 0.0
    high: float = 1.0
    kind: Kind = "linear"

    def position(self, values: Array) -> Floats:
        if self.kind == "log":
            return np.log10(np.where(values > 0, np.maximum(values, _SMALLEST_LOG), np.nan))
        return np.log10(1.0 + np.maximum(values, 0)) if self.kind == "log_steps" else values

    def fitted(self, kind: Kind, values: Array, with_zero: bool = False) -> Scale:
        """This scale if it still suits the values, else one with room to grow."""
        places = Scale(kind=kind).position(values)
        low, high = float(np.fmin.reduce(places, axis=None)), float(np.fmax.reduce(places, axis=None))
        if math.isnan(low):
            return Scale(kind=kind)
        if with_zero and kind != "log":
            low, high = min(low, 0), max(high, 0)
        fresh = _with_room(kind, low, high)
        if kind in ("steps", "log_steps") or not scales_hold.get():  # steps only grow, so their scale cannot flicker
            return fresh
        holds = kind == self.kind and self.low <= low and high + 0.03 * (self.high - self.low) <= self.high
        return self if holds and self.high - self.low <= 2 * (fresh.high - fresh.low) else fresh

    def ticks(self, most: float) -> list[tuple[float, str]]:
        span = self.high - self.low
        if self.kind in ("log", "log_steps"):
            every = math.ceil(span / max(1, most))
            powers = [p for p in range(math.floor(self.low), math.ceil(self.high) + 1) if p % every == 0]
            powers = [power for power in powers if power >= 0 or self.kind == "log"]
            within = (1, 2, 5) if self.kind == "log" and 3 * span <= most else (1,)
            values = [float(f"{mantissa}e{power}") for power in powers for mantissa in within]
        else:
            spacing = max(round_up(span / max(1.5, most)), 1 if self.kind == "steps" else 0)
            digits = 1 - math.floor(math.log10(spacing))
            counts = range(math.ceil(self.low / spacing - 1e-9), math.floor(self.high / spacing + 1e-9) + 1)
            values = [round(count * spacing, digits) for count in counts]
        places = self.position(np.array(values)).tolist()
        return [
            (place, self._text(value))
            for place, value in zip(places, values, strict=True)
            if self.low - 1e-9 * span <= place <= self.high + 1e-9 * span
        ]

    def _text(self, value: float) -> str:
        if self.kind == "percent":
            return f"{100 * value:g}%"
        return f"{value / 1000:g}k" if self.kind in ("steps", "log_steps") and 1e3 <= value < 1e6 else brief(value)


def _with_room(kind: Kind, low: float, high: float) -> Scale:
    if kind == "steps":
        last = round_up(max(10, high / 1.01), _FINE)  # gradients end one step past a round number
        return Scale(-0.01 * last, 1.04 * last, kind)
    if kind == "log_steps":
        return Scale(-0.03, max(1, math.ceil(2 * high + 0.1) / 2) + 0.05, kind)
    if kind == "log":
        return Scale(math.floor(2 * low - 0.1) / 2 - 0.02, math.ceil(2 * high + 0.1) / 2 + 0.02, kind)
    if kind == "percent":
        return Scale(min(0.75, math.floor(4 * low) / 4) - 0.02, 1.03, kind)
    if high - low <= 1e-6 * max(abs(high), 1e-20):
        low, high = low - bool(low) * max(0.5, abs(low) / 10), high + max(0.5, abs(high) / 10)
    # Ends on round numbers give the same range for nearly the same values.
    room = round_up((high - low) / 10)
    return Scale((math.floor(low / room - 0.5) if low else -0.2) * room, math.ceil(high / room + 0.6) * room, kind)
