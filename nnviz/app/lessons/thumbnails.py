"""Renews the gallery's pictures from the lessons themselves: python -m nnviz.app.lessons.thumbnails [NAME]..."""

import sys

from PySide6.QtCore import QEventLoop, QSize, Qt

from nnviz.app.launch import application
from nnviz.app.lessons.gallery import THUMBNAIL, thumbnail_path
from nnviz.app.lessons.photographer import Photographer
from nnviz.messages.lesson_checks import catalogue
from nnviz.stage.slide import SlideWidget
from nnviz.views.theme import THEMES


def main(names: list[str]) -> None:
    application()
    photographer, waiting, lessons = Photographer(), QEventLoop(), catalogue()
    taken: list[SlideWidget] = []
    photographer.taken.connect(taken.append)
    photographer.taken.connect(waiting.quit)
    for name in names or lessons:
        lesson = lessons[name]
        view = lesson.slide(lesson.cover).scene.layout.visible_rows()[0][0]
        for theme in THEMES.values():
            photographer.take(lesson, lesson.end_of(lesson.cover - 1), theme, QSize(1280, 960))
            waiting.exec()
            card = taken[-1].stage.views[view]
            card.setFixedSize(THUMBNAIL * 1.5)
            photographer.take(lesson, lesson.end_of(lesson.cover - 1), theme, QSize(1280, 960))
            waiting.exec()
            picture = card.grab().scaled(THUMBNAIL, mode=Qt.TransformationMode.SmoothTransformation)
            thumbnail_path(name, theme).parent.mkdir(exist_ok=True)
            picture.save(str(thumbnail_path(name, theme)), quality=90)
    photographer.close()


if __name__ == "__main__":
    main(sys.argv[1:])
