"""`nnviz data`."""

import json
import subprocess
import sys

import pytest

TEXT = "Drinks\n\nid;size;kind\n1;1,5;tea\n2;NA;milk\n3;4,5;tea\n"


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "drinks.csv").write_text(TEXT)
    return path


def test_json_has_rows_and_columns(nnviz, table):
    status, output, _ = nnviz("data", table, "--json")
    report = json.loads(output)
    assert (status, report["rows"], report["target"], report["task"]) == (0, 3, "kind", "classification")
    assert [[column[key] for key in ("name", "kind", "missing", "mean")] for column in report["columns"]] == [
        ["id", "ignored", 0, None],
        ["size", "number", 1, 3.0],
        ["kind", "category", 0, None],
    ]


def test_people_are_told_the_form_the_task_and_what_was_left_out(nnviz, table):
    _, output, _ = nnviz("data", table, "--target", "size")
    for words in ("semicolons · decimal commas", "Predicts “size”, a number", "line 1 ('Drinks')", "1 of 3 rows"):
        assert words in output


def test_a_bad_target_or_an_ambiguity_is_one_line_and_an_option_settles_it(nnviz, table):
    status, _, errors = nnviz("data", table, "--target", "sise")
    assert (status, errors) == (2, "nnviz: drinks.csv: data.target: there is no column 'sise'. Did you mean 'size'?\n")
    table.write_text("a;b\n1,234;2\n1,236;4\n")
    assert nnviz("data", table)[0] == 2
    assert json.loads(nnviz("data", table, "--decimal", ",", "--json")[1])["columns"][0]["mean"] == pytest.approx(1.235)


def test_a_table_with_nothing_to_learn_is_still_described(nnviz, table):
    table.write_text("x,y\n1,a\n2,a\n")
    report = json.loads(nnviz("data", table, "--json")[1])
    assert (report["rows"], report["task"]) == (2, None)
    assert "only one class" in report["notes"][-1]


def test_it_imports_neither_qt_nor_torch(table):
    script = "import sys; from nnviz.cli import main; main(); assert not {'PySide6', 'torch'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, "data", table], capture_output=True).returncode == 0
