"""Which data can be drawn on."""

from nnviz.messages.description import DataSummary


def plane_of(data: DataSummary) -> tuple[str, ...] | None:
    """The value of `data.drawn_on` for this data, or None if a 2-D plot cannot show every coordinate of a point."""
    if len(data.inputs) > 2 or len(data.targets) > 1 or any(item.categories for item in data.inputs):
        return None
    return (data.task, *(item.name for item in data.inputs), *data.targets)
