"""Carries out an order. A file is made in memory and then written whole, so none is ever left half done."""

from pathlib import Path

from nnviz.export import sequential, tables
from nnviz.export.code import script
from nnviz.export.order import Order, Report, unheard
from nnviz.export.replay import Replay
from nnviz.messages.frames import CURRENT
from nnviz.spec.disk import write_whole
from nnviz.spec.refusal import Refusal
from nnviz.training.run_file import SavedRun

_OF_THE_RUN = {"weights": sequential.weights, "history": tables.history, "samples": tables.samples, "data": tables.data}


def export(saved: SavedRun, order: Order, report: Report = unheard) -> str:
    """Gives a note for the user, if training stopped short. The runs are left as they were."""
    order.check_destination()
    data = saved.runs[CURRENT].experiment.data
    if data.is_file and Path(data.source).resolve() == order.path.resolve():
        raise Refusal(f"{order.path.name} is the table that is being trained on. Choose another name.")
    replay = Replay(saved, report)
    if order.kind != "training":
        replay.seek(replay.step if order.steps is None else order.steps, "Training")
    content = _content(replay, order)
    report("Writing", 1.0)
    write_whole(order.path, content)
    return str(replay.run_on_show.divergence) if replay.run_on_show.is_stuck else ""


def _content(replay: Replay, order: Order) -> bytes:
    """Qt is imported only for what is drawn."""
    replay.tell("Drawing" if order.kind == "figure" else "Working")
    match order.kind:
        case "figure":
            from nnviz.export.figures import figure

            return figure(replay, order)
        case "training" | "update":
            from nnviz.export.clips import clip

            return clip(replay, order)
        case "worksheet" | "answers":
            from nnviz.export.worksheet import worksheet

            return worksheet(replay, order)
        case "script":
            return script(replay.run_on_show, order.ending == ".ipynb", replay.tell)
        case "handout":
            raise Refusal("a handout is made from a lesson.")
        case kind:
            return _OF_THE_RUN[kind](replay.run_on_show)
