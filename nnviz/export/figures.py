"""A view, or the whole layout, as a still."""

from nnviz.export import paper
from nnviz.export.camera import Backdrop, Camera, camera_on, framed, need_qt, theme_for
from nnviz.export.options import ExportOptions
from nnviz.export.replay import Replay


def figure(replay: Replay, order: ExportOptions) -> bytes:
    need_qt()
    scene = framed(replay.scene, order, replay)
    sheet = Backdrop(theme_for(order).for_figure(), bool(order.view))
    with camera_on(sheet, order.size, replay, scene) as camera:
        return still(camera, order)


def still(camera: Camera, order: ExportOptions) -> bytes:
    title = f"{', '.join(view.title for view in camera.sheet.stage.shown)} at step {camera.replay.step:,}"
    if order.ending == ".png":
        return paper.png(camera.paint, order.size, order.scale)
    if order.ending == ".svg":
        return paper.svg(camera.paint, order.size, title)
    with paper.Pages(order.size, title) as pages, pages.page() as painter:
        camera.paint(painter)
    return pages.content()
