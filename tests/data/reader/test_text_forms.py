"""A table reads the same however its text was laid out."""

import numpy as np
import pytest

from nnviz.data.reader import ReadOptions, table_from_text
from nnviz.spec.refusal import Refusal

HEADER = "size,price,kind\n"
ROWS = "1.5,1200,tea\n-2.25,35,black coffee\n3,41000,tea\n"
CLEAN = HEADER + ROWS
GERMAN = "size;price;kind\n1,5;1.200;tea\n-2,25;35;black coffee\n3;41.000;tea\n"

FORMS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", "  ").replace("black coffee", '"black coffee"'),
    "quoted decimal commas": 'size,price,kind\n"1,5",1200,tea\n"-2,25",35,black coffee\n3,41000,tea\n',
    "runs of spaces": ' size  price kind\n 1.5   1200\ttea\n-2.25    35\t"black coffee"\n 3    41000\ttea\n',
    "doubled tabs": 'size\tprice\tkind\n1.5\t\t1200\ttea\n-2.25\t35\t"black coffee"\n3\t41000\t\ttea\n',
    "numpy header": '# size price kind\n1.5 1200 tea\n-2.25 35 "black coffee"\n3 41000 tea\n',
    "markdown": "|size|price|kind|\n|---|---|---|\n|1.5|1200|tea|\n|-2.25|35|black coffee|\n|3|41000|tea|\n",
    "excel hint": "\ufeffsep=;\n" + GERMAN,
    "tabs after commas": CLEAN.replace(",", ",\t"),
    "double spacing": CLEAN.replace("\n", "\r\r\n"),
    "stray spaces": CLEAN.replace(",", " ,\xa0").replace("k c", "k\xa0 c"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiters below the header": HEADER + ROWS.replace("\n", ",\n"),
    "empty rows and columns": "\n,,,,\n" + "".join(f",{row}\n,,,\n" for row in CLEAN.splitlines()),
    "title": "Drinks\n" + CLEAN,
    "title with commas": "Drinks, hot, 2024\n\n" + CLEAN,
    "title with commas over semicolons": "Drinks, hot, 2024\n" + GERMAN,
    "padded title": "Drinks,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-01-05\nRows,3\nVersion,2\n\n" + CLEAN,
    "comments": "# made by hand, twice\n# 3 rows\n" + CLEAN.replace("\n3,", "\n# more, later\n3,"),
    "group names": "measured,,seen\n" + CLEAN,
    "units": HEADER + "(cm),(EUR),(text)\n" + ROWS,
    "dashes for units": HEADER + "-,-,-\n" + ROWS,
    "header again": CLEAN.replace("\n3,", f"\n{HEADER}3,"),
    "footer": CLEAN + "\nSource: a survey, 2024\n",
    "padded footer": CLEAN + "Source: a survey,,\n",
    "totals": CLEAN + "Total,42235,\n",
    "totals labelled last": CLEAN + "2.25,42235,Total\n",
    "averages and a count": CLEAN + "Average,14078,\n3 rows\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    size, price, kind = table_from_text(FORMS[form]).columns
    assert (size.name, price.name, kind.name) == ("size", "price", "kind")
    assert size.values.tolist() == [1.5, -2.25, 3]
    assert price.values.tolist() == [1200, 35, 41000]
    assert (kind.categories, kind.values.tolist()) == (("black coffee", "tea"), [1, 0, 1])


def test_the_table_says_how_it_was_read():
    table = table_from_text(GERMAN)
    assert (table.delimiter, table.decimal, table.header, table.notes) == (";", ",", True, ())


def test_skipped_lines_are_named():
    (note,) = table_from_text(f"Drinks\n\n{CLEAN}Total,42235,\n").notes
    assert "line 1 ('Drinks')" in note
    assert "line 7 ('Total, 42235')" in note


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        (ROWS, [1.5, 1200, 1]),
        ("Drinks\n" + ROWS, [1.5, 1200, 1]),
        ("?,1200,tea\n1,2,tea\n3,4,milk\n", [np.nan, 1200, 1]),
        ("1,2\n3,4\n5,6\n", [1, 2]),
        ("1,5;2\n3,5;4\n5,5;6\n", [1.5, 2]),
        ("1,5 2,5\n3,5 4,5\n5,5 6\n", [1.5, 2.5]),
        ("red,yes\nblue,yes\nred,no\n", [1, 1]),
        ("0,1,2\n1,1,0\n2,0,1\n", [0, 1, 2]),
    ],
)
def test_without_a_header_the_first_row_is_data(text, first_row):
    table = table_from_text(text)
    assert (table.header, table.rows, table.columns[1].name) == (False, 3, "column 2")
    np.testing.assert_array_equal([column.values[0] for column in table.columns], first_row)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,,a (2)\n1,2,7,4\n5,6,3,8\n", ["a", "a (3)", "column 3", "a (2)"]),
        ("colour,sold\nred,yes\nred,no\n", ["colour", "sold"]),
        ("land,2019,2020\nChad,5,6\nPeru,7,8\n", ["land", "2019", "2020"]),
        ("0,1,2\n0.5,1.5,2\n3,4,5\n", ["0", "1", "2"]),
        ("Na,K\n1,2\n3,4\n", ["Na", "K"]),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["column 1", "x", "y"]),
        ('"mass\n(g)",y\n1,2\n3,4\n', ["mass (g)", "y"]),
        ("price, net;tax, gross\n1,5;2\n3;4,5\n", ["price, net", "tax, gross"]),
        ("a;b\ntea, hot\0;1\nmilk, cold;2\n", ["a", "b"]),
        ("when,y\n5 Jan 2024,3\n6 Jan 2024,4\n", ["when", "y"]),
        ("Run,A7\nSamples,2\n\nkind,y\na,1\nb,2\n", ["kind", "y"]),
        ("body mass\n1.5\n2.5\n", ["body mass"]),
    ],
)
def test_names_come_from_the_header(text, names):
    table = table_from_text(text)
    assert ([column.name for column in table.columns], table.rows) == (names, 2)


def test_a_doubtful_header_is_refused_until_the_option_settles_it():
    text = "depth,400,500\n1,2,3\n4,5,6\n"
    with pytest.raises(Refusal, match=r"line 1 .*depth.* set header = true"):
        table_from_text(text)
    assert table_from_text(text, ReadOptions(header=True)).columns[1].name == "400"
    assert table_from_text(text, ReadOptions(header=False)).columns[1].values.tolist() == [400, 2, 5]


def test_numbers_can_be_declared_a_header():
    assert table_from_text("7,9\n1,2\n", ReadOptions(header=True)).columns[1].name == "9"


def test_a_row_of_sums_needs_no_label():
    table = table_from_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(1, 7)) + "21,91\n")
    assert table.rows == 6
    assert "line 8" in table.notes[0]


@pytest.mark.parametrize("last_row", ["c,3,6", "Average,3,6", "a,NA,NA", "a,,"])
def test_a_last_row_of_data_is_no_footer(last_row):
    assert table_from_text(f"kind,x,y\na,1,2\nb,2,4\n{last_row}\n").rows == 3


@pytest.mark.parametrize("row", range(4))
def test_a_slip_in_the_only_number_column_makes_no_header_or_footer(row):
    rows = [f"{'oops' if x == row else x},{'ab'[x % 2]}" for x in range(4)]
    table = table_from_text("\n".join(["x,kind", *rows]))
    assert (table.columns[0].name, table.rows) == ("x", 4)
    assert f"'oops' on line {row + 2}" in table.notes[0]


def test_a_short_row_is_filled_with_gaps_and_noted():
    table = table_from_text("x,y,z\n1,2,3\n4,5\n7,8,9\n1,1,1\n")
    np.testing.assert_array_equal(table.columns[2].values, [3, np.nan, 9, 1])
    assert "line 3" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("x,y\n", "no rows of data"),
        ("Drinks\n\nx,y,z\n", "no rows of data"),
        ("x,y\n1,2\n3,4,5\n6,7\n8,9\n", "line 3 .* has 3 cells, not 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2 .* more cells than line 1 .* semicolons"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n1 1 1\n", "line 3 .* has 2 cells, not 3"),
        ('x,y\n1,a\n2,"b\n3,c\n', "line 3 .* quote that is not closed"),
        ('[{"x": 1}, {"x": 2}]', "is JSON"),
    ],
)
def test_what_cannot_be_a_table_is_refused_with_the_cause(text, message):
    with pytest.raises(Refusal, match=message):
        table_from_text(text)
