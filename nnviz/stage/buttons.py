"""Takes the buttons out of a view's header, and puts them back."""

from PySide6.QtWidgets import QWidget

from nnviz.views.view import View


class Buttons:
    """Removed buttons move to a hidden parent, so the view's own show and hide calls have no visible effect."""

    def __init__(self, view: View) -> None:
        self._view, self._is_offered = view, True
        items = (view.controls.itemAt(index) for index in range(view.controls.count()))
        self._widgets = [widget for item in items if item and (widget := item.widget()) and widget is not view.heading]
        self._away = QWidget(view)
        self._away.hide()

    def offer(self, is_offered: bool) -> None:
        if is_offered == self._is_offered:
            return
        self._is_offered = is_offered
        self._view.enlarge.setVisible(is_offered)
        for widget in self._widgets:
            if is_offered:
                self._view.controls.addWidget(widget)
            else:
                self._view.controls.removeWidget(widget)
                widget.setParent(self._away)
