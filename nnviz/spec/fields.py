"""Building blocks of the spec. A field's metadata drives its validation, control, tooltip and docs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from nnviz.spec.names import ON_DATA, Kind
from nnviz.spec.refusal import Refusal, quoted, suggest

Whole = Annotated[int, Strict()]
Index = Annotated[Whole, Field(ge=0)]
Seed = Annotated[Index, Field(lt=2**63)]
Flag = Annotated[bool, Strict()]
# The bound keeps every square finite, in float32 too.
Number = Annotated[float, Strict(), Field(allow_inf_nan=False, ge=-1e15, le=1e15)]

# Not a `type` alias, which would hide its choices from `get_args`.
_Names = TypeVar("_Names")
Name = Annotated[_Names, BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)]


@dataclass(frozen=True)
class Slider:
    """The useful part of a number's range. Typed values may lie outside it."""

    low: float
    high: float
    log: bool = False
    first: float | str | None = None  # an extra stop at the low end, such as 0 on a log scale
    last: float | str | None = None  # an extra stop at the high end, such as "all"


@dataclass(frozen=True)
class Control:
    """Gives a field a row in the control panel."""

    label: str
    slider: Slider | None = None
    rare: bool = False
    applies: Callable[[Any], bool] = lambda section: True
    kinds: tuple[Kind, ...] = ON_DATA  # the kinds of model that it applies to


@dataclass(frozen=True)
class Restarts:
    """Marks a field that defines a run's start, and so cannot change while it goes on."""


# The section that each key belongs to, for a hint when a key is in the wrong one.
HOMES: dict[str, str] = {}


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping):
            for key in values:
                if key not in cls.model_fields:
                    raise Refusal(f"unknown key {quoted(key)}. {cls._advise(str(key))}")
        return values

    @classmethod
    def _advise(cls, unknown: str) -> str:
        if unknown in HOMES:
            return f"Did you mean '{HOMES[unknown]}.{unknown}'?"
        return suggest(unknown, cls.file_keys())

    @classmethod
    def file_keys(cls) -> list[str]:
        return [key for key, field in cls.model_fields.items() if not field.exclude]

    @classmethod
    def read(cls, values: Mapping[str, Any], where: str = "") -> Self:
        """Validates plain values. Raises Refusal with one line that starts with the offending key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise Refusal(_describe(error.errors(), values, where)) from None

    def but(self, **values: Any) -> Self:
        return self.read({**dict(self), **values})

    @classmethod
    def mark[T](cls, key: str, kind: type[T]) -> T | None:
        return next((item for item in cls.__pydantic_fields__[key].metadata if isinstance(item, kind)), None)

    @classmethod
    def defines_the_start(cls, key: str) -> bool:
        return key in cls.model_fields and cls.mark(key, Restarts) is not None

    @classmethod
    def admits(cls, key: str, kind: type) -> bool:
        return kind in _leaves(cls.model_fields[key].annotation)

    @classmethod
    def choices(cls, key: str) -> tuple[str, ...]:
        """The names that a field accepts."""
        return tuple(dict.fromkeys(leaf for leaf in _leaves(cls.model_fields[key].annotation) if isinstance(leaf, str)))


def _leaves(annotation: object) -> list[object]:
    """The types and literal values that an annotation is made of."""
    return [leaf for part in get_args(annotation) for leaf in _leaves(part)] or [annotation]


def _describe(errors: list[ErrorDetails], values: Mapping[str, Any], where: str) -> str:
    first = _key_path(errors[0], values)
    # A union reports one error for each of its branches. The branch of the right type is the most informative.
    rivals = [error for error in errors if _key_path(error, values).startswith(first)]
    error = min(rivals, key=lambda error: (_is_wrong_type(error), not error["type"].endswith("_type")))
    key = (where + _key_path(error, values)).lstrip(".")
    return f"{key}: {_reason(error)}" if key else _reason(error)


def _is_wrong_type(error: ErrorDetails) -> bool:
    if error["type"] == "literal_error":
        return not isinstance(error["input"], str)
    return error["type"].endswith("_type")


def _key_path(error: ErrorDetails, values: Any) -> str:
    """The error's key path as written in the file, without pydantic's names for union branches."""
    path = ""
    for part in error["loc"]:
        if isinstance(part, int) and isinstance(values, list | tuple):
            path, values = f"{path}[{part}]", values[part] if part < len(values) else None
        elif isinstance(values, Mapping) and (part in values or error["type"] == "missing"):
            path, values = f"{path}.{part}", values.get(part)
    return path


_EXPECTED = {
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "bool_type": "must be true or false",
    "string_type": "must be text in quotes",
    "tuple_type": "must be a list in [brackets]",
    "dict_type": "must be a table of keys",
    "model_type": "must be a table of keys",
    "greater_than": "must be more than {gt:,g}",
    "greater_than_equal": "must be at least {ge:,g}",
    "less_than": "must be less than {lt:,g}",
    "less_than_equal": "must be at most {le:,g}",
    "literal_error": "must be {expected}",
}


def _reason(error: ErrorDetails) -> str:
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        return "is missing."
    if kind == "too_long":
        return f"may have at most {context['max_length']:,} entries, not {len(value):,}."
    if kind == "too_short":
        return "may not be empty."
    if kind == "literal_error" and isinstance(value, str) and "'" in context["expected"]:
        return f"{quoted(value)} is not known. {suggest(value, context['expected'].split(chr(39))[1::2])}"
    expected = _EXPECTED[kind].format(**context) if kind in _EXPECTED else error["msg"]
    return f"{expected}, not {quoted(value)}."
