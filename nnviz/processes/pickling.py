"""Pickles messages so that each immutable value crosses a connection only once.

The sender numbers every frozen dataclass and spec that it sends, and afterwards sends only the number. The receiver
keeps the value until the sender's copy is deleted. A frame therefore costs only what has changed since the last one.
"""

import io
import pickle
import weakref
from collections import deque
from functools import cache
from itertools import count
from typing import Any

from nnviz.spec.data import DataSpec, LoadedTable
from nnviz.spec.fields import Spec
from nnviz.spec.module import PickledModule

# These can be megabytes. One that comes back from the other process is replaced by the original.
_LARGE = (DataSpec, LoadedTable, PickledModule)


class Pickling:
    """One end of a connection. `dumps` and `loads` must each see the messages in order."""

    def __init__(self) -> None:
        self._numbers = count()
        self._sent: dict[int, tuple[int, weakref.ref[Any]]] = {}  # by the value's id
        self._deleted: deque[int] = deque()
        self._received: dict[int, object] = {}
        self._large: weakref.WeakKeyDictionary[object, weakref.ref[Any]] = weakref.WeakKeyDictionary()

    def dumps(self, message: object) -> bytes:
        file = io.BytesIO()
        pickler = _Pickler(file, self)
        pickler.dump(message)
        for value, number in pickler.new.values():  # only now, as pickling may fail
            self._note_as_sent(value, number)
        pickle.dump([self._deleted.popleft() for _ in range(len(self._deleted))], file)
        return file.getvalue()

    def loads(self, content: bytes) -> Any:
        file = io.BytesIO(content)
        message = _Unpickler(file, self).load()
        for number in pickle.load(file):
            del self._received[number]
        return message

    def _note_as_sent(self, value: object, number: int) -> None:
        sent, deleted, key = self._sent, self._deleted, id(value)
        sent[key] = number, weakref.ref(value, lambda _: deleted.append(sent.pop(key)[0]))
        if isinstance(value, _LARGE):
            self._large.setdefault(value, weakref.ref(value))

    def _new(self, number: int, kind: type, state: dict[str, Any]) -> object:
        value: Any = object.__new__(kind)
        if isinstance(value, Spec):
            value.__setstate__(state)
        else:
            vars(value).update(state)
        if isinstance(value, _LARGE):
            value = self._large.setdefault(value, weakref.ref(value))() or value
        self._received[number] = value
        return value

    def _known(self, number: int) -> object:
        return self._received[number]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, end: Pickling) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._end = end
        self.new: dict[int, tuple[object, int]] = {}

    def reducer_override(self, value: Any) -> Any:
        if not _is_immutable(type(value)):  # type: ignore[arg-type]
            return NotImplemented
        if sent := self._end._sent.get(id(value)):
            return Pickling._known, (sent[0],)
        _, number = self.new[id(value)] = value, next(self._end._numbers)
        return Pickling._new, (number, type(value), value.__getstate__() or {})


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, end: Pickling) -> None:
        super().__init__(file)
        self._end = end

    def find_class(self, module: str, name: str) -> Any:
        """The two methods that the pickler names are called on this end."""
        return getattr(self._end, name.rpartition(".")[2]) if module == __name__ else super().find_class(module, name)


@cache
def _is_immutable(kind: type) -> bool:
    return issubclass(kind, Spec) or bool(getattr(getattr(kind, "__dataclass_params__", None), "frozen", False))
