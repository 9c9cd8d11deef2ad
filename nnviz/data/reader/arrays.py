"""Reads numpy's .npy and .npz files. Nothing is unpickled."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from tokenize import TokenError

import numpy as np

from nnviz.data.reader.columns import number_column, read_column
from nnviz.data.reader.grid import RawColumn, check_size
from nnviz.data.reader.layout import distinct_names
from nnviz.data.reader.options import ReadOptions, Report
from nnviz.data.table import Column, Table
from nnviz.messages.arrays import Array
from nnviz.spec.refusal import Refusal, quoted

_NPY = b"\x93NUMPY"
_TARGET = re.compile("y|labels?|targets?", re.IGNORECASE)
_MOST_BYTES = 500 * 2**20


def is_numpy(content: bytes) -> bool:
    """An .npz file is recognised by its first member's name, which is in the zip's first header."""
    name = content[30 : 30 + int.from_bytes(content[26:28], "little")]
    return content.startswith(_NPY) or (content.startswith(b"PK\x03\x04") and name.endswith(b".npy"))


def numpy_table(content: bytes, options: ReadOptions, report: Report) -> Table:
    """Joins the arrays as columns, with a row for each sample: the inputs first, then the target."""
    try:
        arrays = _arrays(content)
    except Refusal:
        raise
    except ValueError, EOFError, OSError, RuntimeError, SyntaxError, TokenError, zipfile.BadZipFile, zlib.error:
        raise Refusal("is a damaged numpy file.") from None
    found = [column for name, array in _in_order(arrays) for column in _columns(name, array)]
    check_size(len(found[0][1]), len(found))
    columns, notes, rows = list[Column](), list[str](), list(range(1, len(found[0][1]) + 1))
    for name, (heading, values) in zip(distinct_names([heading for heading, _ in found]), found, strict=True):
        report(len(columns) / len(found))
        is_declared, is_number = name in (options.categories or ()), values.dtype.kind in "biuf"
        raw = RawColumn(name, heading, values.astype(float if is_number else str).tolist(), rows, "row")
        if is_number and not is_declared and not np.isnan(numbers := values.astype(float)).all():
            columns.append(number_column(raw, numbers, [], "", notes))
        else:
            columns.append(read_column(raw, ".", notes, is_declared))
    return Table(tuple(columns), tuple(notes), header=found[0][0] is not None, format="numpy")


def _in_order(arrays: dict[str, Array]) -> list[tuple[str, Array]]:
    shapes = ", ".join(f"{quoted(name or 'an array')} {array.shape}" for name, array in list(arrays.items())[:6])
    unclear = Refusal(
        f"has {shapes or 'no array'}. Save one array of inputs as x and one target for each row as y, "
        "or give the arrays to nnviz.build."
    )
    if len({len(array) for array in arrays.values()}) != 1 or not all(array.size for array in arrays.values()):
        raise unclear
    items = sorted(arrays.items(), key=lambda item: (bool(_TARGET.fullmatch(item[0])), item[1][0].size == 1))
    *inputs, (name, target) = items
    if not inputs:
        if target.ndim > 2:  # pictures with no labels
            raise unclear
        return items
    target = _without_one_hot(target)
    are_columns = all(array[0].size == 1 for _, array in inputs)
    if target[0].size > 1 or (len(inputs) > 1 and not are_columns):
        raise unclear
    return [*inputs, (name, target)]


def _arrays(content: bytes) -> dict[str, Array]:
    if content.startswith(_NPY):
        arrays = {"": _array(content)}
    else:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "manifest.npy" in archive.namelist():
                raise Refusal("is a saved run. Give it the ending .nnviz.")
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise Refusal(f"unpacks to more than the limit of {_MOST_BYTES // 2**20} MB.")
            arrays = {name.removesuffix(".npy"): _array(archive.read(name)) for name in archive.namelist()}
    return {name: array for name, array in arrays.items() if array.ndim}


def _array(content: bytes) -> Array:
    """Checks the header first, because numpy allocates whatever size the header claims."""
    file, npy = io.BytesIO(content), np.lib.format
    shape, _, dtype = (npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0)(file)
    if dtype.hasobject:
        raise Refusal("holds Python objects, which could run code. Save arrays of numbers or of str.")
    if math.prod(shape) * max(1, dtype.itemsize) > len(content):
        raise ValueError("cut short")
    return npy.read_array(io.BytesIO(content), allow_pickle=False)


def _without_one_hot(array: Array) -> Array:
    is_one_hot = array.ndim == 2 and array.shape[1] > 1 and array.dtype.kind in "biuf"
    is_one_hot = is_one_hot and np.isin(array, (0, 1)).all() and bool((array.sum(axis=1) == 1).all())
    return array.argmax(axis=1) if is_one_hot else array


def _columns(name: str, array: Array) -> Iterator[tuple[str | None, Array]]:
    if array.dtype.names:
        for field in array.dtype.names:
            yield from _columns(field, array[field])
        return
    if array.dtype.kind not in "biufUSM":
        raise Refusal(f"holds values of type {array.dtype}. Save arrays of real numbers or of str.")
    flat = np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array
    flat = flat.reshape(len(array), -1)
    check_size(*flat.shape)
    for place, values in enumerate(flat.T, start=1):
        yield (f"{name}{place}" if flat.shape[1] > 1 else name) if name else None, values
