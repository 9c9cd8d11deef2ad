"""Times exports as a user runs them, start-up included: python -m tests.benchmarks.export"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av

DEEP = "[model]\nhidden = [8, 8, 8, 8, 8, 8]\n"
SCRIPTS = {
    "regression": '[data]\nsource = "wave"',
    **{method: f'[training]\nmethod = "{method}"' for method in ("sgd", "adam", "rmsprop", "adagrad")},
    "changes": '[[changes]]\nstep = 900\nmodel.hidden = [6, 3]\n[[changes]]\nstep = 2000\ntraining.method = "adam"',
    "2-8x6-1": DEEP,
}


def python(*arguments):
    began = time.perf_counter()
    printed = subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True).stdout
    return printed, time.perf_counter() - began


def main(folder):
    experiment = folder / "experiment.toml"
    experiment.write_text(DEEP)
    print(f"import nnviz: {python('-c', 'import nnviz')[1]:.2f} s, with Python's own start")
    for name, steps in (("clip.mp4", 30_000), ("figure.png", 1000), ("figure.svg", 1000), ("figure.pdf", 1000)):
        _, seconds = python("-m", "nnviz", "export", experiment, folder / name, "--steps", steps)
        print(f"{name}, 2-8x6-1, {steps:,} steps: {seconds:.1f} s, {(folder / name).stat().st_size / 1e6:.1f} MB")
    with av.open(folder / "clip.mp4") as video:
        sizes = [(frame.width, frame.height) for frame in video.decode(video=0)]
    print(f"clip.mp4 decodes to {len(sizes)} frames of {sizes[0]}")
    for name, toml in SCRIPTS.items():
        experiment.write_text(toml)
        python("-m", "nnviz", "export", experiment, script := folder / "run.py", "--steps", 3000)
        loss = json.loads(python("-m", "nnviz", "train", experiment, "--steps", 3000, "--json")[0])["train_loss"]
        reached = float(python(script)[0].rpartition("=")[2])
        style = "autograd" if "loss.backward()" in script.read_text() else "backprop written out"
        print(f"script, {name}, 3,000 steps: off by {abs(reached - loss):.1e} ({style})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
