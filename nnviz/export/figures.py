"""A view, or the whole layout, as a still."""

from nnviz.export import paper
from nnviz.export.camera import Backdrop, Camera, camera_on, framed, need_qt, theme_for
from nnviz.export.options import ExportOptions
from nnviz.export.replay import Replay


def figure(replay: Replay, job: ExportOptions) -> bytes:
    need_qt()
    scene = framed(replay.scene, job, replay)
    sheet = Backdrop(theme_for(job).for_figure(), bool(job.view))
    with camera_on(sheet, job.size, replay, scene) as camera:
        return still(camera, job)


def still(camera: Camera, job: ExportOptions) -> bytes:
    title = f"{', '.join(view.title for view in camera.sheet.stage.shown)} at step {camera.replay.step:,}"
    if job.ending == ".png":
        return paper.png(camera.paint, job.size, job.scale)
    if job.ending == ".svg":
        return paper.svg(camera.paint, job.size, title)
    with paper.Pages(job.size, title) as pages, pages.page() as painter:
        camera.paint(painter)
    return pages.content()
