"""ARFF and numpy files, formats that are only named, and cells that look like something else."""

import io
import pickle
import zipfile

import numpy as np
import pytest

import nnviz
from nnviz.data.reader import read_table
from nnviz.spec.refusal import Refusal
from tests.data.reader.test_files import ods, xlsx, zipped

ARFF = """% By A, B, C
@RELATION pots

@attribute 'pot height'\tnumeric
@attribute made date "yyyy-MM-dd"
@attribute glaze {0, 1, 2}
@attribute kind {jug, 'soup bowl'}
@data
1.5, 2020-01-02, 0, jug
% a remark
?, 2020-01-03, 2, 'soup bowl'
3, 2020-01-04, 2, jug
"""
X, Y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 2


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.dat"


def saved(save, *arrays, **named):
    save(content := io.BytesIO(), *arrays, **named)
    return content.getvalue()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_arff_columns_are_as_declared(path, newline):
    path.write_text(ARFF, newline=newline)
    height, made, glaze, kind = read_table(path).columns
    assert (height.name, height.present.tolist(), made.kind) == ("pot height", [1.5, 3], "ignored")
    assert (glaze.categories, kind.categories) == (("0", "2"), ("jug", "soup bowl"))


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, np.column_stack([X, Y])),
        saved(np.savez, X, Y),
        saved(np.savez_compressed, y=Y, X=X.reshape(30, 1, 2), version=3),
        saved(np.savez, x=X, y=np.eye(2)[Y]),
        saved(np.savez, data=X, target=np.array([b"0", b"1"])[Y]),
        saved(np.save, np.rec.fromarrays([*X.T, Y], names="a,b,c")),
    ],
    ids=range(6),
)
def test_numpy_files_give_their_rows(path, content):
    path.write_bytes(content)
    run = nnviz.load(path, test_fraction=0)
    assert run.classes == ["0", "1"]
    assert all(map(np.array_equal, run.train_data, (X, Y), strict=True))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"MATLAB 5.0 MAT-file, Platform: posix" + bytes(200), "a MATLAB file.*CSV"),
        (b"\x89HDF\r\n\x1a\n" + bytes(200), "HDF5"),
        (b"PAR1\x15\x04" + bytes(200), "Parquet"),
        (pickle.dumps([1, 2]), "pickle"),
        (b"a\tb\tkind\nc\tc\td\n\t\tclass\n1\t2\tjug\n", "Orange"),
        (b"+1 1:0.21 3:0.46\n-1 1:0.29 2:0.81 3:0.59\n", "LIBSVM"),
        (zipped({"iris.csv": "a,b\n1,2\n"}), "zip archive"),
        (saved(np.save, np.array([{}], object)), "Python objects"),
        (saved(np.save, X)[:200], "damaged numpy file"),
        (saved(np.savez, x=X, y=Y[:5]), r"'x' \(30, 2\), 'y' \(5,\)"),
        (ARFF.replace("3, 2020-01-04, 2, jug", "3, 2020-01-04, 2, vase").encode(), "damaged ARFF.*vase"),
        (ARFF.replace("3, 2020-01-04, 2, jug", "3%s").encode(), "damaged ARFF"),
        (ARFF.replace("2, jug", "2, jug, {2}").encode(), "gives its rows weights"),
        (saved(np.savez, x_train=X, y_train=Y, x_test=X, y_test=Y), "Save one array of inputs"),
        (saved(np.savez, x=X, y=X), "one target for each row"),
        (saved(np.save, X.reshape(10, 3, 2)), "one target for each row"),
    ],
    ids=range(16),
)
def test_what_cannot_be_read_is_named(path, content, said):
    path.write_bytes(content)
    with pytest.raises(Refusal, match=said):
        read_table(path)


def test_arff_as_weka_also_reads_it(path):
    head = "@relation two words\n@attribute a integer % cm\n@attribute b real [0.0, 1.0]\n@attribute c{p,q}\n@data\n"
    path.write_text(head + "1.5\t0.5\tp\n2\t0.25\tq\n")
    assert [column.values.tolist() for column in read_table(path).columns] == [[1.5, 2], [0.5, 0.25], [0, 1]]


def test_the_target_of_an_npz_is_found_by_its_name_and_one_hot_inputs_stay(path):
    path.write_bytes(saved(np.savez, targets=X[:, 0], inputs=X[:, 1]))
    assert nnviz.load(path).target == "targets"
    path.write_bytes(saved(np.savez, x=np.eye(2)[Y], y=X[:, 0]))
    assert nnviz.load(path).train_data[0].shape == (24, 2)


def test_a_coded_word_is_a_category_and_a_measure_is_not(path):
    path.write_text("sex,mass\n" + "".join(f"{'1. Male' if i % 9 else '2. Female'},{i} kg\n" for i in range(30)))
    sex, mass = read_table(path).columns
    assert (sex.categories, mass.kind) == (("1. Male", "2. Female"), "number")


def test_a_year_may_name_one_column_among_others(path):
    path.write_text("Town\t2019\tLast census\n" + "".join(f"T{i}\t{i}.5\t{2011 + i % 3}\n" for i in range(12)))
    assert [column.name for column in read_table(path).columns] == ["Town", "2019", "Last census"]


def test_a_few_accents_above_many_numbers_are_read_as_western(path):
    rows = "".join(f"{170 + i % 13}.{i % 7};{60 + i % 17}.{i % 9};{i * 7 % 100}\n" for i in range(300))
    path.write_text(f"durée;température;qualité\n{rows}", encoding="cp1252")
    assert [column.name for column in read_table(path).columns] == ["durée", "température", "qualité"]


def edited(content, part, *replacements):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert old in parts[part]
        parts[part] = parts[part].replace(old, new, 1)
    return zipped(parts)


SHEET = [[], [None, "x", "old", "group"], *([None, i, i * i, {0: "A", 3: "B"}.get(i)] for i in range(6))]
_A, _B = (f'office:value-type="string"><text:p>{name}<' for name in "AB")
MERGED = {
    "xlsx": edited(
        xlsx(Data=SHEET),
        "xl/worksheets/Data.xml",
        ("<sheetData>", '<cols><col min="3" max="3" hidden="1"/></cols><sheetData>'),
        ("</sheetData>", '</sheetData><mergeCells><mergeCell ref="D3:D5"/><mergeCell ref="D6:D8"/></mergeCells>'),
    ),
    "ods": edited(
        ods(Data=SHEET),
        "content.xml",
        ("<office:document-content>", '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x">'),
        (
            '"Data">',
            '"Data"><table:table-column table:number-columns-repeated="2"/>'
            '<table:table-column table:visibility="collapse"/>',
        ),
        *((cell, f'table:number-rows-spanned="3" {cell}') for cell in (_A, _B)),
    ),
}


@pytest.mark.parametrize("kind", MERGED)
def test_a_merged_cell_fills_its_rows_and_a_hidden_column_is_no_input(path, kind):
    path.write_bytes(MERGED[kind])
    x, y = nnviz.load(path, test_fraction=0).train_data
    assert (x.tolist(), y.tolist()) == ([[i] for i in range(6)], [0, 0, 0, 1, 1, 1])


def test_a_merged_side_note_becomes_no_column(path):
    rows = [["x", "y"], *([i * i % 7, i + 0.5, {0: "draft", 3: "final"}.get(i)] for i in range(6))]
    merges = '</sheetData><mergeCells><mergeCell ref="C2:C4"/><mergeCell ref="C5:C7"/></mergeCells>'
    path.write_bytes(
        edited(xlsx(Data=[[*rows[0], None], *rows[1:]]), "xl/worksheets/Data.xml", ("</sheetData>", merges))
    )
    assert [column.name for column in read_table(path).usable] == ["x", "y"]
