import json

import pytest

import nnviz as api
from nnviz.data.reader import table_from_text
from nnviz.data.targets import suggested_target

HOUSES = "rooms,sale_price,district\n" + "".join(f"{i % 7},{i * 1.5},{'uvw'[i % 3]}\n" for i in range(30))


def table(header, row):
    return (
        header
        + "\n"
        + "".join(row.format(i=i, x=i * 7 % 11 + 0.5, word="uvw"[i % 3], two="uv"[i % 2]) + "\n" for i in range(30))
    )


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (HOUSES, "sale_price"),
        (table("rooms,price,sold", "{i},{x},{two}"), "sold"),
        (table("Survived,Passenger class,Fare", "{two},{word},{x}"), "Survived"),
        (table("mpg,weight,origin", "{x},{i},{word}"), "mpg"),
        (table("age,TargetDose (mg),height", "{i},{x},{i}"), "TargetDose (mg)"),
        (table("quality,size,class", "{i},{x},{word}"), "class"),
        (table("a,b,year", "{i},{x},2024"), "b"),
        (table("", '{x} {i} {i} "model {i}"'), "column 1"),
        (table("", "{x},{i},{word}"), "column 3"),
        (table("a,b,name", "{x},{i},model {i}"), "b"),
    ],
    ids=range(10),
)
def test_the_suggested_target(text, target):
    assert suggested_target(table_from_text(text)).name == target


def test_a_table_by_itself_gets_the_suggestion_and_an_experiment_keeps_the_default(nnviz, tmp_path):
    (path := tmp_path / "houses.csv").write_text(HOUSES)
    (experiment := tmp_path / "a.toml").write_text('data.source = "houses.csv"')
    assert [json.loads(nnviz("data", file, "--json")[1])["target"] for file in (path, experiment)] == [
        "sale_price",
        "district",
    ]
    api.load(path).save(saved := tmp_path / "a.nnviz")
    assert api.load(saved).experiment.data.target == "sale_price"
    assert set(api.load(experiment).train_data[1]) == {0, 1, 2}


def test_an_experiment_finds_its_columns_in_another_case():
    data = {"source": "pasted", "text": HOUSES.upper(), "target": "sale_price", "features": ["rooms"]}
    x, y = api.build(data=data | {"test_fraction": 0}).train_data
    assert (x[8].tolist(), y[8].tolist()) == ([1], [12])


def test_a_spreadsheets_day_counts_are_no_input():
    read = table_from_text("Date Egg,Date count,mass\n39397,3,1\n39402,5,2\n")
    assert [column.kind for column in read.columns] == ["ignored", "number", "number"]
