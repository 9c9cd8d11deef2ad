"""Reads a table and checks that it makes a valid data set, on a worker thread."""

import logging
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QObject, Qt, Signal, Slot

from nnviz.data.choices import with_choices
from nnviz.data.source import holding, table_of, title, with_table
from nnviz.data.table import Column, Table
from nnviz.data.tabular import tabular, without_codes_for_missing
from nnviz.messages.description import DataSummary
from nnviz.spec.data import DataSpec, LoadedTable
from nnviz.spec.refusal import Refusal

_TOO_FEW_TO_TEST = 25
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Outcome:
    data: DataSpec  # with the choices that were made for it
    table: Table | None = None
    summary: DataSummary | None = None  # None if there is a refusal
    refusal: Refusal | None = None

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The columns as training sees them, with codes such as -999 turned into missing values."""
        if self.table is None or self.summary is None:
            return self.table.columns if self.table else ()
        return without_codes_for_missing(self.table, self.data.missing or {}).columns


class Reading(QObject):
    """Only the latest request counts: an earlier one is cancelled."""

    progressed = Signal(float)
    finished = Signal(object)
    _done = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = ThreadPoolExecutor(1, "nnviz reading")
        self._ticket: object = None
        self._known: LoadedTable | None = None
        self._done.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._ticket is not None

    def start(self, data: DataSpec, is_new: bool = True) -> None:
        """If the table `is_new`, options that `data` leaves unset are chosen automatically."""
        self._ticket = ticket = object()
        self._worker.submit(self._work, ticket, data if data.loaded else data.but(loaded=self._known), is_new)

    def cancel(self) -> None:
        self._ticket = self._known = None

    def close(self) -> None:
        self.cancel()
        self._worker.shutdown(cancel_futures=True)

    def _work(self, ticket: object, data: DataSpec, is_new: bool) -> None:
        def report(share: float) -> None:
            if ticket is not self._ticket:
                raise CancelledError
            self.progressed.emit(share)

        table = None
        try:
            report(1 if data.loaded else 0)
            data = with_table(data, report, beside_a_window=True)
            table = table_of(data, report)
            data = data if data.loaded else holding(data, table)
            if table.rows < _TOO_FEW_TO_TEST and data.test_fraction is None:
                data = data.but(test_fraction=0.0)
            data = with_choices(data, table) if is_new else data
            outcome = Outcome(data, table, tabular(table, title(data), data, 0).summary)
        except CancelledError:
            return
        except Refusal as refusal:
            outcome = Outcome(data, table, refusal=refusal.with_traceback(None))
        except Exception as error:
            _log.exception("Reading a table failed")
            outcome = Outcome(data, refusal=Refusal(f"internal error: {type(error).__name__}: {error}"))
        self._done.emit(ticket, outcome)

    @Slot(object, object)
    def _deliver(self, ticket: object, outcome: Outcome) -> None:
        if ticket is self._ticket:
            self._ticket = None
            self._known = outcome.data.loaded
            self.finished.emit(outcome)
