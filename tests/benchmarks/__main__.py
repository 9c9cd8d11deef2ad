"""Times every feature through each way in: python -m tests.benchmarks --help. See docs/performance.md."""

import os
import subprocess
import sys
from importlib import import_module

import click

IN_THE_WINDOW = ("networks", "views", "slow_motion", "slides", "drags", "seeks")
ONCE = ("headless", "tables", "exports", "starting", "memory")
AT_SCALE_2 = ("networks", "views", "slides")
MISSED = 3  # a part's exit status


@click.command(help=f"Runs each part in a process of its own. The parts: {', '.join(IN_THE_WINDOW + ONCE)}.")
@click.argument("parts", nargs=-1, type=click.Choice(IN_THE_WINDOW + ONCE), metavar="[PART]...")
@click.option("--only", default="", metavar="PATTERN", help="Only the cases whose names match this.")
@click.option("--scale", "scales", type=click.IntRange(1, 2), multiple=True, default=(1, 2), help="Default: both.")
@click.option("--xvfb", is_flag=True, help="Give each part a virtual screen of 1920x1080 times the scale.")
@click.option("--minutes", default=20.0, show_default=True, help="How long memory is watched.")
@click.option("--here", is_flag=True, help="Run the one part in this process, as for a profiler.")
def main(parts, only, scales, xvfb, minutes, here):
    if here:
        from tests.benchmarks.report import Report

        report = Report(only, minutes)
        import_module(f"tests.benchmarks.{parts[0]}").measure(report)
        sys.exit(MISSED if report.misses else 0)
    statuses = {}
    for part in parts or IN_THE_WINDOW + ONCE:
        for scale in scales if part in AT_SCALE_2 else (1,):
            click.secho(f"\n{(name := part + ', at scale 2' * (scale == 2))}", bold=True)
            screen = ["xvfb-run", "-a", "-s", f"-screen 0 {1920 * scale}x{1080 * scale}x24"] * xvfb
            command = [sys.executable, "-m", __package__, part, "--here", f"--only={only}", f"--minutes={minutes}"]
            statuses[name] = subprocess.call([*screen, *command], env=os.environ | {"QT_SCALE_FACTOR": str(scale)})
    for name, status in statuses.items():
        if status:
            click.echo(f"{name}: {'a target was missed' if status == MISSED else 'FAILED'}")
    sys.exit(any(statuses.values()))


main()
