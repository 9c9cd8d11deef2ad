"""Finds the files that ship with nnviz."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries resources/ inside the package; a checkout has it beside the package.
_ROOT = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def asset(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)
