"""What the network says about the part under the pointer, in rich text."""

from nnviz.messages.results import Parameters, UnitMaps
from nnviz.spec.address import Address, Neuron
from nnviz.spec.names import label
from nnviz.views.network.dropout import DROPPED
from nnviz.views.notation import number, symbol, unit_symbol
from nnviz.views.theme import Theme
from nnviz.views.widgets.callout import rows

_MOST_TERMS = 4


def cell(parameters: Parameters, address: Address) -> tuple[int, int]:
    """A shown parameter's place in its layer's block."""
    layer, unit, source = address.place
    return parameters.columns[layer + 1].index(unit), 0 if source is None else 1 + parameters.columns[layer].index(
        source
    )


def about_parameter(theme: Theme, parameters: Parameters, address: Address) -> str:
    block, place, name = parameters.layers[address.layer], cell(parameters, address), symbol(address)
    into = unit_symbol(Neuron(address.layer, address.unit), parameters.description)
    if address.input is None:
        role = f"Bias of {into}"
    else:
        role = f"Weight from {unit_symbol(Neuron(address.layer - 1, address.input), parameters.description)} to {into}"
    pairs = [
        (
            f"Gradient ∂<i>L</i>/∂{name}",
            f'<span style="color:{theme.gradient}">{number(block.gradients[place], 4)}</span>',
        ),
        ("Next update", number(block.changes[place], 4)),
    ]
    title = (
        f'<span style="font-size:{theme.px(18)}px">{name} = <b>{number(block.values[place], 4)}</b></span><br>{role}'
    )
    return rows(theme, title, pairs if parameters.has_update else [], "Drag up or down, or double-click to type")


def about_neuron(theme: Theme, parameters: Parameters, neuron: Neuron, maps: UnitMaps | None) -> str:
    description, (layer, unit) = parameters.description, neuron
    title = unit_symbol(neuron, description)
    if layer >= 0:
        bias, *weights = parameters.layers[layer].values[parameters.columns[layer + 1].index(unit)].tolist()
        names = [unit_symbol(Neuron(layer - 1, source), description) for source in parameters.columns[layer]]
        terms = [
            f"{'−' if weight < 0 else '+'} {number(abs(weight))}&thinsp;{name}"
            for weight, name in zip(weights[:_MOST_TERMS], names, strict=False)
        ]
        if more := description.shape.widths[layer] - len(terms):
            terms.append(f"+ {more:,} more")
        lines = [" ".join(terms[start : start + 2]) for start in range(0, len(terms), 2)]
        function = label((*description.activations, description.output)[layer]).lower()
        title = f"{title} = {function}({number(bias)}{''.join(f'<br>&emsp;{line}' for line in lines)})"
    reach = [("Range", f"{number(float(maps.values.min()))} to {number(float(maps.values.max()))}")] if maps else []
    is_dropped = neuron in (parameters.dropped or ())
    return rows(theme, title, reach, DROPPED if is_dropped else "")
