"""What the network makes of each input, in the data's own units, and how the inputs are scaled."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QRegion
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.description import Description
from nnviz.messages.images import has_digits
from nnviz.messages.regression import LeastSquares, LeastSquaresRequest, Slopes, SlopesRequest
from nnviz.spec.scene import Scene
from nnviz.views.data_canvas import LEFT, DataCanvas, DataView, font, write
from nnviz.views.notation import number, pretty, shortened
from nnviz.views.plotting.scales import steady
from nnviz.views.theme import Theme
from nnviz.views.view import Feed
from nnviz.views.widgets.buttons import Choice
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.live_table import LiveTable, figure

_MOST_TERMS = 3
_UNLIMITED = 2**24 - 1


def subject(slopes: Slopes) -> str:
    """What the output layer's sum is called."""
    description, data = slopes.description, slopes.description.data
    if not data.classes:
        name = pretty(data.targets[slopes.output])
    else:
        name = data.classes[-description.outputs :][slopes.output]
    if description.output == "sigmoid":
        return f"log-odds of {name}"
    return f"score of {name}" if data.classes or description.output == "softmax" else name


def equation(slopes: Slopes) -> str:
    features = slopes.description.data.features
    if slopes.intercept is None or len(features) > _MOST_TERMS:
        return ""
    # An intercept on its way to 0 is written to the target's own precision, not as 6.3e−6.
    low, high = slopes.description.data.target_range
    intercept = round(slopes.intercept, 4 - math.floor(math.log10(high - low or 1)))
    terms = [*zip(slopes.slopes.tolist(), map(pretty, features), strict=True), (intercept, "")]
    written = " ".join(f"{'−' if value < 0 else '+'} {number(abs(value), 4)} {name}" for value, name in terms)
    return f"{subject(slopes)} = {written.removeprefix('+ ').strip()}"


class Headline(DataCanvas):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The model as an equation")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(36))
        self.text = ""

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setVisible(bool(text))
            self.update()

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        for size in (1.7, 1.3, 1.0):
            painter.setFont(font(self.theme, size, bold=True))
            if painter.fontMetrics().horizontalAdvance(self.text) <= self.width():
                break
        write(painter, QRectF(self.rect()), self.text, self.theme.ink, LEFT)


class Effects(LiveTable):
    """A bar beside each row: the change in the output over one deviation of the input."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Coefficients", live=1, zooms=(0.85, 1.5))
        self.spare, self._limit = 0.12, 1.0
        self._effects: Floats = np.empty((0, 2))

    def show_effects(self, effects: Floats) -> None:
        """[feature, (the network's, that of least squares or NaN)]."""
        self._limit = steady(self._limit, float(np.nanmax(np.abs(effects))), slack=2.5)
        self._effects = effects / self._limit
        self.update(self.spare_box(0).united(self.spare_box(len(self.rows))).toAlignedRect().adjusted(-2, 0, 2, 0))

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        super().draw(painter, dirty)
        theme = self.theme
        if not self.rows:
            return
        if dirty.intersects(self.spare_box(-1).toRect().adjusted(0, 0, 0, -1)):
            painter.setFont(font(theme, 0.95))
            write(painter, self.spare_box(-1), "Effect", theme.muted)
        for row, (effect, reference) in enumerate(self._effects[self.bar.value() :][: len(self.rows)].tolist()):
            box = self.spare_box(row)
            middle, reach = box.center().x(), box.width() / 2
            bar = QRectF(middle, box.top() + 0.22 * box.height(), effect * reach, 0.56 * box.height())
            painter.fillRect(QRectF(middle, box.top(), 1, box.height()), QColor(theme.border))
            painter.fillRect(bar.normalized(), QColor(theme.positive if effect > 0 else theme.negative))
            if not np.isnan(reference):
                painter.fillRect(
                    QRectF(middle + reference * reach - 1, box.top() + 2, 2, box.height() - 4), QColor(theme.ink)
                )


class CoefficientsView(DataView):
    name, title, stretch = "coefficients", "Coefficients", (80, 42)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.output = Choice("Output", "The output whose coefficients are listed", characters=12)
        self.output.chosen.connect(lambda output: self.choose(output=output))
        self.controls.addWidget(self.output)
        self.headline, self.table = Headline(theme), Effects(theme)
        describe(
            self.table,
            "Coefficients",
            "The change in the output for one more unit of each input, whether or not the inputs are standardised. "
            "If they are, the network sees each minus its mean and divided by its SD, over the training rows. "
            "A network that is not linear has its slopes averaged over up to 500 training rows. A bar is the change "
            "over one standard deviation (SD), and its tick that of least squares.",
        )
        self.body.addWidget(self.headline)
        self.body.addWidget(self.table, 1)
        for optional in (self.output, self.headline):
            optional.hide()
        self.slopes: Feed[Slopes] = self.subscribe(self._show)
        self.reference: Feed[LeastSquares] = self.subscribe(self._show)

    @classmethod
    def applies(cls, description: Description) -> bool:
        return not has_digits(description.data)

    def canvases(self) -> list[QWidget]:
        return [self.table]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.slopes.ask(SlopesRequest(self.options.output))
        self.reference.ask(LeastSquaresRequest(self.options.output))
        self._show()

    def _show(self, _: object = None) -> None:
        if (slopes := self.slopes.result) is None:
            return
        description, features, is_linear = (
            slopes.description,
            slopes.description.data.features,
            slopes.intercept is not None,
        )
        data, best = description.data, self.reference.result
        if best and (best.data != description.data or description.output != "linear"):
            best = None
        self.heading.setText(f"{'Coefficients' if is_linear else 'Mean slopes'}: {shortened(subject(slopes), 34)}")
        self.output.setVisible(description.outputs > 1)
        self.output.show_choices(dict(enumerate(data.classes or map(pretty, data.targets))), slopes.output)
        self.headline.show_text(equation(slopes))

        def cells(row: int) -> list[str]:
            if row == len(features):
                return ["Intercept", figure(slopes.intercept or 0), *([figure(best.intercept)] if best else [])]
            values = [slopes.slopes, *([best.slopes] if best else []), slopes.means]
            deviation = figure(slopes.deviations[row]) if slopes.deviations[row] else "constant"
            return [pretty(features[row]), *(figure(column[row]) for column in values), deviation]

        scaling = ("− Mean", "÷ SD") if slopes.is_standardized else ("Mean", "SD")
        self.table.show_rows(
            ("Per unit of", "Network", *(["Least squares"] if best else []), *scaling), len(features) + is_linear, cells
        )
        self._fit_height(len(features) + is_linear)
        references = best.slopes if best else np.full(len(features), np.nan)
        self.table.show_effects(np.column_stack([slopes.slopes, references]) * slopes.deviations[:, None])

    def _fit_height(self, rows: int) -> None:
        """Under another view, a short list leaves the room to it."""
        layout = self.scene.layout
        is_below = layout.in_columns and any(self.name in column[1:] for column in layout.visible_rows())
        wanted = self.theme.px(56 + 24 * (rows + 1)) + self.headline.height() * bool(self.headline.text)
        self.setMaximumHeight(max(wanted, self.minimumHeight()) if is_below else _UNLIMITED)
