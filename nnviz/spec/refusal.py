"""The one error that users see."""

import difflib
from collections.abc import Iterable


class Refusal(ValueError):
    """Input that nnviz cannot use. The message is one plain-text line that names the cause."""


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The nearest valid choice, or the choices themselves when none is near."""
    known = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(wrong.casefold()[:100], known, n=1):
        return f"Did you mean {quoted(known[nearest[0]])}?"
    listed = ", ".join(quoted(choice) for choice in list(known.values())[:20])
    return f"Choose from {listed}{', …' if len(known) > 20 else '.'}"
