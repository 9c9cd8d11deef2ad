"""Lessons to and from TOML, and the ones that ship with nnviz."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from nnviz.assets import asset
from nnviz.spec.disk import as_text, read_bytes, write_whole
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, MAX_FILE_MB, parse
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_comments import add_comments, remembering
from nnviz.spec.lesson_reading import at_fault, lesson_from
from nnviz.spec.lesson_writing import lesson_values
from nnviz.spec.refusal import Refusal

_OWN_KEYS = ("slides", "slide", "title")  # no experiment has any of these


def bundled_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted(asset("lessons").glob(f"*{EXPERIMENT_SUFFIX}"))}


def find_lesson(file: Path) -> Path | None:
    """The lesson that a FILE argument means, if it means one. A real file comes before a bundled name."""
    if not file.is_file():
        return bundled_lessons().get(str(file).lower())
    try:
        is_lesson = file.suffix.lower() == EXPERIMENT_SUFFIX and any(key in _OWN_KEYS for key in _values(_text(file)))
    except Refusal:
        return None  # whoever opens it as an experiment will say why it cannot be read
    return file if is_lesson else None


def check_holds_an_experiment(path: Path) -> None:
    """Refuses to let an experiment replace a lesson, even one with a typing error, or another program's file."""
    try:
        text = _text(path)
    except Refusal:
        return
    if find_lesson(path) or re.search(r"^\s*\[\[\s*slides", text, re.MULTILINE):
        raise Refusal(f"{path.name} is a lesson, which an experiment would replace. Choose another name.")
    keys: set[str] = set()
    with suppress(ValueError, RecursionError):
        keys = set(tomllib.loads(text))
    if keys and keys.isdisjoint(Experiment.model_fields):
        raise Refusal(f"{path.name} is not an experiment, and would be replaced. Choose another name.")


def read_lesson(path: Path) -> Lesson:
    with at_fault(path.name):
        text = _text(path)
        return remembering(lesson_from(_values(text)), text)


def write_lesson(lesson: Lesson, path: Path) -> None:
    content = lesson_toml(lesson).encode(errors="replace")
    if len(content) > MAX_FILE_MB * 2**20:
        raise Refusal(f"{path.name} cannot be saved: its tables make it larger than the limit of {MAX_FILE_MB} MB.")
    write_whole(path, content)


def lesson_toml(lesson: Lesson) -> str:
    table = _table(lesson_values(lesson))
    add_comments(table, lesson)
    return tomlkit.dumps(table)


def _text(path: Path) -> str:
    return as_text(read_bytes(path, MAX_FILE_MB))


def _values(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError, RecursionError:
        parse(text)  # which has the words for broken TOML
        raise


def _table(values: dict[str, Any]) -> Table:
    """Settings get dotted keys, and prose keeps its lines and backslashes, as a person would write them."""
    table = tomlkit.table()
    for key, value in values.items():
        if key in ("slides", "actions"):
            table[key] = items = tomlkit.aot()
            items.extend(map(_table, value))
            for item in items:
                item.trivia.indent = "\n"
        elif key == "tables":
            table[key] = _table(value)
        else:
            for path, leaf in _leaves((key,), value):
                table.append(tomlkit.key(path if path[1:] else key), _item(leaf))
    return table


def _leaves(path: tuple[str, ...], value: Any) -> list[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and value:
        return [leaf for key, item in value.items() for leaf in _leaves((*path, key), item)]
    return [(path, value)]


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: _item(item) for key, item in value.items()})
        return inline
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    if isinstance(value, str) and ("\n" in value or "\\" in value) and _can_be_literal(value):
        return tomlkit.string(value, literal=True, multiline=True)
    return value


def _can_be_literal(text: str) -> bool:
    return text.replace("\n", "").isprintable() and "'''" not in text and text[0] != "\n" and text[-1] != "'"
