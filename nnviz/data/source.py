"""Where a run's data comes from."""

from pathlib import Path

from nnviz.data.bundled import bundled
from nnviz.data.dataset import Dataset
from nnviz.data.plane import generated, points
from nnviz.data.reader import ReadOptions, read_table
from nnviz.data.table import Table
from nnviz.data.tabular import tabular
from nnviz.spec.data import READING, DataSpec
from nnviz.spec.names import POINTS
from nnviz.spec.refusal import Refusal

_RECENT = 3


class Source:
    """Reads a table once and keeps it, so that a replay sees the same rows whatever happens to the file."""

    def __init__(self, data: DataSpec, table: Table | None = None) -> None:
        self._origin = _origin(data)
        self.table = table  # what the file held, if the source is a file
        self._recent: list[tuple[DataSpec, int, Dataset]] = []

    def serves(self, data: DataSpec) -> bool:
        return _origin(data) == self._origin

    def dataset(self, data: DataSpec, seed: int) -> Dataset:
        seed = seed if data.seed is None else data.seed
        for known_data, known_seed, dataset in self._recent:
            if known_seed == seed and (known_data is data or known_data == data):
                return dataset
        dataset = self._build(data, seed)
        self._recent = [(data, seed, dataset), *self._recent][:_RECENT]
        return dataset

    def _build(self, data: DataSpec, seed: int) -> Dataset:
        if data.is_generated:
            return generated(data, seed)
        if data.source == POINTS:
            return points(data, seed)
        if not data.is_file:
            return bundled(data, seed)
        path = Path(data.source)
        try:
            self.table = self.table or read_table(path, self._origin[1])
            return tabular(self.table, path.name, data, seed)
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {refusal}") from None


def _origin(data: DataSpec) -> tuple[str, ReadOptions]:
    return data.source, ReadOptions(**{key: getattr(data, key) for key in READING})
