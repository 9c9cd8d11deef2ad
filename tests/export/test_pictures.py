import errno
import re
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtWidgets import QLabel

from nnviz import views
from nnviz.assets import asset
from nnviz.export import clips
from nnviz.export.camera import Backdrop, camera_on, theme_for
from nnviz.export.options import ExportOptions, ignore_progress
from nnviz.export.replay import Replay
from nnviz.spec.comparisons import Comparisons
from nnviz.stage.arrangements import ARRANGEMENTS
from tests.export.exporting import NASTY, SMALL, export, nasty_table, pixels, pixels_in, saved

pytestmark = pytest.mark.usefixtures("styled_app")
TINY = {"width": 480, "height": 320}
SVG = "{http://www.w3.org/2000/svg}"


def as_the_window_paints(source, folder, **options):
    order = ExportOptions.read({"path": folder / "window.png", **options})
    with camera_on(
        Backdrop(theme_for(order), False), order.size, Replay(source, ignore_progress), source.scene
    ) as camera:
        camera.sheet.grab().save(str(order.path))
    return pixels_in(order.path)


def share_that_differs(one, other):
    return (np.abs(one - other).max(axis=2) > 100).mean()


@pytest.mark.parametrize("tab", ARRANGEMENTS[:2], ids=lambda tab: tab.title)
def test_a_figure_looks_like_the_window(tmp_path, tab):
    source = saved(SMALL, 40, layout={"rows": tab.rows, "in_columns": tab.in_columns})
    size = {"width": 1280, "height": 720, "theme": "dark"}
    figure = pixels_in(export(source, tmp_path / "f.png", **size))
    assert share_that_differs(figure, as_the_window_paints(source, tmp_path, **size)) < 0.004
    assert share_that_differs(figure, np.broadcast_to(figure[0, 0], figure.shape)) > 0.015


@pytest.mark.parametrize(("example", "view"), [("bowl", "landscape"), ("bases", "boundary"), ("mackay", "sigmoid")])
def test_a_figure_does_not_ask_to_be_dragged(tmp_path, example, view):
    source = saved(asset("examples", f"{example}.toml").read_text(), layout={"rows": [[view]]})
    order = ExportOptions.read({"path": tmp_path / "f.png", **TINY})
    with camera_on(
        Backdrop(theme_for(order), True), order.size, Replay(source, ignore_progress), source.scene
    ) as camera:
        words = " ".join(label.text() for label in camera.sheet.findChildren(QLabel) if label.isVisible())
    assert not re.search("drag|click|wheel", words, re.IGNORECASE)
    assert ("Height is the output" in words) == (view == "sigmoid")


def test_a_larger_png_is_drawn_larger_and_not_stretched(tmp_path):
    image = pixels_in(export(saved(SMALL, 40), tmp_path / "f.png", view="network", scale=4, **TINY))
    assert image.shape == (1280, 1920, 3)
    # Stretched four times, no edge could rise by more than a quarter of the range from one pixel to the next.
    assert (np.abs(np.diff(image[200:1100], axis=0)).max(axis=2) > 128).sum() > 1000


def test_curves_are_vectors_and_only_maps_are_images(tmp_path):
    source = saved(SMALL, 40)
    for view, images in (("loss", 0), ("boundary", 1), ("network", 9)):
        root = ElementTree.parse(export(source, tmp_path / "f.svg", view=view)).getroot()
        assert len(list(root.iter(f"{SVG}image"))) == images
        assert len([*root.iter(f"{SVG}path"), *root.iter(f"{SVG}polyline")]) > 40
        assert "@font-face" in next(root.iter(f"{SVG}style")).text
    pdf = export(source, tmp_path / "f.pdf", view="weights").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Subtype /Image" not in pdf


def test_formulas_are_vectors_even_after_they_have_been_painted_as_pixels(tmp_path):
    source = saved(SMALL, 3, layout={"rows": [["close_up"]]})
    as_the_window_paints(source, tmp_path, width=900, height=600)
    root = ElementTree.parse(export(source, tmp_path / "f.svg", width=900, height=600)).getroot()
    assert len(list(root.iter(f"{SVG}image"))) == 0


def test_views_draw_their_cached_layers_in_the_way_that_keeps_them_vectors():
    files = Path(views.__file__).parent.rglob("*.py")
    assert [file.name for file in files if ".drawPixmap(" in file.read_text(encoding="utf-8")] == ["layers.py"]


def test_names_stay_text_in_svg(tmp_path):
    root = ElementTree.parse(export(saved(nasty_table(tmp_path)), tmp_path / "f.svg", view="boundary")).getroot()
    assert not list(root.iter(f"{SVG}script"))
    text = "".join("".join(element.itertext()) for element in root.iter(f"{SVG}text"))
    assert all(name in text for name in NASTY)


def test_a_gif_has_every_frame_even_where_nothing_moves(tmp_path):
    path = export(saved(SMALL), tmp_path / "c.gif", view="boundary", steps=3, seconds=0.4, fps=30, **TINY)
    with Image.open(path) as gif:
        frames = [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        assert (len(frames), gif.info["loop"], gif.size) == (12, 0, (480, 320))
    assert sum(duration for _, duration in frames) == 400


def test_a_clip_shows_the_run_at_each_frames_own_step(tmp_path):
    options = {"view": "boundary", "seconds": 1, **TINY}
    with av.open(export(saved(SMALL), tmp_path / "c.mp4", steps=600, fps=7, **options)) as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]
    with Image.open(export(saved(SMALL), tmp_path / "c.gif", start=100, steps=600, fps=2, **options)) as gif:
        ends = [pixels(frame) for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 7
    nearest = [np.argmin([np.abs(frame - end)[:280].mean() for frame in frames]) for end in ends]
    assert nearest == [1, 6]
    assert np.abs(frames[6] - ends[1]).mean() < 3


def test_logarithmic_time_gives_each_tenfold_the_same_share():
    assert clips.steps_of(0, 9999, 5, log_time=True) == [0, 9, 99, 999, 9999]
    assert clips.steps_of(100, 500, 5, log_time=False) == [100, 200, 300, 400, 500]


@pytest.mark.parametrize("options", [{"what": "update"}, {"view": "race", "steps": 300}], ids=["update", "race"])
def test_slow_motion_and_races_move_in_every_frame(tmp_path, options):
    source = saved(SMALL)
    source = source._replace(
        scene=source.scene.having(comparisons=Comparisons(rivals=({"training.learning_rate": 0.5},)))
    )
    with Image.open(export(source, tmp_path / "c.gif", seconds=1, fps=6, width=640, height=400, **options)) as gif:
        frames = [pixels(frame)[:360] for frame in ImageSequence.Iterator(gif)]
    assert (np.abs(np.diff(frames, axis=0)).max(axis=(1, 2, 3)) > 50).tolist() == [True] * 5


def test_a_cancelled_clip_leaves_the_old_file(tmp_path):
    def report(doing, share):
        if share > 0.3:
            raise KeyboardInterrupt

    (tmp_path / "c.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        export(saved(SMALL), tmp_path / "c.mp4", report, view="loss", steps=20, seconds=0.3, **TINY)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_old_file(nnviz, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "h.csv").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    assert nnviz("export", "tour", tmp_path / "h.csv", "--steps", 1)[::2] == (
        2,
        "nnviz: h.csv cannot be saved: No space left on device.\n",
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("f.jpg", "cannot write"),
        ("nowhere/f.png", "no folder"),
        ("f.png --view boundry", "boundary"),
        ("f.png --view digit_network", "digit_network"),
        ("f.png --size big", "--size"),
        ("f.png --scale 30", "million pixels"),
        ("f.png --steps -1", "steps"),
        ("f.png --slide 1", "not a lesson"),
        ("f.pdf --what handout", "lesson"),
        ("f.pdf --notes", "handout"),
        ("f.mp4 --size 641x480", "even"),
        ("f.gif --start 9 --steps 9", "must end after"),
        ("f.gif --seconds nan", "seconds"),
        ("f.csv --what samples", "langevin"),
    ],
)
def test_a_bad_order_is_refused_in_one_line(nnviz, tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "e.toml").write_text(SMALL)
    status, _, error = nnviz("export", "e.toml", *arguments.split())
    assert (status, error.count("\n"), [path.name for path in tmp_path.iterdir()]) == (2, 1, ["e.toml"])
    assert re.search(said, error)
