"""Steps that the tests of the Backprop tab share."""

from PySide6.QtCore import QPointF

from nnviz.assets import asset
from nnviz.views.intents import Show


def example(name):
    return asset("examples", f"{name}.toml").read_text(encoding="utf-8")


def choose(studio, **options):
    studio.do(Show("backprop", studio.session.scene.backprop.but(**options)))


def opened(studio, toml="", step=0, **options):
    studio.tab("Backprop")
    studio.open(toml, step)
    choose(studio, **{"speed": 100.0, **options})
    return studio.view("backprop")


def at_rest(studio):
    """The canvas, freshly painted once nothing moves."""
    canvas = studio.view("backprop").canvas
    studio.wait(lambda: not canvas.tween.is_running)
    studio.settle()
    canvas.grab()
    return canvas


def go_to(studio, stage):
    choose(studio, stage=studio.view("backprop").canvas.values.stages.index(stage))
    return at_rest(studio)


def click_weight(studio, address):
    canvas = at_rest(studio)
    labels, (x1, y1, x2, y2) = canvas.labels[address.layer], canvas.layout_of.edge(address)
    studio.click(
        canvas,
        canvas.numbers.label_boxes.get(address, labels.boxes[address]).center()
        if labels
        else QPointF(0.8 * x1 + 0.2 * x2, 0.8 * y1 + 0.2 * y2),
    )


def whole_sheet(studio):
    close_up = studio.view("close_up")
    sheet = close_up.pages[studio.session.scene.backprop.page].sheet
    studio.wait(lambda: sheet.is_ready and sheet.revealed is None)
    sheet.grab()
    return sheet


MODELS = {
    "small": example("small"),
    "one neuron": example("mackay"),
    "deep": "[model]\nhidden = [12, 12, 12, 12, 12, 12, 12, 12, 12, 12]",
    "wide, with dropout": '[data]\nsource = "blobs"\nclasses = 20\n[model]\nhidden = [200]\ndropout = 0.5',
    "scaled targets": '[data]\nsource = "wave"\nstandardize = true',
    "table": '[data]\nsource = "penguins"\n[objective]\nloss = "squared"',
    "digits": '[data]\nsource = "mnist"\nsamples = 200\ntest_fraction = 0.1\n[model]\nhidden = [15]',
    "all zero": '[model]\ninit = "zeros"\nactivation = "relu"\ntrain_biases = false',
}
