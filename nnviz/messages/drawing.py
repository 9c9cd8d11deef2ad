"""Which data can be drawn on."""

from nnviz.messages.description import DataSummary


def columns_of(data: DataSummary) -> tuple[str, ...]:
    """The value of `data.drawn_on` for this data."""
    return (data.task, *(item.name for item in data.inputs), *data.targets)


def plane_of(data: DataSummary) -> tuple[str, ...] | None:
    """`columns_of`, or None if a 2-D plot cannot show every coordinate of a point."""
    if len(data.inputs) > 2 or len(data.targets) > 1 or any(item.categories for item in data.inputs):
        return None
    return columns_of(data)
