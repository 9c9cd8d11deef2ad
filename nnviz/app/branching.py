"""What becomes of the views, the ghosts and the race when the experiment is edited."""

from nnviz.messages import commands
from nnviz.messages.frames import Edited, Frame
from nnviz.spec.changes import Change, after
from nnviz.spec.comparisons import Comparisons, rival_name
from nnviz.spec.editing import is_new_problem
from nnviz.spec.scene import BoundaryOptions, Scene, Selection
from nnviz.views.comparisons.wording import describe_values


def scene_after(before: Scene, command: commands.Editing, edited: Edited) -> Scene:
    """The scene after an edit, with the view options that no longer refer to anything reset."""
    experiment = edited.experiment
    scene = before.having(experiment=experiment, comparisons=_comparisons_after(before, command, edited))
    if isinstance(command, commands.Open) or experiment.data.source != before.experiment.data.source:
        backprop = scene.backprop.but(sample=0, stage=0, playing=False, revealed=None, operation=None)
        return scene.having(boundary=BoundaryOptions(), selection=Selection(), backprop=backprop)
    if isinstance(command, commands.Apply) and command.change.is_surgery:
        return scene.having(selection=Selection())  # the selected address may now mean another unit
    if isinstance(command, commands.Apply) and "features" in command.change.data:
        return scene.having(boundary=scene.boundary.but(zoom=None))
    return scene


def _comparisons_after(scene: Scene, command: commands.Editing, edited: Edited) -> Comparisons:
    comparisons = scene.comparisons
    if isinstance(command, commands.Open) or (isinstance(command, commands.Restart) and is_new_problem(command.values)):
        return comparisons.for_other_data()
    if isinstance(command, commands.Apply) and edited.left_behind:
        return comparisons.with_ghost(
            _old_way(scene, command.change, edited.step_before), scene.experiment, edited.left_behind
        )
    return comparisons


def _old_way(scene: Scene, change: Change, step: int) -> str:
    """A label for the ghost of the old run: the settings that it kept and the new branch changes."""
    if not change.values:
        return f"Unedited at {step:,}"
    then = after(scene.experiment.start, (earlier for earlier in scene.experiment.changes if earlier.step <= step))
    then = then.model_copy(update={"data": then.data.filled()})
    return f"{describe_values({key: then.get(key) for key in change.values})} after {step:,}"


def as_a_ghost(comparisons: Comparisons, frame: Frame, pinned: bool) -> Comparisons:
    keys = comparisons.varied or (
        "training.method",
        "training.learning_rate",
        *([] if frame.description.has("surface") else ["model.hidden"]),
    )
    label = describe_values({key: frame.in_force(key) for key in keys})
    return comparisons.with_ghost(label, frame.experiment, frame.step, pinned)


def following(scene: Scene, frame: Frame, name: str) -> tuple[Scene, int]:
    """The Scene in which the named run and the current one are swapped, and the step to show it at."""
    comparisons, status = scene.comparisons, frame.statuses[name]
    for ghost in comparisons.ghosts:
        if ghost.name == name:
            comparisons = as_a_ghost(comparisons.without(ghost.number), frame, pinned=False).racing(())
            return scene.having(experiment=ghost.experiment, comparisons=comparisons), ghost.step
    ours = {key: frame.experiment.get(key) for key in comparisons.varied}
    rivals = tuple(ours if rival_name(lane + 1) == name else rival for lane, rival in enumerate(comparisons.rivals))
    return scene.having(experiment=status.experiment, comparisons=comparisons.racing(rivals)), frame.step
