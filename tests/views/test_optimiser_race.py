import pytest

from nnviz.views.comparisons.overlays import OtherLosses
from tests.runs import run_of

METHOD = "training.method"


def race(studio, training=""):
    studio.open(f"data.samples = 40\n[training]\n{training}")
    studio.tab("Race")
    studio.click(studio.view("race").quick[METHOD])
    return studio.view("results")


def lanes(studio):
    """Each row's label, with what that run really has."""
    members = [line.member for line in studio.view("results").table.lines]
    trainings = [studio.frame.statuses[member.name].settings.training for member in members]
    return [(member.label, each.method, each.momentum) for member, each in zip(members, trainings, strict=True)]


def test_momentum_is_a_lane_by_name_everywhere_and_is_sgd_with_momentum(studio):
    results = race(studio)
    alone = run_of("data.samples = 40\ntraining.momentum = 0.9", 30)
    studio.seek(30)
    names = ["SGD", "Momentum", "Adam", "RMSprop", "Adagrad"]
    assert lanes(studio) == [(name, "sgd", 0.9) if name == "Momentum" else (name, name.lower(), 0) for name in names]
    assert [lane.caption.entries[0].text for lane in studio.view("race").lanes.values()] == names
    assert [entry.text for entry in studio.view("loss").findChild(OtherLosses).others.legend.entries] == names
    assert {key: field.text() for key, field in results.fields.items()} == {METHOD: ", ".join(names)}
    assert results.others.results()[0][1].train_loss == alone.quick_scores().train_loss


@pytest.mark.parametrize(
    ("training", "expected"),
    [
        ("momentum = 0.9", [("Momentum", "sgd", 0.9), ("SGD", "sgd", 0), ("Adam", "adam", 0)]),
        ("momentum = 0.5", [("SGD, momentum 0.5", "sgd", 0.5), ("Momentum", "sgd", 0.9), ("Adam", "adam", 0)]),
        ("method = 'adam'\nmomentum = 0.5", [("Adam", "adam", 0), ("SGD", "sgd", 0), ("Momentum", "sgd", 0.9)]),
    ],
)
def test_the_present_optimiser_comes_first_and_lends_its_momentum_to_no_other(studio, training, expected):
    race(studio, training)
    assert lanes(studio)[:3] == expected


def test_momentum_can_be_typed_followed_and_dropped(studio):
    results = race(studio)
    studio.type(results.fields[METHOD], "adam, momentum")
    assert lanes(studio) == [("Adam", "adam", 0), ("Momentum", "sgd", 0.9)]
    results.table.clicked.emit("lane 1")
    studio.settle()
    assert results.fields[METHOD].text() == "Momentum, Adam"
    studio.type(results.fields[METHOD], "SGD, RMSprop")
    assert (lanes(studio), list(results.fields)) == ([("SGD", "sgd", 0), ("RMSprop", "rmsprop", 0)], [METHOD])


def test_the_lab_races_them_with_one_button(studio):
    studio.tab("Optimiser lab")
    button = studio.view("results").optimisers
    studio.click(button)
    assert [label for label, *_ in lanes(studio)] == ["SGD", "Momentum", "Adam", "RMSprop", "Coordinate", "Newton"]
    assert not button.isVisible()
