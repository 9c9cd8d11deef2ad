"""Encodings, compression, workbooks and limits."""

import gzip
import io
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from nnviz.assets import asset
from nnviz.data import reader
from nnviz.data.reader import ReadOptions, read_table
from nnviz.spec.names import MAX_FEATURES, MAX_ROWS
from nnviz.spec.refusal import Refusal

_LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TEXT = "Größe;Getränk\n1,5;Süßer Tee\n2,5;Heiße Schokolade\n3;Süßer Tee\n"
SHEET = [
    ["Drinks"],
    [],
    [None, "size", "kind"],
    [None, 1.234, "tea"],
    [None, "2,5", "milk"],
    [None, 3, "tea"],
]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (path := tmp_path / "table.csv").write_bytes(content)
        return read_table(path, ReadOptions(**options))

    return read


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def xlsx(**sheets):
    def cell(value, address):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        return "" if value is None else f'<c r="{address}"><v>{value}</v></c>'

    parts, listed, links = {}, "", ""
    for name, rows in sheets.items():
        cells = "".join(
            f'<row r="{r}">{"".join(cell(v, "ABCD"[c] + str(r)) for c, v in enumerate(row))}</row>'
            for r, row in enumerate(rows, 1)
        )
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
        listed += f'<sheet name="{name}" r:id="{name}"/>'
        links += f'<Relationship Id="{name}" Type="{_LINK}/worksheet" Target="worksheets/{name}.xml"/>'
    book = f'<Relationship Id="book" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/>'
    parts["_rels/.rels"] = f"<Relationships>{book}</Relationships>"
    parts["xl/workbook.xml"] = f'<workbook xmlns:r="{_LINK}"><sheets>{listed}</sheets></workbook>'
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped(parts)


def ods(**sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        number = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{number}/>"

    tables = ""
    for name, rows in sheets.items():
        cells = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        tables += f'<table:table table:name="{name}">{cells}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{tables}</office:document-content>",
        }
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encoding_and_compression_change_nothing(read, encoding, pack):
    size, drink = read(pack(TEXT.encode(encoding))).columns
    assert (size.name, size.values.tolist()) == ("Größe", [1.5, 2.5, 3])
    assert drink.categories == ("Heiße Schokolade", "Süßer Tee")


def test_the_encoding_option_is_obeyed(read):
    assert read(TEXT.encode("cp850"), encoding="cp850").columns[0].name == "Größe"
    with pytest.raises(Refusal, match="is not 'ascii' text"):
        read(TEXT.encode(), encoding="ascii")
    with pytest.raises(Refusal, match="no encoding 'klingon'"):
        read(TEXT.encode(), encoding="klingon")


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_a_workbook_gives_its_first_table_and_keeps_stored_numbers(read, workbook):
    table = read(workbook(Blank=[], Cover=[["Read me"]], Data=SHEET))
    assert (table.sheet, table.sheets) == ("Data", ("Blank", "Cover", "Data"))
    assert table.columns[0].values.tolist() == [1.234, 2.5, 3]
    assert table.columns[1].categories == ("milk", "tea")
    assert "row 1 ('Drinks')" in table.notes[-1]


def test_the_sheet_option_is_obeyed(read):
    content = xlsx(First=SHEET, Second=[["a", "b"], [1, 2]], Blank=[])
    assert read(content, sheet="Second").columns[1].name == "b"
    with pytest.raises(Refusal, match="Did you mean 'Second'"):
        read(content, sheet="secnd")
    with pytest.raises(Refusal, match="sheet 'Blank' is empty"):
        read(content, sheet="Blank")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"\x00\x01\x02\x03" * 50, "not a text file"),
        (gzip.compress(TEXT.encode())[:-12], "damaged gzip"),
        (xlsx(Data=SHEET)[:200], "is damaged"),
        (zipped({"a.txt": "a"}), "not an XLSX or ODS"),
        (b"x,y\n" + b"1,2\n" * (MAX_ROWS + 1), "limit of 200,000 rows"),
        (b"1," * MAX_FEATURES + b"1\n", "limit of 2,000 columns"),
        (b"a" * 2**21, "line longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(read, content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_for_packed_files_too(read, monkeypatch, pack):
    monkeypatch.setattr(reader, "MAX_MB", 1)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        read(pack(b"1,2\n" * 2**19))


@pytest.mark.parametrize(
    ("file", "rows", "columns", "first_number_mean"),
    [
        ("iris.csv", 150, 5, 5.8433),
        ("penguins.csv", 344, 8, 43.9219),
        ("california_housing.csv.gz", 20_640, 9, 3.8707),
    ],
)
def test_every_column_of_a_bundled_table_is_usable(file, rows, columns, first_number_mean):
    table = read_table(asset("data", file))
    assert (table.rows, len(table.columns), table.notes) == (rows, columns, ())
    assert all(column.kind != "ignored" for column in table.columns)
    first = next(column for column in table.columns if column.kind == "number")
    assert np.nanmean(first.values) == pytest.approx(first_number_mean, abs=1e-4)


_PIECES = [
    *',,;;\t \n\n\n\r"|.-#%\x00\xa0',
    "1",
    "2.5",
    "1,234",
    "x",
    "id",
    "NA",
    "inf",
    "1e99",
    "Total",
    "sep=",
]
_TABLE_LIKE = st.lists(st.sampled_from(_PIECES), max_size=60).map(lambda pieces: "".join(pieces).encode())
_STARTS = st.sampled_from([b"", b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe"])


@seed(0)
@settings(max_examples=400, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    content=_TABLE_LIKE | st.builds(bytes.__add__, _STARTS, st.binary()),
    header=st.sampled_from([None, True, False]),
    decimal=st.sampled_from([None, ".", ","]),
)
def test_any_bytes_give_a_sound_table_or_a_refusal(read, content, header, decimal):
    try:
        table = read(content, header=header, decimal=decimal)
    except Refusal as refusal:
        messages = (str(refusal),)
    else:
        messages = table.notes
        assert len({column.name for column in table.columns}) == len(table.columns)
        for column in table.columns:
            assert len(column.values) == table.rows > 0
            assert not (np.abs(column.values) > 1e15).any()
    assert all(message.splitlines() == [message] for message in messages)
