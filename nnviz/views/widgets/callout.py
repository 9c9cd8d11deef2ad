"""The live numbers that follow the pointer. A tooltip would not keep up with training."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout, QWidget

from nnviz.views.theme import Theme


class Callout(QFrame):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("callout")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._theme = theme
        self.picture, self.words = QLabel(), QLabel()
        self.words.setTextFormat(Qt.TextFormat.RichText)
        self.words.setFont(theme.font(1.08))
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.px(9)] * 4)
        column.addWidget(self.picture, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addWidget(self.words)
        self.hide()

    def show_beside(self, widget: QWidget, anchor: QRect | QPoint, html: str, picture: QPixmap | None = None) -> None:
        """`anchor` is in the widget's coordinates, and stays uncovered."""
        self.words.setText(html)
        self.picture.setVisible(picture is not None)
        if picture is not None:
            self.picture.setPixmap(picture)
        size, parent = self.sizeHint(), self.parentWidget()
        assert parent is not None
        if self.isVisible() and 0 < self.width() - size.width() < self._theme.px(30):
            size.setWidth(self.width())  # changing digits must not make it shiver
        area = anchor if isinstance(anchor, QRect) else QRect(anchor, QSize(1, 1))
        area, gap = area.translated(widget.mapTo(parent, QPoint())), self._theme.px(14)
        left = area.right() + gap
        if left + size.width() > parent.width():
            left = area.left() - gap - size.width()
        top = area.center().y() - size.height() // 2
        if left < 0:
            left = area.center().x() - size.width() // 2
            is_high = area.center().y() < parent.height() / 2
            top = area.bottom() + gap if is_high else area.top() - gap - size.height()
        left = max(0, min(left, parent.width() - size.width()))
        self.setGeometry(QRect(QPoint(left, max(0, min(top, parent.height() - size.height()))), size))
        self.raise_()
        self.show()


def rows(theme: Theme, title: str, pairs: list[tuple[str, str]], hint: str = "") -> str:
    """A title over names and values, all in rich text."""
    lines = "".join(
        f'<tr><td style="color:{theme.muted}">{name}&nbsp;&nbsp;&nbsp;</td><td align="right">{value}</td></tr>'
        for name, value in pairs
    )
    footer = f'<div style="color:{theme.muted}; font-size:{theme.px(12)}px">{hint}</div>' if hint else ""
    return f'<div style="white-space:nowrap">{title}</div><table width="100%" cellspacing="1">{lines}</table>{footer}'
