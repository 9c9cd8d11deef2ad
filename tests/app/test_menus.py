from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from nnviz.app.remarks import RemarkBanner
from nnviz.messages.lesson_checks import catalogue


def test_the_card_of_keys_has_every_menus_keys_and_fits_the_window(studio):
    studio.window.menus.actions["keys"].trigger()
    card = QApplication.activePopupWidget()
    text = "".join(label.text() for label in card.findChildren(QLabel))
    assert all(words in text for words in ("<b>Run</b>", "Play or pause", "Figure…", "Spotlight", "<b>Pointer</b>"))
    assert card.size().boundedTo(studio.window.size()) == card.size()
    card.close()


def test_help_leads_to_the_tour(studio):
    studio.window.menus.actions["tour"].trigger()
    studio.wait(lambda: studio.window.lessons.files.is_open)
    assert studio.window.lessons.player.lesson == catalogue()["tour"]


def test_escape_dismisses_a_remark(studio):
    studio.open("training.learning_rate = 0", 20)
    banner = studio.window.findChild(RemarkBanner)
    studio.wait(banner.isVisible)
    studio.key(Qt.Key.Key_Escape)
    assert not banner.isVisible()
