import os

from nnviz.messages.commands import Pause
from tests.monkey import Monkey


def test_a_monkey_causes_no_error_and_leaves_the_window_working(studio):
    monkey = Monkey(studio, seed=int(os.environ.get("NNVIZ_MONKEY_SEED", 0)))
    for _ in range(int(os.environ.get("NNVIZ_MONKEY", 300))):
        monkey.move()
    studio.session.intend(Pause())
    studio.open("")
    studio.tab("Training")
    studio.seek(7)
    assert studio.view("boundary").map.result.step == 7
