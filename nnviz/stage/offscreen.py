"""Views that are laid out and painted but never on a screen: for exports, and for pictures of other slides."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QWidget

from nnviz.stage.stage import Stage


def show_offscreen(sheet: QWidget, size: QSize) -> None:
    """Views ask for results only while they are visible, so the sheet has to count as shown."""
    sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    sheet.setFixedSize(size)
    sheet.show()


def has_queued_work(sheet: QWidget) -> bool:
    """Requests and formulas are worked off by timers that do not wait. Until then the picture is not complete."""
    return any(
        timer.isSingleShot() and timer.isActive() and timer.interval() <= 1 for timer in sheet.findChildren(QTimer)
    )


def discard(sheet: QWidget) -> None:
    """Its views would withdraw their requests as they are hidden, and the next sheet's might go with them."""
    for stage in sheet.findChildren(Stage):
        stage.blockSignals(True)
    sheet.hide()
    sheet.deleteLater()
