"""Collects everything that the views need into a Frame."""

from nnviz.analysis.observer import Observer
from nnviz.messages.frames import Frame, RunStatus
from nnviz.training.methods import METHODS
from nnviz.training.run import Run
from nnviz.training.workspace import Workspace


def frame_of(
    workspace: Workspace, observer: Observer, playing: bool = False, generation: int = 0, commands_obeyed: int = 0
) -> Frame:
    run, leader, is_behind = workspace.current, workspace.leader, workspace.is_behind
    return Frame(
        generation=generation,
        commands_obeyed=commands_obeyed,
        step=leader.step,
        epoch=leader.trainer.epoch,
        furthest=max(racer.furthest for racer in workspace.racing),
        curves_end=workspace.curves_end,
        playing=playing,
        experiment=run.experiment,
        settings=run.problem.settings,
        description=run.problem.description,
        divergence=run.divergence if leader.is_stuck else None,
        statuses={name: _status(each) for name, each in workspace.runs.items()},
        results=dict(observer.results),
        is_settled=not (playing or is_behind or observer.is_busy),
        broken=frozenset(observer.broken),
        awaited=observer.awaited,
        is_in_a_slow_step=(is_behind and workspace.is_in_a_slow_step) or observer.is_in_a_slow_step,
        update_rule=METHODS[run.problem.settings.training.method].__doc__ or "",
    )


def _status(run: Run) -> RunStatus:
    problem, divergence = run.problem, run.divergence if run.is_stuck else None
    return RunStatus(run.step, run.experiment, problem.settings, problem.description, problem.trained, divergence)
