"""What the cells of a column are taken to mean."""

import numpy as np
import pytest

from nnviz.data.reader import ReadOptions, table_from_text
from nnviz.spec.refusal import Refusal

GAP = np.nan


def read(cells, name="x", delimiter=";", **options):
    """The cells as a column beside one of whole numbers, and the table's notes."""
    rows = [f'"{name}"{delimiter}y', *(f'"{cell}"{delimiter}{row % 3}' for row, cell in enumerate(cells))]
    table = table_from_text("\n".join(rows), ReadOptions(**options))
    assert table.rows == len(cells)
    return table.columns[0], " ".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["1.234,5", "2.000", "1,5e3"], [1234.5, 2000, 1500]),
        (["1\u202f234,5", "2\xa0000", "3 000 000"], [1234.5, 2000, 3e6]),
        (["1'234.5", "2’000", "3."], [1234.5, 2000, 3]),
        (["0,125", "1,250", "7"], [0.125, 1.25, 7]),
        (["−1.5", "(2)", "3-", "+4"], [-1.5, -2, -3, 4]),
        (["$1.50", "-$2", "$-3", "4"], [1.5, -2, -3, 4]),
        (["1,50 €", "2 €", "1.000 €"], [1.5, 2, 1000]),
        (["'1.5'", "'2", "3"], [1.5, 2, 3]),
        (["12%", "7.5 %", "100%"], [12, 7.5, 100]),
        (["12 kg", "7kg", "1 kg"], [12, 7, 1]),
        (["1", "", "NA", "?", "n/a", "NaN", "-", "#DIV/0!", "null", "2"], [1, *[GAP] * 8, 2]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, values):
    column, notes = read(cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(column.values, values)
    assert "missing" not in notes


@pytest.mark.parametrize(("cell", "delimiter"), [("1,234", ";"), ("1.234", ";"), ("1,234", "\t")])
def test_a_mark_that_could_be_either_is_refused(cell, delimiter):
    with pytest.raises(Refusal, match=f"'{cell}' on line 3 .* set decimal = \",\""):
        read(["5", cell, "7"], delimiter=delimiter)


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.234), (".", 1234)])
def test_the_decimal_option_settles_the_mark(decimal, value):
    assert read(["5", "1,234"], decimal=decimal)[0].values[1] == value


def test_between_commas_a_quoted_comma_is_taken_for_thousands_and_noted():
    column, notes = read(["5", "1,234"], delimiter=",")
    assert column.values[1] == 1234
    assert "'1,234' on line 3" in notes


@pytest.mark.parametrize("slip", ["1O", "2..5", "1_0", "about 3", "2,5", "5%", "inf", "-1e300"])
def test_a_slip_among_numbers_counts_as_missing_and_is_named(slip):
    column, notes = read(["1.5", "2.5", slip, "4.5"])
    np.testing.assert_array_equal(column.values, [1.5, 2.5, GAP, 4.5])
    assert f"{slip!r} on line 4" in notes


def test_grades_that_are_partly_numbers_are_categories_and_noted():
    column, notes = read(["1", "2", "3+"] * 4)
    assert column.categories == ("1", "2", "3+")
    assert "'3+' on line 4" in notes


def test_spellings_of_one_category_are_merged_under_the_commonest():
    column, _ = read(["TEA", "tea ", "tea ", "Tea.", "cafe\u0301", "café", "NA"])
    assert column.categories == ("café", "tea")
    np.testing.assert_array_equal(column.values, [1, 1, 1, 1, 0, 0, GAP])


@pytest.mark.parametrize("cells", [["+", "-"], ["none", "some"], ["K", "Na"], ["1st", "2nd", "3rd"]])
def test_words_that_resemble_gaps_or_numbers_stay_categories(cells):
    assert read(cells * 3)[0].categories == tuple(cells)


@pytest.mark.parametrize(
    ("name", "cells", "why"),
    [
        ("", [0, 1, 2], "numbers the rows"),
        ("No.", [1, 2, 5], "numbers the rows"),
        ("PassengerId", [907, 12, 455], "an id"),
        ("name", ["Ann", "Bo", "Cy"], "its own text"),
        ("code", [f"K{n}" for n in range(12)], "its own text"),
        ("town", [f"T{n % 150}" for n in range(600)], "150 different texts"),
        ("seen", ["2024-01-05", "2024-01-05", "2024-02-01 10:30"], "dates"),
        ("seen", ["31.01.2024", "1/2/24", "3 Feb 2024"], "dates"),
        ("date", [45296, 45300, 45310], "dates"),
        ("why", ["it was far too cold", "", "", "", "the nest was never found"], "free text"),
        ("card", [10**17, 10**17 + 999, 10**18], "past 1e+15"),
        ("level", [1, 2, "low", 3, 4, "high", 5], "'low' on line 4"),
        ("spare", ["", "NA", ""], "empty"),
    ],
)
def test_columns_with_nothing_to_learn_are_ignored_with_the_reason(name, cells, why):
    column, _ = read(cells, name)
    assert column.kind == "ignored"
    assert why in column.why_ignored


@pytest.mark.parametrize("name", ["x", "year", "acid", "uv index", "NO"])
def test_counting_numbers_under_an_ordinary_name_are_data(name):
    assert read([1, 2, 3], name)[0].values.tolist() == [1, 2, 3]


def test_three_rows_can_be_three_classes():
    assert read(["cat", "dog", "ant"], "label")[0].categories == ("ant", "cat", "dog")
