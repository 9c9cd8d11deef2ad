"""The card that holds the pages."""

from typing import get_args

from PySide6.QtWidgets import QWidget

from nnviz.spec.backprop import MOST_DECIMALS, PageName
from nnviz.spec.scene import Scene
from nnviz.views.backprop.close_up.batch import BatchPage
from nnviz.views.backprop.close_up.chain import ChainPage
from nnviz.views.backprop.close_up.neuron import NeuronPage
from nnviz.views.backprop.close_up.operations import OperationsPage
from nnviz.views.backprop.close_up.page import CloseUpPage
from nnviz.views.backprop.close_up.sheet import EquationSheet
from nnviz.views.backprop.close_up.stage import StagePage
from nnviz.views.backprop.stages import WALKING
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import Choice, Segments

_TABS = (
    ("stage", "This stage", "The calculation that is lit in the network"),
    ("chain", "Derivation", "The whole chain rule, from the loss to the change in one weight"),
    ("neuron", "Neuron", "Inside one unit. Click any unit in the network."),
    ("batch", "Batch", "How the samples’ gradients add up"),
    ("operations", "Operations", "The same network as boxes, with their source"),
)
_NOTATIONS = {"indexed": "Indexed", "mazur": "w1, w2, …"}
_DECIMALS = {count: f"{count} decimal{'s' * (count > 1)}" for count in range(1, MOST_DECIMALS + 1)}


class CloseUpView(View):
    name, title, stretch = "close_up", "Close-up", (100, 35)
    part = "backprop"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.stage = StagePage(self)
        self.chain, self.neuron = ChainPage(self), NeuronPage(self)
        self.batch, self.operations = BatchPage(self), OperationsPage(self)
        self.pages: dict[PageName, CloseUpPage] = {name: getattr(self, name) for name in get_args(PageName)}
        self.tabs = Segments(_TABS)
        self.notation = Choice("Notation", "Indices for layer, unit and input, or Mazur’s w1 to w8", characters=6)
        self.decimals = Choice("Decimals", "The network shows fewer where they would not fit", characters=6)
        for page in self.pages.values():
            self.body.addWidget(page, 1)
            for control in page.controls:
                self.controls.addWidget(control)
            for widget in (page, *page.controls):
                widget.hide()
        for control in (self.tabs, self.notation, self.decimals):
            self.controls.addWidget(control)
        for sheet in self.findChildren(EquationSheet):
            sheet.pointed_at.connect(self.pointed_at)
        self.tabs.chosen.connect(lambda page: self.choose(page=page))
        self.notation.chosen.connect(lambda notation: self.choose(notation=notation))
        self.decimals.chosen.connect(lambda decimals: self.choose(decimals=decimals))

    def canvases(self) -> list[QWidget]:
        return self.pages[self.scene.backprop.page].canvases()

    def show_pointed(self, part: object) -> None:
        for sheet in self.findChildren(EquationSheet):
            sheet.show_pointed(part)

    def advance(self, by: int) -> None:
        """Walks through the stages of one update, where the animation is not there to do it."""
        operations = self.operations.operations.result
        if trace := operations.journey if operations else self.stage.trace.result:
            last = len(trace.stages) - 1
            self.choose(WALKING, stage=max(0, min(min(self.scene.backprop.stage, last) + by, last)))

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        options = scene.backprop
        self.tabs.show_value(options.page)
        self.notation.show_choices(_NOTATIONS, options.notation)
        self.decimals.show_choices(_DECIMALS, options.decimals)
        for name, page in self.pages.items():
            if page.isHidden() == (name == options.page):
                for widget in (page, *page.controls):
                    widget.setVisible(name == options.page)
            page.show_scene(scene, name == options.page)
