"""Explanations of why a run that has not diverged still learns nothing, or less than it seems to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nnviz.messages.requests import Request


@dataclass(frozen=True)
class Remark:
    topic: str  # stays the same while the numbers in the text change
    text: str
    remedy: str = ""  # a button's label
    values: Mapping[str, Any] = field(default_factory=dict)  # the remedy, as dotted keys
    restarts: bool = False  # whether the remedy needs a fresh start

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}." if self.remedy else self.text


@dataclass(frozen=True)
class Remarks:
    all: tuple[Remark, ...]  # the most serious first


@dataclass(frozen=True)
class RemarksRequest(Request[Remarks]):
    needs = ()
