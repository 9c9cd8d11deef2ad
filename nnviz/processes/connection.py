"""Messages in both directions over two pipes. Neither side ever waits for the other to read."""

from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any

from nnviz.processes.pickling import Pickling

_LENGTH_BYTES = 8


class Connection:
    """Any thread may send, and one thread receives. Its own two threads only move bytes."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], on_end: Callable[[], None] = lambda: None) -> None:
        # Both are called on the reading thread. `on_arrival` is also called when the connection closes.
        self.on_arrival: Callable[[], None] = lambda: None
        self.on_end = on_end
        self._pickling, self._sending = Pickling(), Lock()
        self._inbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._reader = Thread(target=self._read, args=(incoming,), name="nnviz receiving", daemon=True)
        self._writer = Thread(target=self._write, args=(outgoing,), name="nnviz sending", daemon=True)
        self._reader.start()
        self._writer.start()

    @property
    def has_messages(self) -> bool:
        return not self._inbox.empty()

    def send(self, message: object) -> None:
        with self._sending:
            self._outbox.put(self._pickling.dumps(message))

    def receive(self, timeout: float | None = None) -> Any:
        """Raises queue.Empty after the timeout, and EOFError once the other side has gone."""
        if (content := self._inbox.get(timeout=timeout)) is None:
            self._inbox.put(None)
            raise EOFError
        return self._pickling.loads(content)

    def close(self, seconds: float | None = 0.0) -> None:
        """Sends the queued messages, then closes the outgoing pipe."""
        self._outbox.put(None)
        self._writer.join(seconds)

    def wait_for_the_end(self, seconds: float | None = None) -> None:
        self._reader.join(seconds)

    def _read(self, file: IO[bytes]) -> None:
        with suppress(OSError), file:
            while len(header := file.read(_LENGTH_BYTES)) == _LENGTH_BYTES:
                if len(content := file.read(length := int.from_bytes(header))) < length:
                    break
                self._inbox.put(content)
                self.on_arrival()
        self.on_end()
        self._inbox.put(None)
        self.on_arrival()

    def _write(self, file: IO[bytes]) -> None:
        with suppress(OSError), file:
            while (content := self._outbox.get()) is not None:
                file.writelines((len(content).to_bytes(_LENGTH_BYTES), content))
                file.flush()
