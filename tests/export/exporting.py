"""Shared by the tests of the exports."""

import numpy as np
from PIL import Image

from nnviz.export import making
from nnviz.export.options import ExportOptions, ignore_progress
from nnviz.messages.frames import CURRENT
from nnviz.spec.files import parse
from nnviz.spec.scene import Scene
from nnviz.training.run import Run
from nnviz.training.run_file import SavedRun

SMALL = '[data]\nsource = "moons"\nsamples = 46\n'
NASTY = ["=cmd|' /C calc'!A0", "</text><script>x</script>&amp;", '"""+print(1)#\\', "@SUM(1)"]


def saved(experiment, steps=0, **scene):
    run = Run(parse(experiment) if isinstance(experiment, str) else experiment)
    run.seek(steps)
    return SavedRun(Scene.read(scene).having(experiment=run.experiment), {CURRENT: run})


def export(source, path, report=ignore_progress, **options):
    making.export(source, ExportOptions.read({"path": path, **options}), report)
    return path


def nasty_table(folder):
    """Two inputs and two classes, each with a name that some reader would take for an instruction."""
    quoted = ['"' + name.replace('"', '""') + '"' for name in NASTY]
    rows = [f"{row % 7 + row / 50},{row % 5 - row / 9},{quoted[2 + row % 2]}" for row in range(30)]
    (folder / "table.csv").write_text("\n".join([f"{quoted[0]},{quoted[1]},kind", *rows]))
    return f'[data]\nsource = "{(folder / "table.csv").as_posix()}"\n'


def pixels(image):
    return np.asarray(image.convert("RGB"), dtype=int)


def pixels_in(path):
    with Image.open(path) as image:
        return pixels(image)
