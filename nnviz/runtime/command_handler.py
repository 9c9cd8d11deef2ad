"""Carries out the commands that open, edit and save runs, and reports how each went."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from nnviz.messages import commands
from nnviz.messages.frames import CURRENT, Done, Edited, Failed, Notice, Refused, Saved
from nnviz.spec.refusal import Refusal
from nnviz.training.checks import check_experiments
from nnviz.training.run_file import SavedRun, copies_of_runs, open_run, save_run
from nnviz.training.workspace import Workspace

_NEED_NO_RUN = commands.Open | commands.OpenRun | commands.Revisit | commands.Check


class CommandHandler:
    def __init__(self, workspace: Workspace, notify: Callable[[Notice], None]) -> None:
        self._workspace, self._notify = workspace, notify
        # A disk may be slow, and training need not wait for it.
        self._writer = ThreadPoolExecutor(1, "nnviz saving")

    def close(self) -> None:
        self._writer.shutdown()

    def attempt(self, command: commands.Answered) -> None:
        workspace = self._workspace
        with self._reporting(command):
            if not (workspace.runs or isinstance(command, _NEED_NO_RUN)):
                raise Refusal("There is no run yet. Open an experiment first.")
            match command:
                case commands.Check(experiments, run_file):
                    check_experiments(experiments)
                    if run_file:
                        open_run(run_file)
                    self._notify(Done(command.id))
                case commands.SetComparisons(comparisons):
                    workspace.set_comparisons(comparisons)
                    self._notify(Done(command.id))
                case commands.SaveRun():
                    scene = command.scene.having(
                        experiment=workspace.current.experiment, comparisons=workspace.comparisons
                    )
                    self._writer.submit(self._write, command, copies_of_runs(scene, workspace.runs))
                case _:
                    self._notify(self._edit(command))

    @contextmanager
    def _reporting(self, command: commands.Answered) -> Iterator[None]:
        """Turns any exception into a reply, so that the sender of the command is never left waiting."""
        try:
            yield
        except Refusal as refusal:
            self._notify(Refused(command.id, str(refusal)))
        except Exception as error:
            undone = f"saved {command.path.name}" if isinstance(command, commands.SaveRun) else "done that"
            self._notify(failed := Failed.of(error, f"nnviz hit an internal error, and has not {undone}"))
            self._notify(Refused(command.id, failed.reason, is_fault=True))

    def _edit(self, command: commands.Editing) -> Edited:
        workspace, left_behind, scene = self._workspace, None, None
        step_before = workspace.leader.step if workspace.runs else 0
        match command:
            case commands.Open(experiment):
                workspace.open(experiment)
            case commands.OpenRun(path, folder, module):
                scene, runs = open_run(path, folder, module)
                workspace.take_up(runs[CURRENT], (run for name, run in runs.items() if name != CURRENT))
            case commands.Revisit(experiment, step, checkpoints):
                spare = []
                with suppress(Refusal):  # the checkpoints only save time: retraining gives the same run
                    spare = (
                        list(open_run(checkpoints, module=experiment.model.module).runs.values()) if checkpoints else []
                    )
                workspace.revisit(experiment, step, spare)
            case commands.Restart(values):
                workspace.restart(values)
            case commands.Apply(change):
                left_behind = workspace.change(change)
        return Edited(
            command.id, workspace.current.experiment, step_before, workspace.current.furthest, left_behind, scene
        )

    def _write(self, command: commands.SaveRun, saved: SavedRun) -> None:
        with self._reporting(command):
            save_run(saved, command.path, command.is_light, keeps_unused_columns=command.is_light)
            self._notify(Saved(command.id, saved.runs[CURRENT].furthest))
