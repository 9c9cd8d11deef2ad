import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QScrollArea

from nnviz.spec.examples import examples
from nnviz.spec.files import open_experiment
from nnviz.views.intents import Set

RATE = "training.learning_rate"


def box(studio, widget):
    return QRect(widget.mapTo(studio.panel, QPoint()), widget.size())


def is_within_reach(studio, row):
    """Whether all of it is in sight, and a click would reach its slider."""
    studio.qtbot.wait(10)
    slider, viewport = row.editor.slider, studio.panel.findChild(QScrollArea).viewport()
    is_on_top = studio.panel.childAt(box(studio, slider).center()) is slider
    return is_on_top and box(studio, viewport).contains(box(studio, row))


@pytest.mark.parametrize("text_size", [1.0, 1.75])
def test_the_learning_rate_is_in_sight_for_every_example_with_more_or_less(studio, text_size):
    studio.resize(1366, 700, text_size)
    studio.session.keep_as_ghost()
    checked = 0
    for path in examples():
        studio.session.open(open_experiment(path))
        studio.wait(lambda: not studio.session.is_opening)
        studio.wait(lambda: studio.frame.experiment == studio.session.scene.experiment)
        for _ in range(2 * studio.frame.settings.has_control(RATE)):
            assert is_within_reach(studio, studio.panel.rows[RATE]), path.name
            checked += 1
            for section in studio.panel.sections:
                section.toggle()
    assert checked > 20


def test_it_stays_in_sight_while_the_panel_scrolls_and_hides_no_other_row_for_good(studio):
    studio.resize(900, 560, 1.75)
    for section in studio.panel.sections:
        section.toggle()
    rate, bar = studio.panel.rows[RATE], studio.panel.findChild(QScrollArea).verticalScrollBar()
    studio.wait(lambda: bar.maximum() > 100)
    unseen = {row for row in studio.panel.rows.values() if row.isVisible()}
    for value in (*range(0, bar.maximum(), 20), bar.maximum()):
        bar.setValue(value)
        assert is_within_reach(studio, rate)
        unseen -= {row for row in unseen if row.isAncestorOf(studio.panel.childAt(box(studio, row.editor).center()))}
    assert not unseen


def test_with_room_it_lies_between_its_neighbours_and_leaves_no_gap_when_it_does_not_apply(studio):
    studio.resize(1366, 900)
    rows = [studio.panel.rows[key] for key in ("training.method", RATE, "training.batch_size")]
    method, rate, batch = (box(studio, row) for row in rows)
    assert (rate.left(), rate.width()) == (method.left(), method.width())
    assert rate.top() - method.bottom() == batch.top() - rate.bottom() > 0
    studio.do(Set({"training.method": "newton"}))
    assert not rows[1].isVisible()
    assert box(studio, rows[2]).top() - box(studio, rows[0]).bottom() == rate.top() - method.bottom()
