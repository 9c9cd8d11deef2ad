import csv
import gzip
import io
import zipfile

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.catalogue import remarks_on
from nnviz.data import table_summary as account
from nnviz.data.reader import ReadOptions, read_table
from nnviz.data.source import Source
from nnviz.spec.experiment import Experiment
from nnviz.training.run import Run
from tests.data.reader.test_files import ods, xlsx, zipped
from tests.properties.spoiling import check_line, examples, or_refused, spoiled, spoiled_text

ROWS = [["id", "mass", "kind", "price"], *([i, i * 7 % 5 + 0.25, "uvw"[i % 3], i * i * 1.5] for i in range(1, 9))]
CELLS = ("NA", "?", "inf", "-inf", "1e999", "1e15", "1e-320", "1,5", "1.234", "(3)", "12 kg", "$5", "٣", "²", "Total")
CELLS += ("2024-01-31", "#DIV/0!", '"', "sep=;", "#", "mass", "9" * 400, "1_0", "\x1f", "\x85", "\ufeff")
XML = (*'<>/"&1-9Z', "&#0;", "&#xD800;", "99999999999", ' t="s"', ' t="d"', ' table:number-columns-repeated="99999999"')
OPTIONS = st.builds(ReadOptions, header=st.sampled_from([None, True, False]), decimal=st.sampled_from([None, ".", ","]))
DELIMITERS = st.sampled_from(",;\t| ")


def as_text(rows, delimiter, **dialect):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **dialect).writerows(
        row if isinstance(row, list) else [row] for row in rows
    )
    return text.getvalue()


def check(path, content, options):
    """What is read is sound, can be described, and trains or is refused."""
    path.write_bytes(content)
    table = run = None
    with or_refused():
        table = read_table(path, options)
    if table is None:
        return
    assert len({column.name for column in table.columns}) == len(table.columns)
    for column in table.columns:
        assert len(column.values) == table.rows > 0
        assert not (np.abs(column.values) > 1e15).any()
        assert account.figures(column).missing <= table.rows
    experiment = Experiment.read({"data": {"source": str(path)}})
    with or_refused():
        run = Run(experiment, Source(experiment.data, table))
    if run:
        run.advance(2)
        assert np.isfinite(run.quick_scores().train_loss)
    for line in (*table.notes, account.form(table), *(remarks_on(run) if run else ())):
        check_line(line)


@examples(50)
@given(rows=spoiled(ROWS, CELLS, CELLS), delimiter=DELIMITERS, options=OPTIONS, last=st.integers(1, len(ROWS)))
def test_spoiled_cells_give_a_table_or_a_refusal(tmp_path, rows, delimiter, options, last):
    check(tmp_path / "a.csv", as_text(rows[: -last + 1 or None], delimiter).encode(), options)


@examples(50)
@given(data=st.data(), delimiter=DELIMITERS, options=OPTIONS, encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_spoiled_text_gives_a_table_or_a_refusal(tmp_path, data, delimiter, options, encoding):
    text = data.draw(spoiled_text(as_text(ROWS, delimiter), (*CELLS, *'\n\r\0"', delimiter)))
    pack = data.draw(st.sampled_from([bytes, bytes, gzip.compress]))
    check(tmp_path / "a.csv", pack(text.encode(encoding, "replace")), options)


@examples(40)
@given(data=st.data(), write=st.sampled_from([xlsx, ods]), options=OPTIONS)
def test_a_spoiled_workbook_gives_a_table_or_a_refusal(tmp_path, data, write, options):
    content = write(Prices=ROWS)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    if name := data.draw(st.sampled_from([*[max(parts, key=lambda name: len(parts[name]))] * 5, *parts, None])):
        content = zipped(parts | {name: data.draw(spoiled_text(parts[name], XML))})
    else:
        content = data.draw(spoiled_text(content, (b"\0", b"\xff", b"\x01")))
    check(tmp_path / "a.xlsx", content, options)


@examples(40)
@given(
    rows=st.lists(st.tuples(*[st.floats(-1e15, 1e15) | st.integers(-999, 999)] * 3).map(list), min_size=1, max_size=5),
    form=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_numbers_come_back_exactly_in_any_dialect(tmp_path, rows, form, quoting, ending, encoding):
    delimiter, mark = form
    rows = [[0.5, 1.25, -2.5], *rows]  # which leaves no doubt about the mark
    cells = [["a", "b", "c"], *([str(value).replace(".", mark) for value in row] for row in rows)]
    text = as_text(cells, delimiter, quoting=quoting, lineterminator=ending)
    (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert np.column_stack([column.values for column in read_table(path).columns]).tolist() == rows
