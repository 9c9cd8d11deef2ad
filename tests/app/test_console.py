from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nnviz.app.engine import Engine
from tests.lessons.lecturer import Lecturer


def test_a_double_click_on_the_mirror_reaches_the_slide(studio, monkeypatch):
    monkeypatch.setattr("nnviz.app.lessons.presenter.other_screen", lambda own: own)
    lecturer = Lecturer(studio)
    lecturer.open()
    lecturer.present()
    mirror, audience = lecturer.lessons.console.mirror, lecturer.lessons.presenter.audience
    studio.wait(lambda: not mirror.picture.isNull())
    plot, box, heard = lecturer.slide.stage.views["boundary"].plot, mirror.box(), []
    plot.fit_wanted.connect(lambda: heard.append(True))
    there = box.topLeft() + plot.mapTo(audience, plot.rect().center()).toPointF() * (box.width() / audience.width())
    QTest.mouseDClick(
        studio.window.windowHandle(), Qt.MouseButton.LeftButton, pos=mirror.mapTo(studio.window, there).toPoint()
    )
    studio.settle()
    assert heard == [True]


def test_a_frame_that_comes_as_a_talk_ends_starts_no_thread(studio, monkeypatch):
    monkeypatch.setattr("nnviz.app.lessons.presenter.other_screen", lambda own: own)
    lecturer = Lecturer(studio)
    lecturer.open()
    lecturer.lessons.present()
    presenter, console = lecturer.lessons.presenter, lecturer.lessons.console
    slide_capture = presenter.slide_capture
    slide_capture.close()
    slide_capture._session = console._pictured = None  # as in a talk too short for a picture
    lecturer.lessons.leave()
    studio.session.frame_ready.emit(studio.frame)
    threads = [each for each in presenter.findChildren(Engine) if each.process.is_running]
    slide_capture.close()
    assert not threads
