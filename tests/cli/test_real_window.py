"""A real window on a real X server, which loads libraries that offscreen tests never do."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from nnviz.assets import asset

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs X")
BARE = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}


@pytest.mark.skipif(not (shutil.which("xvfb-run") or os.environ.get("CI")), reason="needs xvfb-run")
def test_the_window_opens_trains_paints_and_closes_under_xvfb():
    xvfb = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    bench = [sys.executable, "-m", "nnviz", "bench", asset("examples", "small.toml"), "--seconds", "2", "--json"]
    done = subprocess.run([*xvfb, *bench], env={**BARE, "QT_QPA_PLATFORM": "xcb"}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)
    assert (report["network"], report["window"]) == ("2-4-2-1", "1920x1080")
    assert min(report["fps"], report["steps_per_second"], report["gap_p99_ms"]) > 0


def test_without_a_display_one_line_says_so(tmp_path):
    environment = {**BARE, "XDG_CONFIG_HOME": str(tmp_path), "XDG_SESSION_TYPE": "tty"}
    done = subprocess.run([sys.executable, "-m", "nnviz"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no display" in done.stderr
