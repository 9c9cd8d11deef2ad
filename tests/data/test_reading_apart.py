import shutil
import threading
from concurrent.futures import CancelledError
from pathlib import Path

import numpy as np
import pytest

from nnviz.data.reader import Ambiguity, ReadOptions, read_table
from nnviz.data.reading_apart import read_apart
from nnviz.processes import child
from nnviz.spec.refusal import Refusal


def test_another_process_gives_the_same_table_or_the_same_question(tmp_path):
    (path := tmp_path / "a.csv").write_text("a;b\n1,234;u\n2,345;v\n")
    with pytest.raises(Ambiguity, match="may have decimals or thousands") as question:
        read_apart(path, ReadOptions(), print)
    assert question.value.key == "decimal"
    shares, options = [], ReadOptions(decimal=",")
    for apart, here in zip(
        read_apart(path, options, shares.append).columns, read_table(path, options).columns, strict=True
    ):
        assert (apart.name, apart.categories) == (here.name, here.categories)
        assert np.array_equal(apart.values, here.values)
    assert shares == sorted(shares)
    assert shares[0] == 0 < shares[-1]


def test_a_reader_that_says_nothing_can_be_cancelled(tmp_path, monkeypatch):
    def cancel(share):
        if len(calls) > 1:
            raise CancelledError
        calls.append(share)

    calls, threads = [], threading.active_count()
    monkeypatch.setattr(child, "_PROGRAM", "import time; time.sleep(1000)")
    with pytest.raises(CancelledError):
        read_apart(tmp_path / "a.csv", ReadOptions(), cancel)
    assert threading.active_count() <= threads


def test_a_reader_that_dies_is_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setattr(child, "_PROGRAM", "pass")
    with pytest.raises(Refusal, match="the reader stopped"):
        read_apart(tmp_path / "a.csv", ReadOptions(), print)


def test_a_package_installed_beside_nnviz_does_not_replace_the_standard_library(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    shutil.copytree(Path(child.__file__).parents[1], site / "nnviz", ignore=shutil.ignore_patterns("resources"))
    (site / "csv.py").write_text("raise ImportError('an old backport')")
    (site / "nnviz" / "where.py").write_text("import csv\ndef say(connection): connection.send(__file__)")
    monkeypatch.setattr(child, "__file__", str(site / "nnviz" / "processes" / "child.py"))
    process = child.ChildProcess("nnviz.where:say")
    said = process.connection.receive(60)
    process.stop()
    assert Path(said.strip()) == site / "nnviz" / "where.py"
