"""What is made of a table that is opened by itself."""

import json

import numpy as np
import pytest

import nnviz as api


@pytest.fixture
def table(tmp_path):
    def table(header, row, rows=40):
        random = np.random.default_rng(0)

        def values(i):
            x, z = random.normal(5, 1, 2).round(3)
            rare = {"gappy": "" if i % 5 else x, "blank": 0 if i % 20 else 200, "coded": x if i % 8 else -999}
            labels = {"k": i % 3, "two": ("yes", "no")[i % 2], "word": "uvw"[i % 3], "gaps": (1, 2, 4, 5)[i % 4]}
            others = {"region": ("EU", "NA", "AS")[i % 3], "many": f"k{i % 22}x", "id": 700_001 + 37 * i}
            others |= {"bit": i % 2, "not_bit": 1 - i % 2, "side": "train" if i % 4 else "test"}
            return {"i": i + 1, "x": x, "z": z, "exp": round(np.exp(z), 2), **rare, **labels, **others}

        (path := tmp_path / "t.csv").write_text("\n".join([header, *(row.format(**values(i)) for i in range(rows))]))
        return path

    return table


@pytest.mark.parametrize(
    ("header", "row", "candidate", "why"),
    [
        ("", "{k},{x},{z},{blank}", "column 1", "nearly constant"),
        ("", "{k},{x},{z},{exp}", "column 1", "looks like a label"),
        ("", "{id},{two},{x},{z}", "column 2", "looks like a label"),
        ("late,member,owed,earnings", "{two},{word},{x},{z}", "late", "looks like a label"),
        ("left,owed,team", "{two},{x},{word}", "left", "both the first and the last"),
        ("mass,price,width,height", "{x},{exp},{x},{z}", "price", "named like an outcome"),
        ("survived,tier,age,class", "{two},{k},{x},{word}", "survived", "'tier' alone gives 'class' away"),
        ("y,temp,wind", "{x},{z},{exp}", "y", "named like an outcome"),
        ("a,b,mark", "{x},{z},", "b", "'mark', is empty"),
        ("a,b,cat,dog", "{x},{z},{bit},{not_bit}", "cat", "together are one label"),
        ("a,b,label", "{x},{z},{gappy}", "label", "mostly empty"),
        ("a,b,kind", "{x},{z},{many}", "b", "'kind' has 22 classes, past the limit of 20"),
    ],
)
def test_an_unclear_target_is_asked_for(nnviz, table, header, row, candidate, why):
    path = table(header, row, 80)
    for call in (lambda: api.load(path), lambda: api.build(data={"source": path})):
        with pytest.raises(api.Refusal, match=f"{why}.*Choose.*'{candidate}'.*--target"):
            call()
    assert nnviz("train", path, "--steps", 1)[0] == 2
    assert candidate in json.loads(nnviz("data", path, "--json")[1])["candidates"]
    assert api.load(path, target=candidate).target == candidate


def test_every_command_takes_a_target_and_names_it_with_the_task(nnviz, table, tmp_path):
    path = table("late,owed,earnings", "{two},{x},{z}")
    for command in (["train", "--steps", 1], ["explain", "--bias", "0,0"], ["data"]):
        assert "Predicts “late”, one of 2 classes" in nnviz(*command, path, "--target", "late")[1]
        report = json.loads(nnviz(*command, path, "--target", "late", "--json")[1])
        assert (report["target"], report["task"]) == ("late", "classification")
    assert "Regression. Predicts “owed”" in nnviz("export", path, tmp_path / "a.pt", "--target", "owed")[1]
    api.load(path, target="late", features=["owed"]).save(saved := tmp_path / "a.toml")
    assert json.loads(nnviz("train", saved, "--steps", 0, "--target", "owed", "--json")[1])["features"] == [
        "late = yes"
    ]
    assert "applies to a table" in nnviz("train", "descent", "--steps", 0, "--target", "owed")[2]


@pytest.mark.parametrize(
    ("header", "row", "inputs", "rows", "note"),
    [
        ("", "{i},{x},{z},{gaps}", ["column 2", "column 3"], 40, "it numbers the rows"),
        ("", "{id},{x},{z},{word}", ["column 2", "column 3"], 40, "it looks like an id"),
        ("a,b,mark,n", "{x},{z},{word},{i}", ["a", "b"], 40, "'n' is left out: it numbers the rows"),
        ("pupil,a,b,mark", "20{id},{x},{z},{word}", ["a", "b"], 40, "it looks like an id"),
        ("a,mark,split", "{x},{z},{side}", ["a"], 40, "it marks a split"),
        ("area,pond,price", "{x},{gappy},{z}", ["area"], 40, "'pond' is left out: it is mostly empty"),
        ("temp,wind,y", "{coded},{x},{z}", ["temp", "wind"], 35, "In 'temp', -999 counts as missing"),
        ("rain,logyield,yield", "{x},{z},{exp}", ["rain", "logyield"], 40, "'logyield' alone gives the target"),
        ("a,code,kind", "{x},{k},{word}", ["a", "code"], 40, "'code' alone gives the target"),
        ("a,b,region", "{x},{z},{region}", ["a", "b"], 27, "'NA' counts as missing"),
    ],
)
def test_the_choices_are_said_and_written_into_the_experiment(table, tmp_path, header, row, inputs, rows, note):
    api.load(table(header, row)).save(saved := tmp_path / "a.toml")
    run = api.load(saved)
    assert [name for name, _ in run._run.problem.dataset.names.inputs] == inputs
    assert len(run.train_data[0]) + len(run.test_data[0]) == rows
    assert note in " ".join(run.notes)
    assert ("alone" in note) == any("alone" in remark for remark in run.remarks)


def test_an_experiment_without_choices_keeps_its_meaning(table, tmp_path):
    path = table("", "{i},{coded},{z},{gaps}")
    (experiment := tmp_path / "a.toml").write_text('data.source = "t.csv"')
    run = api.load(experiment)
    assert (run.task, run.train_data[0].shape, run.train_data[0].min()) == ("regression", (32, 3), -999)
    assert api.load(path).classes == ["1", "2", "4", "5"]


def test_na_can_be_kept_as_a_class_also_inside_another_file(nnviz, table, tmp_path):
    path = table("a,b,region", "{x},{z},{region}")
    assert json.loads(nnviz("data", path, "--categories", "region", "--json")[1])["classes"] == ["AS", "EU", "NA"]
    run = api.load(path, categories=["region"])
    path.unlink()
    run.save(tmp_path / "a.toml")
    assert api.load(tmp_path / "a.toml").classes == ["AS", "EU", "NA"]


def test_a_single_row_is_used_as_it_is(table):
    run = api.load(table("a,b,y", "3,4,5", rows=1))
    assert run.features([[3, 4]]).tolist() == [[3, 4]]
