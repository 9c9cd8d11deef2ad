"""Saved runs: a zip of plain arrays and one JSON manifest. Nothing in it is pickled. See docs/saved-runs.md."""

import io
import json
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import nn

from nnviz.data.embedding import UsedColumns
from nnviz.data.source import holding, table_of
from nnviz.data.table import Table
from nnviz.messages.arrays import Array
from nnviz.messages.frames import CURRENT
from nnviz.spec.backprop import OF_FORMAT_1
from nnviz.spec.changes import LiveChange
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.disk import read_bytes, write_whole
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import as_values, from_values
from nnviz.spec.module import PickledModule, needs_the_module
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.training.data_file import pack_datasets, pack_table, unpack_datasets, unpack_table
from nnviz.training.history_file import ArrayStore, pack_history, require, unpack_history
from nnviz.training.module_file import pack_module, unpack_module
from nnviz.training.run import Run

FORMAT = 2
_KIND = "nnviz run"
_MAX_MB = 1000
_ARRAY_HEADER = re.compile(
    rb"(?s:\x93NUMPY\x01\x00..)\{'descr': '[<>|](?:u(?=1)|[fi](?=[48]))(?P<bytes>\d)', "
    rb"'fortran_order': (?:False|True), 'shape': \((?P<shape>(?:0|[1-9]\d{0,9}),(?: (?:0|[1-9]\d{0,9}))?)\), \} *\n"
)
_HISTORY_BYTES, _LIGHT_HISTORY_BYTES = 64_000_000, 2_000_000

GivenModule = PickledModule | nn.Module | None


class SavedRun(NamedTuple):
    scene: Scene
    runs: Mapping[str, Run]


def copies_of_runs(scene: Scene, runs: Mapping[str, Run]) -> SavedRun:
    """Copies that training will not touch, so that another thread can write them."""
    return SavedRun(scene, {name: run.branch(run.experiment) for name, run in runs.items()})


def save_run(saved: SavedRun, path: Path, is_light: bool = False, keeps_unused_columns: bool = False) -> None:
    write_whole(path, pack_run(saved, path.absolute().parent, is_light, keeps_unused_columns))


def pack_run(saved: SavedRun, folder: Path, is_light: bool = False, keeps_unused_columns: bool = False) -> bytes:
    """Thins the histories in place, so pass it copies (see `copies_of_runs`).

    A light file has few checkpoints. Only nnviz's internal copies of open work keep a table's unused columns.
    """
    store = ArrayStore({})
    experiments, tables = _with_tables(saved.runs, keeps_unused_columns)
    distinct = list(dict.fromkeys(tables.values()))
    budget = (_LIGHT_HISTORY_BYTES if is_light else _HISTORY_BYTES) // len(saved.runs)
    comparisons = saved.scene.comparisons
    module = next((each.model.module for each in experiments.values() if each.model.kind == "module"), None)
    manifest = {
        "kind": _KIND,
        "format": FORMAT,
        "scene": saved.scene.model_dump(mode="json", exclude={"experiment", "comparisons"}, exclude_defaults=True),
        "rivals": comparisons.rivals,
        "ghosts": [dict(ghost) | {"experiment": None} for ghost in comparisons.ghosts],
        "tables": [pack_table(table, store) for table in distinct],
        "module": pack_module(module, store) if module else None,
        "runs": {
            name: {
                "experiment": as_values(experiments[name], folder),
                "live": [isinstance(change, LiveChange) for change in run.experiment.changes],
                "table": distinct.index(tables[name]) if name in tables else None,
                "datasets": pack_datasets(run, budget, store, only_the_ends=is_light),
                **pack_history(run, budget, store),
            }
            for name, run in saved.runs.items()
        },
    }
    content = io.BytesIO()
    np.savez(
        content, manifest=np.frombuffer(json.dumps(manifest).encode(), np.uint8), allow_pickle=False, **store.arrays
    )
    return content.getvalue()


def _with_tables(runs: Mapping[str, Run], keeps_all: bool) -> tuple[dict[str, Experiment], dict[str, Table]]:
    """The experiments and the tables to write, by the run's name."""
    experiments = {name: run.experiment for name, run in runs.items()}
    tables = {name: run.source.table for name, run in runs.items() if run.source.table}
    if keeps_all:
        return experiments, tables
    used = UsedColumns(experiments[name] for name in tables)
    pruned = {name: used.pruned(experiments[name]) for name in tables}
    return experiments | pruned, {name: used.table(experiments[name].data) for name in tables}


def open_run(path: Path, folder: Path | None = None, module: GivenModule = None) -> SavedRun:
    """The table's path is relative to `folder`, which defaults to the run file's folder.

    A run of a torch module needs that `module`, as the file has no code.
    """
    try:
        return unpack_run(read_bytes(path, _MAX_MB), folder or path.absolute().parent, module)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


def unpack_run(content: bytes, folder: Path, module: GivenModule = None) -> SavedRun:
    try:
        return _unpack(_arrays(content), folder, module)
    except Refusal:
        raise
    except LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError:
        raise Refusal("is a damaged run file.") from None


def _arrays(content: bytes) -> dict[str, Array]:
    if not content.startswith(b"PK"):
        raise Refusal("is not an nnviz run file." if content else "is empty.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "manifest.npy" not in archive.namelist():
                raise Refusal("is not an nnviz run file.")
            if sum(member.file_size for member in archive.infolist()) > _MAX_MB * 2**20:
                raise Refusal(f"unpacks to more than the limit of {_MAX_MB} MB.")
            # Reading a member whole checks its CRC.
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError:
        raise Refusal("is cut short or damaged. It may not have been copied whole.") from None
    # numpy before 2.2 saved the `allow_pickle` argument as if it were an array.
    return {name: _array(member) for name, member in members.items() if name != "allow_pickle"}


def _array(content: bytes) -> Array:
    """Accepts only the header format that numpy writes, because numpy evaluates it and allocates the size it claims."""
    header = _ARRAY_HEADER.match(content)
    if header is None or header.end() != 10 + int.from_bytes(content[8:10], "little"):
        raise ValueError("not a plain array")
    require(
        math.prod(map(int, re.findall(rb"\d+", header["shape"]))) * int(header["bytes"]) == len(content) - header.end()
    )
    array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _unpack(arrays: dict[str, Array], folder: Path, given: GivenModule) -> SavedRun:
    manifest, store = json.loads(arrays["manifest"].tobytes()), ArrayStore(arrays)
    if manifest.get("kind") != _KIND:
        raise Refusal("is not an nnviz run file.")
    require(isinstance(manifest["format"], int) and 1 <= manifest["format"] < 1000)
    if manifest["format"] > FORMAT:
        raise Refusal(
            f"has format {manifest['format']}, which needs a newer nnviz: this one reads formats up to {FORMAT}."
        )
    tables = [unpack_table(table, store) for table in manifest["tables"]]
    module = unpack_module(manifest["module"], store, given) if given is not None and manifest.get("module") else None
    runs = {}
    for name, packed in manifest["runs"].items():
        plain = from_values(packed["experiment"], folder)
        if plain.model.kind == "module":
            if module is None and name.startswith("ghost"):
                continue  # the run that it was compared with can still open
            if module is None:
                raise Refusal(needs_the_module("is a run of"))
            plain = plain.model_copy(update={"model": plain.model.model_copy(update={"module": module})})
        pairs = zip(plain.changes, packed["live"], strict=True)
        experiment = Experiment.of(plain.start, [LiveChange(**dict(c)) if is_live else c for c, is_live in pairs])
        # Use the saved table: opening a run file must never read another file.
        if experiment.data.is_own_table and experiment.model.kind != "surface":
            experiment = _with_saved_table(experiment, tables[packed["table"]])
        source = unpack_datasets(experiment, packed["datasets"] if manifest["format"] > 1 else [], store)
        run = Run(experiment, source)
        first_loss = run.history.scores.before(1)[1][0, 0]
        runs[name] = unpack_history(run, packed, store)
        if module and not math.isclose(first_loss, run.history.scores.before(1)[1][0, 0], rel_tol=1e-3):
            raise Refusal("the given model has the same parameters as the saved one, but computes something else.")
    named = ((ghost, f"ghost {ghost['number']}") for ghost in manifest["ghosts"])
    ghosts = [
        ghost | {"experiment": runs[name].experiment}
        for ghost, name in named
        if name in runs or name not in manifest["runs"]
    ]
    comparisons = Comparisons.read({"ghosts": ghosts, "rivals": manifest["rivals"]})
    scene = manifest["scene"]
    if manifest["format"] == 1:
        scene["backprop"] = {"page": OF_FORMAT_1.page, **scene.get("backprop", {})}
    return SavedRun(Scene.read(scene).having(experiment=runs[CURRENT].experiment, comparisons=comparisons), runs)


def _with_saved_table(experiment: Experiment, table: Table) -> Experiment:
    """Pasted text needs no saved table, unless an older version of the reader parsed it differently."""
    if not experiment.data.is_file:
        with suppress(Refusal):
            if table_of(experiment.data).digest == table.digest:
                return experiment
    return experiment.model_copy(update={"data": holding(experiment.data, table)})
