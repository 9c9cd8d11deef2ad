"""Prints results for people, or as strict JSON."""

import json
import math
from collections.abc import Iterable
from typing import Any

import click


def print_json(values: dict[str, Any]) -> None:
    click.echo(json.dumps(_without_nan(values), allow_nan=False))


def print_rows(rows: Iterable[tuple[str, str]]) -> None:
    listed = list(rows)
    width = max(len(name) for name, _ in listed)
    for name, value in listed:
        click.echo(f"{_printable(name):<{width}}  {_printable(value)}")


def _printable(text: str) -> str:
    """Replaces control characters, so that names from a file cannot inject terminal escape sequences."""
    return "".join(character if character.isprintable() else " " for character in text)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
