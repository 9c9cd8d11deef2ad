"""What the animation says about its marks, and about the part under the pointer."""

from functools import partial

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from nnviz.messages.backprop_formulas import Part, Quantity, trimmed
from nnviz.spec.address import Address
from nnviz.spec.backprop import BackpropOptions
from nnviz.views.backprop.animation.background import gradient_pen
from nnviz.views.backprop.animation.layout import NetworkLayout
from nnviz.views.backprop.animation.pulses import draw_sample_pulse
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.backprop.painting import draw_sign
from nnviz.views.notation import brief, symbol, unit_symbol
from nnviz.views.theme import Theme
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.legend import Entry, line_entry

_TO_EDIT = "Drag up or down, or double-click to type"


def legend_entries(theme: Theme, values: StageValues, place: int, has_bare_wires: bool) -> list[Entry]:
    limits, stage, trace = values.limits, values.stages[place], values.trace
    weights = [line_entry(theme, "Positive weight", theme.positive), line_entry(theme, "Negative", theme.negative)]
    if stage.kind == "update" and has_bare_wires:
        entries = [
            Entry(text, partial(draw_sample_pulse, theme=theme, role="change", sign=sign), sign)
            for text, sign in ((f"Weight rises by {brief(limits.change)} or more", 1), ("Falls", -1))
        ]
    elif stage.kind == "update":
        entries = [line_entry(theme, "Weight rises", theme.positive), line_entry(theme, "Falls", theme.negative)]
    elif stage.is_forward:
        entries = weights
    else:
        entries = [
            Entry(text, partial(_gradient_swatch, theme, sign), sign, swatch_width=38)
            for text, sign in (("Positive gradient", 1), ("Negative gradient", -1))
        ] + weights
    if trace.sample.layers[0].mask is not None:
        entries.append(line_entry(theme, "Dropped unit", theme.warning, width=2))
    if trace.is_scaled:
        entries.append(Entry("Targets are standardised"))
    return [*entries, Entry("Drag or double-click a number to change it")] if stage.kind == "sample" else entries


def about(
    theme: Theme, layout: NetworkLayout, values: StageValues, place: int, part: Part, options: BackpropOptions
) -> str:
    """Only what is known at this stage."""
    pairs: list[tuple[str, float | None]] = []
    if isinstance(part, Address):
        value, gradient, change = values.parameter(place, part)
        name = layout.names.parameter(part).text if options.notation == "mazur" else symbol(part)
        title, hint = f"{name} = <b>{trimmed(value, options.decimals)}</b>", _TO_EDIT
        pairs = [("Gradient", gradient), ("After the update", None if change is None else value + change)]
    elif part.kind == "total":
        return ""
    elif part.kind == "target" or part.layer < 0:
        title = "Target" if part.kind == "target" else unit_symbol(part.neuron, layout.description)
        title, hint = f"{title} = <b>{trimmed(values.quantity(0, part) or 0, options.decimals)}</b>", _TO_EDIT
    else:
        title, hint = unit_symbol(part.neuron, layout.description), "Click to follow this unit"
        names = {
            "z": "Sum <i>z</i>",
            "a": "Activation <i>a</i>",
            "da": "∂<i>L</i>/∂<i>a</i>",
            "dz": "∂<i>L</i>/∂<i>z</i>",
        }
        pairs = [(name, values.quantity(place, Quantity(kind, *part.neuron))) for kind, name in names.items()]  # type: ignore[arg-type]
    return rows(theme, title, [(name, trimmed(v, options.decimals)) for name, v in pairs if v is not None], hint)


def _gradient_swatch(theme: Theme, sign: int, painter: QPainter, box: QRectF) -> None:
    painter.setPen(gradient_pen(theme, sign, 3 * theme.scale))
    painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))
    side = theme.px(6)
    draw_sign(
        painter,
        theme,
        QRectF(box.right() - 2.6 * side, box.center().y() - side, 2.6 * side, 2 * side),
        sign,
        "gradient",
    )
