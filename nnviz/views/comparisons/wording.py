"""Settings in words, and back: for the labels of ghosts and lanes, and the values of a sweep."""

import re
from collections.abc import Mapping
from typing import Any

from nnviz.spec.changes import Change
from nnviz.spec.fields import Control
from nnviz.spec.names import label
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.settings import Settings
from nnviz.views.comparisons.optimisers import METHOD, WITH_MOMENTUM, named
from nnviz.views.notation import brief, in_words, pretty
from nnviz.views.widgets.typed import typed_number, typed_widths

_FLAGS = {"on": True, "off": False, "true": True, "false": False, "yes": True, "no": False}
_LONGEST = 60


def setting_name(key: str) -> str:
    spec, name = Settings.owner(key)
    return control.label if (control := spec.mark(name, Control)) else label(name)


def value_text(key: str, value: Any) -> str:
    match value:
        case None:
            return "default"
        case bool():
            return "on" if value else "off"
        case int():
            return str(value)
        case float():
            return brief(value)
        case str():
            return value if value == "all" else label(value)
    if key == "model.hidden":
        return "-".join(map(str, value)) or "none"
    if len(value) > 8:
        return "edited"
    return " ".join(pretty(item) if key == "data.features" else value_text(key, item) for item in value)


def describe_values(values: Mapping[str, Any]) -> str:
    """Such as "Adam, learning rate 0.01"."""
    parts: list[str] = []
    for key, value in named(values).items():
        speaks_for_itself = isinstance(value, str) and value != "all"
        name = setting_name(key)
        name = name.lower() if parts and name[1:].islower() and name[1].isalpha() else name
        parts.append(value_text(key, value) if speaks_for_itself else f"{name} {value_text(key, value)}")
    text = ", ".join(parts)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def describe_change(change: Change) -> str:
    parts = [describe_values(change.values)] if change.values else []
    if change.edits:
        first = change.edits[0]
        parts.append(
            f"Changed {len(change.edits):,} parameters" if change.edits[1:] else f"Set {in_words(first.address)}"
        )
    if change.remove:
        unit = "" if change.remove.unit is None else f"unit {change.remove.unit + 1} of "
        parts.append(f"Removed {unit}layer {change.remove.layer + 1}")
    if change.insert:
        parts.append(f"Inserted layer {change.insert.layer + 1}")
    return "; ".join(parts) or "No change"


def typed_values(key: str, text: str) -> list[Any]:
    """A list with semicolons or commas. With decimal commas, it needs semicolons or a space after each comma."""
    separator = ";" if ";" in text else r",\s" if re.search(r",\s", text) else ","
    return [_typed_value(key, part.strip()) for part in re.split(separator, text) if part.strip(" ,")]


def _typed_value(key: str, text: str) -> Any:
    spec, name = Settings.owner(key)
    choices = [*spec.choices(name), WITH_MOMENTUM] if key == METHOD else spec.choices(name)
    names = {spelling.lower(): choice for choice in choices for spelling in (choice, label(choice))}
    names = names | _FLAGS if spec.admits(name, bool) else names  # type: ignore[assignment]
    if text.lower() in names:
        return names[text.lower()]
    if key == "model.hidden":
        return typed_widths(text)
    if key == "model.start":
        return tuple(map(typed_number, text.split()))
    if spec.admits(name, int) or spec.admits(name, float):
        return typed_number(text, whole=spec.admits(name, int))
    raise Refusal(f"{quoted(text)} is not known. {suggest(text, names)}")
