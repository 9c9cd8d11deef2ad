"""Starts the engine process. This loads neither Qt nor torch, so the engine can load while the window does."""

from nnviz.processes.child import ChildProcess

SERVER = "nnviz.runtime.server:serve"


def start() -> ChildProcess:
    return ChildProcess(SERVER)
