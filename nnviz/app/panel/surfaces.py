"""Chooses the optimiser lab's surface, by its picture."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QPushButton, QSizePolicy, QWidget

from nnviz.spec.formula import dimensions, evaluate, read_formula
from nnviz.spec.model import ModelSpec
from nnviz.spec.names import label
from nnviz.spec.surfaces import SURFACES
from nnviz.views.colouring import as_image
from nnviz.views.intents import Intent, Set
from nnviz.views.landscape.flat import height_colours
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button

_ACROSS, _CELLS, _BANDS = 4, 128, 7


def thumbnail(theme: Theme, name: str, side: int, ratio: float) -> QPixmap:
    term = read_formula(ModelSpec.read({"surface": name}).surface_formula)
    left, right, bottom, top = SURFACES[name].extent
    grid = np.array(np.meshgrid(np.linspace(left, right, _CELLS), np.linspace(bottom, top, _CELLS)))
    values = evaluate(term, grid, np)
    if dimensions(term) == 1:
        is_under = np.linspace(-0.25, 1.2, _CELLS)[:, None] < (values - values.min()) / np.ptp(values)
        bands = is_under * (_BANDS - 1)
    else:
        bands = np.searchsorted(np.quantile(values, np.linspace(0, 1, _BANDS + 1)[1:-1] ** 1.5), values)
    table = np.array([colour.rgb() for colour in height_colours(theme, _BANDS)], np.uint32)
    pixmap = blank(theme, QSizeF(side, side), ratio)
    with smooth_painter(pixmap) as painter:
        painter.drawImage(QRectF(0, 0, side, side), as_image(table[bands]))
    return pixmap


class Surfaces(QWidget):
    def __init__(self, theme: Theme, intend: Callable[[Intent], None]) -> None:
        super().__init__()
        self._theme = theme
        grid, group = QGridLayout(self), QButtonGroup(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.px(3))
        self.buttons: dict[str, QPushButton] = {}
        for place, name in enumerate(SURFACES):
            self.buttons[name] = button = text_button("", label(name), checkable=True)
            button.setObjectName("thumbnail")
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _=False, name=name: intend(Set({"model.surface": name})))
            group.addButton(button)
            grid.addWidget(button, *divmod(place, _ACROSS))
        self.hide()

    def show_surface(self, surface: str) -> None:
        side = self._theme.px(52)
        for name, button in self.buttons.items():
            if button.icon().isNull():  # drawn only when the lab is first opened
                button.setIcon(QIcon(thumbnail(self._theme, name, side, self.devicePixelRatioF())))
                button.setIconSize(QSize(side, side))
        self.buttons[surface].setChecked(True)
