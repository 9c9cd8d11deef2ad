"""Where a run's data comes from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nnviz.data.bundled import bundled, bundled_table
from nnviz.data.dataset import Dataset, Rows
from nnviz.data.drawn import drawn_on
from nnviz.data.plane import generated, points
from nnviz.data.reader import ReadOptions, Report, ignore_progress, read_table, table_from_text
from nnviz.data.reading_apart import read_apart
from nnviz.data.table import Table
from nnviz.data.tabular import tabular
from nnviz.messages.arrays import Array
from nnviz.spec.data import PASTED, READING, DataSpec, LoadedTable
from nnviz.spec.names import POINTS, label
from nnviz.spec.refusal import Refusal

_RECENT = 3
_QUICK_BYTES = 200_000  # reading a smaller file takes less time than starting a process
# From a saved run: its training and test rows, or the side of the split that each row of a table was on.
SavedRows = tuple[Rows, Rows] | Array


class Source:
    """Makes a run's data sets, all from one reading of its table."""

    def __init__(self, data: DataSpec, table: Table | None = None) -> None:
        self._table_key = data.table_key
        self.table = table  # what the file or the pasted text held
        # Saved rows replace random draws, which another version of numpy may make differently.
        self.saved: list[tuple[object, SavedRows]] = []
        self._recent: list[tuple[DataSpec, int, Dataset]] = []
        self._undrawn: tuple[DataSpec, int, Dataset] | None = None

    def serves(self, data: DataSpec) -> bool:
        return data.table_key == self._table_key

    def dataset(self, data: DataSpec, seed: int) -> Dataset:
        seed = seed if data.seed is None else data.seed
        known = (each for known_data, known_seed, each in self._recent if (known_seed, known_data) == (seed, data))
        dataset = next(known, None) or self._build(data, seed)
        self._recent = [(data, seed, dataset), *(entry for entry in self._recent if entry[2] is not dataset)][:_RECENT]
        return dataset

    def _build(self, data: DataSpec, seed: int) -> Dataset:
        key = rows_key(data, seed)
        saved = next((rows for known, rows in self.saved if known == key), None)
        if isinstance(saved, tuple):
            return self._made(data, seed, None).with_saved_rows(*saved)
        return self._made(data, seed, saved)

    def _made(self, data: DataSpec, seed: int, sides: Array | None) -> Dataset:
        if data.drawn or data.drawing:
            # Every stroke starts from the same rows, which are built once.
            plain = data.model_copy(update={"drawn": None, "drawing": None, "drawn_on": None})
            if self._undrawn is None or self._undrawn[:2] != (plain, seed):
                self._undrawn = plain, seed, self._build(plain, seed)
            return drawn_on(self._undrawn[2], data)
        if data.is_generated:
            return generated(data, seed)
        if data.source == POINTS:
            return points(data, seed, sides)
        if not data.is_own_table:
            return bundled(data, seed, sides)
        with naming(data):
            self.table = self.table or table_of(data)
            return tabular(self.table, title(data), data, seed, sides=sides)


def rows_key(data: DataSpec, seed: int) -> object:
    """A key that is equal for data sets that differ only in their features or standardisation."""
    encoding = ("standardize",) if data.drawn or data.drawing else ("standardize", "features")
    return data.model_copy(update=dict.fromkeys((*encoding, "seed"))), seed


def title(data: DataSpec) -> str:
    if data.is_file:
        return Path(data.source).name
    return f"{label(data.source)} table" if data.source == PASTED else label(data.source)


@contextmanager
def naming(data: DataSpec) -> Iterator[None]:
    """Prefixes any Refusal with the table's name."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{title(data)}: {refusal}") from None


def table_of(data: DataSpec, report: Report = ignore_progress) -> Table:
    if data.loaded:
        table: Table = data.loaded.table
        return table
    if data.text is not None:
        return table_from_text(data.text, _options(data), report)
    if not data.is_file:
        return bundled_table(data.source)
    return read_table(Path(data.source), _options(data), report)


def with_table(data: DataSpec, report: Report = ignore_progress, beside_a_window: bool = False) -> DataSpec:
    """Reads the table's file into `data.loaded`, unless already done, so that the experiment carries its rows."""
    if data.loaded or not data.is_file:
        return data
    stamp = file_stamp(data)
    is_apart = beside_a_window and stamp is not None and stamp[0] > _QUICK_BYTES
    table = read_apart(Path(data.source), _options(data), report) if is_apart else table_of(data, report)
    return holding(data, table, stamp)


def holding(data: DataSpec, table: Table, stamp: object = None) -> DataSpec:
    return data.model_copy(update={"loaded": LoadedTable(data.origin, table.digest, table, stamp)})


def file_stamp(data: DataSpec) -> tuple[int, int, int] | None:
    try:
        status = Path(data.source).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _options(data: DataSpec) -> ReadOptions:
    return ReadOptions(**{key: getattr(data, key) for key in READING})
