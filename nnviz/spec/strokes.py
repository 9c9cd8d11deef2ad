"""The strokes by which points are edited."""

from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from nnviz.spec.refusal import Refusal, quoted, suggest

# The numbers that each kind of stroke lists before its coordinates.
_FORMS = {
    "add": ("value",),
    "spray": ("value", "width", "height"),
    "erase": ("width", "height"),
    "move": (),
    "set": ("row", "column", "value"),
}


class Stroke(NamedTuple):
    """One manual edit of the data. Places are in plot coordinates: with one input, y is the target."""

    tool: str
    places: tuple[tuple[float, float], ...]  # a move has two: from, and to
    value: float = 0.0  # the class's number, or the target, of new points
    width: float = 1.0  # the brush's radius along each axis
    height: float = 1.0
    # "set" has no places: it gives one cell its `value`. Test rows follow training rows, and targets follow inputs.
    row: float = 0
    column: float = 0

    def __str__(self) -> str:
        numbers = [*(getattr(self, name) for name in _FORMS[self.tool]), *(c for place in self.places for c in place)]
        return " ".join([self.tool, *(f"{number:.12g}" for number in numbers)])


@lru_cache(maxsize=8192)
def read_stroke(text: str) -> Stroke:
    tool, *words = text.split()
    if tool not in _FORMS:
        raise Refusal(f"{quoted(tool)} is no kind of stroke. {suggest(tool, _FORMS)}")
    form = _FORMS[tool]
    try:
        numbers = [float(word) for word in words]
        places = tuple(zip(numbers[len(form) :: 2], numbers[len(form) + 1 :: 2], strict=True))
    except ValueError:
        numbers, places = [], ()
    stroke = Stroke(tool, places, **dict(zip(form, numbers, strict=False)))
    if tool == "set":
        if len(numbers) != 3 or not all(abs(n) <= 1e15 for n in numbers) or any(n < 0 or n % 1 for n in numbers[:2]):
            raise Refusal(f'{quoted(text)} must read "set row column value", with the row and column counted from 0.')
        return stroke
    has_places = len(places) == 2 if tool == "move" else bool(places)
    if not (has_places and all(abs(number) <= 1e15 for number in numbers) and min(stroke.width, stroke.height) > 1e-30):
        rest = "x y x y" if tool == "move" else "x y …"
        raise Refusal(f'{quoted(text)} must read "{" ".join([tool, *form, rest])}", in numbers, with sizes above 0.')
    return stroke


def split_strokes(text: str | None) -> tuple[str, ...]:
    return tuple(stroke for part in (text or "").split(";") if (stroke := part.strip()))


def _checked(text: str | None) -> str | None:
    for stroke in split_strokes(text):
        read_stroke(stroke)
    return text


Strokes = Annotated[str | None, AfterValidator(_checked)]
