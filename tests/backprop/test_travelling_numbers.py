"""Every number that travels, or stands on a card, is the one that autograd finds."""

import math
from itertools import combinations

import pytest
import torch
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF
from torch.nn import functional

from nnviz.messages.backprop_formulas import Quantity
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.spec.address import Address, Neuron
from nnviz.spec.by_hand import network_by_hand
from nnviz.spec.files import to_toml
from nnviz.spec.scene import Selection
from nnviz.training.batches import next_batch
from nnviz.views.intents import Show
from tests.backprop.using import MODELS, example, go_to, opened
from tests.runs import biases, run_of, weights

NARROW = {"2-2-1": to_toml(network_by_hand((2, 2, 1))), "Mazur": example("mazur")}
CASES = NARROW | {name: MODELS[name] for name in ("small", "wide, with dropout", "table", "digits")}
FUNCTIONS = {"tanh": torch.tanh, "sigmoid": torch.sigmoid, "softmax": lambda z: z.softmax(0)}
LOSSES = {
    "squared": lambda z, y, t: (y - t) ** 2,
    "half_squared": lambda z, y, t: (y - t) ** 2 / 2,
    "cross_entropy": lambda z, y, t: -t * y.log() if len(y) > 1 else functional.binary_cross_entropy(y, t)[None],
}


class Pass:
    """The next batch's first sample, by autograd."""

    def __init__(self, run):
        description, (_, x, target, masks) = run.problem.description, next_batch(run.problem, run.trainer.state())
        self.a, self.z, self.w, self.b = {-1: x[0].clone().requires_grad_()}, {}, [], []
        for layer, name in enumerate((*description.activations, description.output)):
            self.w.append(torch.tensor(weights(run, layer), requires_grad=True))
            self.b.append(torch.tensor(biases(run, layer), requires_grad=True))
            self.z[layer] = self.w[-1] @ self.a[layer - 1] + self.b[-1]
            self.a[layer] = FUNCTIONS[name](self.z[layer]) * (masks[layer][0].clone() if layer < len(masks) else 1)
            self.z[layer].retain_grad(), self.a[layer].retain_grad()
        self.target = target[0].clone()
        self.losses = LOSSES[description.loss](self.z[layer], self.a[layer], self.target)
        self.losses.sum().backward()

    def value(self, term):
        if isinstance(part := term.part, Address):
            array = (self.b if part.input is None else self.w)[part.layer]
            return (array.grad if term.role == "gradient" else array)[part.index].item()
        kind, layer, unit = part
        if kind in ("z", "a", "dz", "da"):
            values = (self.z if "z" in kind else self.a)[layer]
            return (values.grad if "d" in kind else values)[unit].item()
        return (
            self.losses.sum().item()
            if kind == "total"
            else (self.losses if kind == "loss" else self.target)[unit].item()
        )


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-13)


@pytest.mark.parametrize("name", CASES)
def test_every_travelling_number_is_of_the_recorded_pass(studio, name):
    canvas = opened(studio, CASES[name], 3).canvas
    truth = Pass(run_of(CASES[name], 3))
    for stage in canvas.values.stages:
        script, layout = go_to(studio, stage).script, canvas.layout_of
        assert script.trips or stage.kind in ("batch", "update") or (stage.kind, name) == ("sample", "digits")
        results = []
        for card in (card for card in script.cards if card.rule is not None):
            signs = [text.content for text in card.texts if text.content in ("×", "+")]
            *operands, result = (text.term.value for text in card.texts if text.term)
            if len(operands) > 1:
                assert (math.prod if "×" in signs else math.fsum)(operands) == close(result)
            results += [result, *operands]
        on_cards = [text.term for card in script.cards for text in card.texts if text.term]
        for term in (*on_cards, *(trip.term for trip in script.trips)):
            if term.part and not (isinstance(term.part, Quantity) and term.part.kind == "slope"):
                assert term.value == close(truth.value(term)), (stage, term)
        for trip in script.trips:
            assert float(trip.text.replace("−", "-")) == pytest.approx(trip.term.value, rel=0.34, abs=0.005)
            if trip.term.part is None:  # a product, or the rest of a sum: it is a term of an addition that holds
                assert trip.term.value in results
            elif (place := layout.place_of(trip.term.part)) and getattr(trip.term.part, "kind", "") != "loss":
                assert place.contains(trip.points[0]) or place.contains(trip.points[-1])


def test_in_a_wide_layer_the_selected_unit_is_worked_out_and_its_dots_complete_the_sum(studio):
    opened(studio, "[model]\nhidden = [6, 5]", 20)
    studio.do(Show("selection", Selection(neuron=Neuron(1, 3))))
    canvas = go_to(studio, AnimationStage("sum", 1))
    assert {wire.neuron for wire in canvas.script.wires} == {Neuron(1, 3)}
    (rest,) = (trip.term for trip in canvas.script.trips if trip.term.symbol.text == "3 more")
    assert len(canvas.pulses.values) == 3
    assert canvas.pulses.values.sum() == close(rest.value)


def crosses(edge, box):
    line = QPainterPath()
    line.addPolygon(QPolygonF([QPointF(*edge[:2]), QPointF(*edge[2:])]))
    return line.intersects(box)


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("name", [*NARROW, "small"])
def test_labels_cover_neither_one_another_nor_a_neighbours_wire(studio, name, size):
    first = studio.window.studio
    studio.window.resize(*size)
    studio.wait(lambda: size == (1280, 720) or studio.window.studio is not first)  # it is rebuilt with larger text
    canvas = opened(studio, CASES[name], decimals=3).canvas
    studio.do(Show("layout", studio.session.scene.layout.but(hidden={"boundary"})))
    for stage in canvas.values.stages:
        layout, script = go_to(studio, stage).layout_of, canvas.script
        labels = dict(canvas.numbers.label_boxes)
        if lit := canvas.labels_on(script.wires):
            labels |= {wire: lit.boxes[wire] for wire in script.wires}
        assert name not in NARROW or set(labels) == set(layout.addresses)
        notes = [card.box for card in script.cards if card.until > 1 and card.box not in labels.values()]
        fixed = [*layout.boxes.values(), layout.loss, *(layout.bias(unit) for unit in layout.boxes if unit.layer >= 0)]
        boxes = [box.adjusted(1, 1, -1, -1) for box in (*labels.values(), *notes)]
        assert all(QRectF(canvas.rect()).contains(box) for box in boxes)
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        assert not any(box.intersects(other) for box in boxes for other in fixed)
        for wire, box in labels.items():
            # The other wires of a wide layer are dimmed while it is lit.
            others = script.wires if wire in script.wires else layout.addresses
            assert [each for each in others if crosses(layout.edge(each), box)] == [wire]
