"""Puts a scene's tables inside it, so that a lesson is one file."""

import csv
import io
import math

import numpy as np

from nnviz.data.source import naming, table_of
from nnviz.data.table import Column
from nnviz.spec.data import MAX_PASTED, PASTED, READING, DataSpec
from nnviz.spec.experiment import Experiment
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene


def self_contained(scene: Scene) -> Scene:
    company = scene.company
    for ghost in company.ghosts:
        company = company.with_edited(ghost.number, experiment=_embedded(ghost.experiment))
    return scene.having(experiment=_embedded(scene.experiment), company=company)


def _embedded(experiment: Experiment) -> Experiment:
    if not (data := experiment.data).is_file:
        return experiment
    with naming(data):
        pasted = _pasted(data)
    values = {f"data.{key}": getattr(pasted, key) for key in ("source", "text", *READING)}
    return Experiment.of(experiment.start.updated(values), experiment.changes)


def _pasted(data: DataSpec) -> DataSpec:
    """As a clean CSV file, whatever it was, and without the columns that nnviz leaves out."""
    columns = [column for column in table_of(data).columns if column.kind != "ignored"]
    too_large = Refusal(f"is too large to go inside a lesson, where the limit is {MAX_PASTED:,} characters.")
    if 2 * sum(len(column.values) for column in columns) > MAX_PASTED:
        raise too_large
    text = io.StringIO()
    rows = zip(*([column.name, *_cells(column)] for column in columns), strict=True)
    csv.writer(text, lineterminator="\n").writerows(rows)
    if len(text.getvalue()) > MAX_PASTED:
        raise too_large
    pasted = DataSpec(source=PASTED, text=text.getvalue(), decimal=".", header=True)
    again = table_of(pasted).columns
    if len(again) != len(columns) or not all(map(_is_same, columns, again)):
        raise Refusal("would read differently from inside a lesson. Save it as a plain CSV file, and open that.")
    return pasted


def _cells(column: Column) -> list[str]:
    def cell(value: float) -> str:
        return column.categories[int(value)] if column.categories else repr(value).removesuffix(".0")

    return ["NA" if math.isnan(value) else cell(value) for value in column.values.tolist()]


def _is_same(one: Column, other: Column) -> bool:
    is_alike = (one.name, one.kind, one.categories) == (other.name, other.kind, other.categories)
    return is_alike and np.array_equal(one.values, other.values, equal_nan=True)
