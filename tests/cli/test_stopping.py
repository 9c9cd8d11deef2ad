"""Real processes are stopped in the middle of things. NNVIZ_STOPPING=xcb tries many more, on the display."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from nnviz.assets import asset
from nnviz.training.run_file import open_run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
PLATFORM = os.environ.get("NNVIZ_STOPPING")
THINGS = [
    "training",
    "seek",
    "table",
    "mnist",
    "landscape",
    "starting_export",
    "export",
    "saving",
    "presenting",
    "dialog",
    "menu",
]
WINDOWS = [("open", "training export presenting table dialog saving", "SIGTERM"), ("python", "seek", "SIGINT")]
COMMANDS = [("importing", "train small.toml --steps 1"), ("syncing", "export small.toml out.png")]
if PLATFORM:
    WINDOWS += [("open", thing, stop) for thing, stop in zip(THINGS, ["SIGINT", "SIGTERM"] * 6, strict=False)]
    WINDOWS += [("open", "training export saving presenting table dialog close", None)]
    WINDOWS += [("python", "training export dialog", stop) for stop in ("SIGINT", "SIGTERM")]
    COMMANDS += [("importing", "open"), ("syncing", "train small.toml --steps 1 --save out.nnviz")]
    COMMANDS += [("training", "train small.toml --steps 1000000000"), ("painting", "bench small.toml --seconds 600")]
    COMMANDS += [("painting", "export small.toml out.gif --steps 1000 --seconds 60")]
# These say "busy" from the very place, and stay there.
PLACES = {
    "importing": "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'torch.nn' and busy())",
    "syncing": "import os; os.fsync = busy",
    "training": "from nnviz.training.run import Run; Run.advance = busy",
    "painting": "from nnviz.views.boundary.picture import BoundaryPlot; BoundaryPlot.draw = busy",
}
PROGRAM = """
import sys, time
def busy(*_): print("busy", flush=True); time.sleep(100)
{}
from nnviz.__main__ import main; main()
"""


def stopped(folder, arguments, stop):
    """Its exit status, its output and its errors. A child that lived on would hold the pipes open."""
    (folder / "tmp").mkdir()
    (folder / "small.toml").write_bytes(asset("examples", "small.toml").read_bytes())
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder / "home"))
    paths = os.pathsep.join(filter(None, (str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH"))))
    more = {"TMPDIR": str(folder / "tmp"), "PYTHONPATH": paths, "QT_QPA_PLATFORM": PLATFORM or "offscreen"}
    with subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | homes | more,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    ) as process:
        try:
            assert process.stdout.readline() == "busy\n", process.stderr.read()
            if stop:
                process.send_signal(signal.Signals[stop])
            output, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert not [line for line in errors.splitlines() if "This plugin does not support" not in line]
    left = [*folder.rglob(".nnviz-*"), *folder.rglob("*.lock"), *folder.rglob("faults.log")]
    assert not [*left, *folder.glob("tmp/nnviz*"), *folder.glob("tmp/tmp*")]
    return process.returncode, output


@pytest.mark.parametrize(("way", "things", "stop"), WINDOWS)
def test_a_busy_window_closes_cleanly_and_keeps_the_work(tmp_path, way, things, stop):
    status, output = stopped(tmp_path, ["-m", "tests.cli.busy", way, *things.split()], stop)
    assert status == (-signal.SIGTERM if (way, stop) == ("python", "SIGTERM") else 0)
    assert ("returned at step" in output) == ((way, stop) == ("python", "SIGINT"))
    assert not list(tmp_path.glob("clip*"))
    kept = [open_run(path).runs["current"].furthest for path in tmp_path.rglob("*.nnviz")]
    if things.startswith(("training", "seek")):
        assert min(kept) > 100
    assert (tmp_path / "saved.nnviz").exists() == ("saving" in things)


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"][: 2 if PLATFORM else 1])
@pytest.mark.parametrize(("place", "command"), COMMANDS)
def test_a_command_stops_at_once_and_leaves_nothing(tmp_path, place, command, stop):
    status, _ = stopped(tmp_path, ["-c", PROGRAM.format(PLACES[place]), *command.split()], stop)
    assert status == 128 + signal.Signals[stop]
    assert not list(tmp_path.glob("out*"))
