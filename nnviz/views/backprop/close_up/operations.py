"""The page with the operations, and the source of the one that was clicked."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QFontMetrics, QResizeEvent, QSyntaxHighlighter, QTextDocument
from PySide6.QtWidgets import QBoxLayout, QFrame, QPlainTextEdit, QWidget

from nnviz.messages.backprop import Operations, OperationsRequest
from nnviz.spec.address import Neuron
from nnviz.spec.scene import Scene, Selection
from nnviz.views.backprop.close_up.graph import Graph
from nnviz.views.backprop.close_up.page import CloseUpPage
from nnviz.views.backprop.painting import text_colour
from nnviz.views.intents import Show
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.labels import describe


class _Colours(QSyntaxHighlighter):
    def __init__(self, theme: Theme, document: QTextDocument) -> None:
        super().__init__(document)
        self._rules = (
            (r": Tensor| -> \w+|\b(def|return)\b", theme.tint(theme.muted, 0.85)),
            (r"\bforward\b", text_colour(theme, "value")),
            (r"\b(backward|store_gradient|upstream)\b", text_colour(theme, "gradient")),
            (r'#.*|""".*"""', theme.tint(theme.muted, 1)),
        )

    def highlightBlock(self, text: str) -> None:
        for pattern, colour in self._rules:
            for match in re.finditer(pattern, text):
                self.setFormat(match.start(), len(match[0]), colour)


class _Source(QPlainTextEdit):
    """In type as large as fits, for the back row."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self._smallest = theme.font(0.96).pixelSize()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it would take the clicker's keys

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def fit(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(self._smallest)
        needed = QFontMetrics(font).size(0, self.toPlainText() + "\n")
        room = 0.93 * min(self.width() / max(1, needed.width()), self.height() / max(1, needed.height()))
        font.setPixelSize(int(self._smallest * min(max(1, room), 2)))
        if font != self.font():
            self.setFont(font)


class OperationsPage(CloseUpPage):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.graph, self.source = Graph(self.theme), _Source(self.theme)
        describe(self.source, "Source", "The code that trains. Click its box again to close it.")
        self._colours = _Colours(self.theme, self.source.document())
        self.row.addWidget(self.graph, 1)
        self.row.addWidget(self.source)
        self.source.hide()
        self.graph.chosen.connect(self._toggle)
        self.graph.picked.connect(self._pick)
        self.operations = view.subscribe(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The boxes and the code are both wide, so they share a row only on a flat page."""
        super().resizeEvent(event)
        is_flat = self.width() > 3 * self.height()
        self.row.setDirection(QBoxLayout.Direction.LeftToRight if is_flat else QBoxLayout.Direction.TopToBottom)
        self.row.setStretchFactor(self.source, 2 if is_flat else 1)

    def canvases(self) -> list[QWidget]:
        return [self.graph]

    def show_scene(self, scene: Scene, is_open: bool) -> None:
        self.operations.ask(OperationsRequest(scene.backprop.sample, scene.selection.dense_part) if is_open else None)
        if self.operations.result:
            self._show(self.operations.result)

    def _toggle(self, place: int) -> None:
        self.view.choose(operation=None if place == self.view.scene.backprop.operation else place)

    def _pick(self, sample: int | None, neuron: Neuron | None) -> None:
        if neuron:
            self.view.intended.emit(Show("selection", Selection(neuron=neuron)))
        if sample is not None:
            self.view.choose("sample", sample=sample)

    def _show(self, operations: Operations) -> None:
        options = self.view.scene.backprop
        self.graph.show_operations(operations, options)
        source = next((box.source for place, box in enumerate(operations.boxes) if place == options.operation), "")
        if (text := source.replace("\n\n", "\n").strip()) != self.source.toPlainText():
            self.source.setPlainText(text)
            self.source.fit()
        self.source.setVisible(bool(text))
