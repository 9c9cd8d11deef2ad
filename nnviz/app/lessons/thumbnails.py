"""Regenerates the gallery's thumbnails from the lessons: python -m nnviz.app.lessons.thumbnails [NAME]..."""

import sys

from PySide6.QtCore import QEventLoop, QSize, Qt

from nnviz.app.launch import application
from nnviz.app.lessons.gallery import THUMBNAIL, thumbnail_path
from nnviz.app.lessons.slide_capture import SlideCapture
from nnviz.messages.lesson_checks import catalogue
from nnviz.spec.lesson import Beat, Lesson, Place, Slide
from nnviz.spec.scene import Layout
from nnviz.stage.slide import SlideWidget
from nnviz.views.theme import THEMES


def main(names: list[str]) -> None:
    application()
    slide_capture, waiting, lessons = SlideCapture(), QEventLoop(), catalogue()
    taken: list[SlideWidget] = []
    slide_capture.taken.connect(taken.append)
    slide_capture.taken.connect(waiting.quit)
    for name in names or lessons:
        cover = lessons[name].slide(lessons[name].cover)
        view = cover.scene.layout.visible_rows()[0][0]
        # Alone on a slide with no text, the view has room to take the thumbnail's shape.
        beat = Beat(cover.scene.having(layout=Layout(rows=((view,),))), cover.step)
        lesson = Lesson("", (Slide("", (beat,), words="above"),))
        for theme in THEMES.values():
            for _ in range(2):  # the first pass creates the view, and the second renders it at its size
                slide_capture.take(lesson, Place(), theme, QSize(1280, 960))
                waiting.exec()
                card = taken[-1].stage.views[view]
                card.setMaximumSize(THUMBNAIL * 1.5)
            assert card.size() == THUMBNAIL * 1.5, "the picture would be stretched"
            picture = card.grab().scaled(THUMBNAIL, mode=Qt.TransformationMode.SmoothTransformation)
            thumbnail_path(name, theme).parent.mkdir(exist_ok=True)
            picture.save(str(thumbnail_path(name, theme)), quality=90)
    slide_capture.close()


if __name__ == "__main__":
    main(sys.argv[1:])
