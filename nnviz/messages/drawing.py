"""Which data can be drawn on."""

from nnviz.messages.description import DataSummary


def plane_of(data: DataSummary) -> tuple[str, ...] | None:
    """What `data.drawn_on` calls this data's plane. None, unless the plane shows all of every point."""
    if len(data.inputs) > 2 or len(data.targets) > 1 or any(item.categories for item in data.inputs):
        return None
    return (data.task, *(item.name for item in data.inputs), *data.targets)
