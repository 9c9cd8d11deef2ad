"""What the boundary says about itself."""

from PySide6.QtGui import QColor

from nnviz.messages.description import Input
from nnviz.messages.results import Points
from nnviz.views.boundary.picture import curve_marker, map_strength, shades
from nnviz.views.notation import number, pretty
from nnviz.views.plotting.markers import class_markers, marker_entry, value_marker
from nnviz.views.theme import Theme
from nnviz.views.widgets.legend import Entry, line_entry, ramp_entry

ABOUT_THE_SLICE = (
    "The map is a slice: inputs that are not on an axis are held at their training mean or most common category. "
    "Points keep their own values, so a correct one can seem to lie on the wrong side."
)
_LONGEST_LIST = 150


def at_value(item: Input, at: float) -> str:
    value = item.categories[min(max(0, round(at)), len(item.categories) - 1)] if item.categories else number(at)
    return f"{pretty(item.name)} = {value}"


def held_at(held: list[Input]) -> str:
    listed = ", ".join(at_value(item, item.typical) for item in held[:_LONGEST_LIST])
    if len(listed) < _LONGEST_LIST:
        return f"Held at {listed}."
    what = "means, or most common categories" if any(item.categories for item in held) else "means"
    return f"The other {len(held):,} inputs are held at their training {what}."


def legend_entries(theme: Theme, points: Points, outputs: list[str], target: int, with_test: bool) -> list[Entry]:
    data, strength = points.data, map_strength(points.data)
    if data.classes:
        names = [f"Class {name}" if len(data.classes) == 2 and name.isdigit() else name for name in data.classes]
        markers = class_markers(theme, theme.classes)
        entries = [marker_entry(theme, name, marker) for name, marker in zip(names, markers, strict=False)]
        if len(outputs) == 1:
            entries.append(ramp_entry(f"{outputs[0]}  0", "1", shades(theme, strength, 3)))
        else:
            entries.append(
                ramp_entry("Tie", "confident", [theme.tint(theme.muted, share) for share in (0.05, strength)])
            )
        test = class_markers(theme, [theme.muted], is_test=True)[0]
    elif len(points.axes) == 2:
        low, high = map(number, data.target_range)
        entries = [ramp_entry(f"{pretty(data.targets[target])}  {low}", high, shades(theme, strength, 3))]
        entries.append(marker_entry(theme, "Train", value_marker(theme, QColor(theme.well))))
        test = value_marker(theme, QColor(theme.well), is_test=True)
    else:
        entries = [line_entry(theme, "Network", theme.ink), marker_entry(theme, "Train", curve_marker(theme, False))]
        test = curve_marker(theme, True)
    if data.test_rows and with_test:
        entries.append(marker_entry(theme, "Test", test))
    if (drawn := len(points.train_x) + len(points.test_x)) < data.train_rows + data.test_rows:
        entries.append(Entry(f"{drawn:,} of {data.train_rows + data.test_rows:,} points drawn"))
    return entries
