"""Subtotals, quoted lines, short files in a code page, progress and cancelling."""

import pytest

from nnviz.data.reader import Ambiguity, read_table, table_from_text
from nnviz.spec.names import MAX_ROWS
from nnviz.spec.refusal import Refusal


@pytest.mark.parametrize("label", ["Total", "Subtotal", "North Total"])
def test_subtotals_are_skipped_and_noted(label):
    table = table_from_text(f"kind,a,b\nx,1,2\ny,2,5\n{label},3,7\nx,4,1\ny,4,2\n{label},8,3\nTotal,11,10\n")
    assert table.columns[0].categories == ("x", "y")
    assert table.columns[1].values.tolist() == [1, 2, 4, 4]
    assert f"line 4 ('{label}, 3, 7')" in table.notes[0]


def test_a_total_that_is_no_sum_stays_and_is_pointed_out():
    table = table_from_text("eclipse,minutes\nTotal,4\nPartial,9\nTotal,2\nPartial,7\n")
    assert table.rows == 4
    assert "'Total' is read as a category" in table.notes[0]


@pytest.mark.parametrize("text", ['"a,b"\r\n"1.5,""x, y"""\r\n"2,z"\r\n', '"a;b"\n"1,5;x, y"\n"2;z"\n'])
def test_lines_that_are_quoted_as_a_whole_are_split(text):
    a, b = table_from_text(text).columns
    assert (a.values.tolist(), b.categories) == ([1.5, 2], ("x, y", "z"))


@pytest.mark.parametrize(
    ("name", "encoding"), [("Größe", "cp1252"), ("durée", "cp1252"), ("身高体重类别", "gbk"), ("身高體重類別", "cp950")]
)
def test_one_word_is_enough_to_tell_a_code_page(tmp_path, name, encoding):
    (path := tmp_path / "t.csv").write_bytes(f"{name},y\n1,2\n3,4\n".encode(encoding))
    assert read_table(path).columns[0].name == name


def test_an_ambiguity_names_the_option_that_settles_it():
    with pytest.raises(Ambiguity) as raised:
        table_from_text("a;b\n1,234;2\n2,345;4\n")
    assert raised.value.key == "decimal"


def test_progress_rises_and_a_report_can_cancel():
    text, shares = "a,b\n" + "1.23456789,2.3456789012345\n" * 50_000, []
    table_from_text(text, report=shares.append)
    assert len(shares) >= 4
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        table_from_text(text, report=lambda share: 1 / 0)


def test_too_many_rows_are_refused_before_any_is_split_but_empty_ones_do_not_count():
    shares = []
    with pytest.raises(Refusal, match="limit of 200,000 rows"):
        table_from_text("a,b\n" + '1,"x"\n' * (2 * MAX_ROWS), report=shares.append)
    assert not shares
    assert table_from_text("a,b\n1,2\n3,4\n" + ",\n" * (MAX_ROWS + 1000)).rows == 2
