"""What the animation says about its scales, and about the part under the pointer."""

from functools import partial

from nnviz.messages.backprop_formulas import Notation, decimal
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import BackpropOptions
from nnviz.views.backprop.animation.pulses import draw_sample_pulse
from nnviz.views.backprop.animation.story import Story
from nnviz.views.notation import brief, symbol, unit_symbol
from nnviz.views.theme import Theme
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.legend import Entry, line_entry

ABOUT_THE_SCALES = (
    "A pulse’s area is in proportion to its number, up to the size given here. In a unit, teal is the "
    "sum z and the activation, and purple the gradient at each. The tab on a unit is its bias."
)


def legend_entries(theme: Theme, story: Story, place: int, has_bare_edges: bool) -> list[Entry]:
    def pulse(text: str, role: str, sign: int) -> Entry:
        return Entry(text, partial(draw_sample_pulse, theme=theme, role=role, sign=sign), (role, sign))

    limits, stage = story.limits, story.stages[place]
    if stage.kind == "update":
        entries = [
            pulse("Rises" + (f" by {brief(limits.change)} and up" if has_bare_edges else ""), "change", 1),
            pulse("Falls", "change", -1),
        ]
    elif stage.kind == "batch":
        entries = [line_entry(theme, f"The update’s gradient, widest from ±{brief(limits.pooled)}", theme.gradient)]
    else:
        role, limit = ("value", limits.value) if stage.is_forward else ("gradient", limits.gradient)
        entries = [pulse(f"{role.capitalize()} +{brief(limit)} and up", role, 1), pulse(brief(-limit), role, -1)]
    entries.append(line_entry(theme, f"Weight +{brief(limits.weight)}", theme.positive))
    entries.append(line_entry(theme, brief(-limits.weight), theme.negative))
    if story.journey.sample.layers[0].mask is not None:
        entries.append(line_entry(theme, "Dropped", theme.warning, width=2))
    return entries + ([Entry("Targets are standardised")] if story.journey.is_scaled else [])


def about(theme: Theme, story: Story, target: Address | Neuron, options: BackpropOptions) -> str:
    decimals = options.decimals
    journey, last = story.journey, len(story.stages) - 1
    if isinstance(target, Neuron):
        title, hint = unit_symbol(target, journey.sample.description), "Click to look inside"
        headings = ("Sum <i>z</i>", "Activation <i>a</i>", "∂<i>L</i>/∂<i>z</i>", "∂<i>L</i>/∂<i>a</i>")
        cells = list(zip(headings, story.cells(last, target), strict=True))
    else:
        value, own = story.numbers(last - 1 - journey.is_pooled, target)
        names = Notation(options.notation, journey.sample.description.shape)
        name = names.parameter(target).text if options.notation == "mazur" else symbol(target)
        title, hint = f"{name} = <b>{decimal(value, decimals)}</b>", "Click for its chain rule"
        cells = [("This sample’s gradient", own), ("The update adds", story.numbers(last, target)[1])]
    return rows(theme, title, [(name, decimal(cell.value, decimals)) for name, cell in cells if cell], hint)
