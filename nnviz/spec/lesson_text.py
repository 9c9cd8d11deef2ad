"""Slide markup: **bold**, *italic*, "- " lists, $formulas$ and {live numbers}. There is no other markup."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from nnviz.spec.refusal import Refusal, quoted

MAX_TEXT, _MAX_FORMULA = 4000, 400
_MARKS = re.compile(
    r"""\\(?P<escaped>[$*{}\\])
    | \$(?P<formula>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)  # so that "$5 or $6" is no formula
    | \{(?P<number>[A-Za-z][\w.]*(?:\([-+\w.,\ ]*\))?[\w.]*(?::[^{}\s]*)?)\}
    | (?P<stars>\*{1,2})(?=[^\s*])(?P<stressed>(?:\$[^$]*\$|[^*$]|\$(?!.*\$))+?)(?<!\s)(?P=stars)""",
    re.VERBOSE,
)
_MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)(?![A-Za-z])")


class Span(NamedTuple):
    kind: Literal["text", "formula", "number"]
    text: str
    bold: bool = False
    italic: bool = False


class Paragraph(NamedTuple):
    spans: tuple[Span, ...]
    is_item: bool


@lru_cache(maxsize=256)
def paragraphs(text: str) -> tuple[Paragraph, ...]:
    """One for each line."""
    lines = [line.strip() for line in text[:MAX_TEXT].splitlines() if line.strip()]
    return tuple(Paragraph(tuple(_spans(line.removeprefix("- "))), line.startswith("- ")) for line in lines)


def marked(text: str, kind: str) -> list[str]:
    return [span.text for paragraph in paragraphs(text) for span in paragraph.spans if span.kind == kind]


def check_backslashes(text: str) -> None:
    r"""In TOML's double quotes, the start of \frac, \beta or \theta turns into a control character."""
    if re.search(r"[\f\b]|\$[^$\n]*\t[a-z]", text):
        raise Refusal("a formula has lost a backslash. Put the text in 'single quotes'.")


def check_formula(tex: str) -> None:
    if len(tex) > _MAX_FORMULA:
        raise Refusal(f"the formula {quoted(tex)} is longer than the limit of {_MAX_FORMULA} characters.")
    if _MACRO.search(tex):
        raise Refusal(f"the formula {quoted(tex)} may not define commands.")
    bare = re.sub(r"\\[\\{}]", "", tex)
    if bare.count("{") != bare.count("}"):
        raise Refusal(f"the braces of the formula {quoted(tex)} do not pair up.")


def _spans(line: str, bold: bool = False, italic: bool = False) -> list[Span]:
    spans, done = [], 0
    for mark in _MARKS.finditer(line):
        spans.append(Span("text", line[done : mark.start()] + (mark["escaped"] or ""), bold, italic))
        if mark["stars"]:
            spans += _spans(mark["stressed"], bold or mark["stars"] == "**", italic or mark["stars"] == "*")
        elif mark["formula"]:
            spans.append(Span("formula", mark["formula"]))
        elif mark["number"]:
            spans.append(Span("number", mark["number"], bold=True))
        done = mark.end()
    return [span for span in (*spans, Span("text", line[done:], bold, italic)) if span.text]
