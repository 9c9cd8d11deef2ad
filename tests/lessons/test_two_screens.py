"""A process has its screens for life, so two of them need a process of their own."""

import json
import os
import subprocess
import sys

SCREENS = [
    {"name": "laptop", "x": 0, "y": 0, "width": 1280, "height": 720},
    {"name": "projector", "x": 1280, "y": 0, "width": 1024, "height": 768},
]
TALK = """
from pathlib import Path
from PySide6.QtCore import QEventLoop, QSize, QTimer
from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.spec.lesson_files import bundled_lessons

app = application()
window = Window(Preferences(Path("preferences.ini").resolve()), QSize(1000, 700), None)
window.move(0, 0)
window.show()
window.documents.open(bundled_lessons()["xor"])
for action in ("present", "swap", "swap"):
    window.menus.actions[action].trigger()
    talk = window.lessons.presenter
    for _ in range(500):
        QTimer.singleShot(20, (loop := QEventLoop()).quit)
        loop.exec()
        if talk.audience.screen() is not window.screen():
            break
    fills = talk.audience.geometry() == talk.audience.screen().geometry()
    print(window.screen().name(), talk.audience.screen().name(), fills and talk.has_console)
window.close()
"""


def test_the_slide_takes_the_projector_and_swapping_trades_the_screens(tmp_path):
    (tmp_path / "screens.json").write_text(json.dumps({"screens": SCREENS}))
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    talk = subprocess.run(
        [sys.executable, "-c", TALK], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
    )
    assert talk.stdout.splitlines() == ["laptop projector True", "projector laptop True", "laptop projector True"]
