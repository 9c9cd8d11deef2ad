"""Updates a slide's beats with the changes that its author has made in the studio."""

from dataclasses import replace

from nnviz.spec.changes import Change
from nnviz.spec.editing import with_change
from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson import Beat, walked, walked_to


def with_the_studio(beats: tuple[Beat, ...], at: int, studio: Beat) -> tuple[Beat, ...]:
    """Gives a beat the studio's scene. It keeps its timing, unless it would then end before a change."""
    old = beats[at]
    new = replace(old, scene=studio.scene if old.slow_motion is None else walked_to(studio.scene, walked(old.scene)))
    if late := _out_of_reach(new, old):
        end = max(studio.step, late[-1].step)
        new = replace(new, step=end) if old.play is None else replace(new, play=end)
    return with_beat(beats, at, new)


def with_beat(beats: tuple[Beat, ...], at: int, new: Beat) -> tuple[Beat, ...]:
    """Replaces a beat. Later beats that showed the same run get the new beat's experiment."""
    old = beats[at]
    later = (
        replace(beat, scene=beat.scene.having(experiment=new.scene.experiment))
        if beat.scene.experiment == old.scene.experiment and beat.scene.comparisons == new.scene.comparisons
        else beat
        for beat in beats[at + 1 :]
    )
    return (*beats[:at], new, *later)


def with_new_changes_in_reach(beat: Beat, old: Beat) -> Beat:
    """If the beat now ends before a change that was made at its end, the change moves to its start."""
    late, experiment = _out_of_reach(beat, old), beat.scene.experiment
    experiment = Experiment.of(experiment.start, (change for change in experiment.changes if change not in late))
    for change in late:
        experiment = with_change(experiment, change.model_copy(update={"step": beat.step}))
    return replace(beat, scene=beat.scene.having(experiment=experiment)) if late else beat


def _out_of_reach(beat: Beat, old: Beat) -> list[Change]:
    """The changes after the beat's end that are new, or that were made where it used to end."""
    known = [dict(change) for change in old.scene.experiment.changes if change.step != old.last_step]
    return [c for c in beat.scene.experiment.changes if c.step > beat.last_step and dict(c) not in known]
