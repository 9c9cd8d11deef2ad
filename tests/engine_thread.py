"""An engine on a thread of the tests' own process, which has torch loaded already, and can be patched.

It talks over real pipes, so every message is pickled as it is for a process.
"""

import os
from threading import Thread

from nnviz.processes.connection import Connection
from nnviz.runtime.loop import Loop


class EngineThread:
    def __init__(self):
        commands, frames = os.pipe(), os.pipe()
        self.connection = Connection(os.fdopen(frames[0], "rb"), os.fdopen(commands[1], "wb"))
        self._theirs = Connection(os.fdopen(commands[0], "rb"), os.fdopen(frames[1], "wb"))
        self._thread = Thread(target=self._serve, name="nnviz model", daemon=True)
        self._thread.start()

    @property
    def is_running(self):
        return self._thread.is_alive()

    def stop(self, seconds=None):
        self.connection.close(None)
        self._thread.join()
        self.connection.wait_for_the_end()

    def _serve(self):
        Loop(self._theirs).run()
        self._theirs.close(None)
