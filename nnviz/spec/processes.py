"""Starts a function of nnviz in a child process."""

import subprocess
import sys
from pathlib import Path
from typing import Any

# The child loads this very nnviz by its location. Putting its folder first on sys.path would let anything installed
# beside it replace a module of the standard library.
_PROGRAM = """
import importlib.machinery, importlib.util, pkgutil, sys
folder, function = sys.argv[1:]
sys.path.append(folder)
spec = importlib.machinery.PathFinder.find_spec("nnviz", [folder])
sys.modules["nnviz"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["nnviz"])
pkgutil.resolve_name(function)()
"""


def start_child(function: str, **options: Any) -> "subprocess.Popen[Any]":
    """`function` is written "module:name". The child's input and output are pipes."""
    return subprocess.Popen(
        # With -P, no file in the user's folder stands in for a module.
        [sys.executable, "-P", "-c", _PROGRAM, str(Path(__file__).parents[2]), function],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        start_new_session=True,  # Ctrl+C is for the parent, which then ends the child
        **options,
    )
