"""Assembles the control panel."""

from operator import attrgetter

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from nnviz.app.panel.columns import Columns
from nnviz.app.panel.ghosts import Ghosts
from nnviz.app.panel.section import Section
from nnviz.app.panel.sources import Sources
from nnviz.app.panel.sticky import Sticky
from nnviz.app.panel.surfaces import Surfaces
from nnviz.messages.frames import Frame
from nnviz.spec.names import label
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import plain_label

_SHOWN_OF_THE_DATA = attrgetter("name", "task", "chosen", "offered", "targets", "train_rows", "test_rows", "notes")


class Panel(QFrame):
    intended = Signal(object)

    def __init__(self, theme: Theme, is_tall: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedWidth(theme.px(280))
        intend = self.intended.emit
        self._frame: Frame | None = None
        self.sources, self.columns = Sources(theme, intend, is_tall), Columns(theme, intend)
        self.surfaces = Surfaces(theme, intend)
        self.rule = plain_label(muted=True, wrap=True)
        self.sections = [
            Section(theme, "Data", ("data",), intend, self.sources, self.columns),
            Section(theme, "Network", ("model",), intend, self.surfaces),
            Section(theme, "Training", ("training", "objective"), intend),
        ]
        if is_tall:
            self.sections[0].toggle()
        self.rows = {row.key: row for section in self.sections for row in section.rows}
        content = QWidget()
        content.setObjectName("clear")
        column = QVBoxLayout(content)
        column.setContentsMargins(theme.px(10), theme.px(3), theme.px(9), theme.px(3))
        column.setSpacing(theme.px(14))
        self.ghosts = Ghosts(theme, intend)
        for section in (self.ghosts, *self.sections, self.rule):
            column.addWidget(section)
        column.addStretch()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        scroll.viewport().setObjectName("clear")
        frame = QVBoxLayout(self)
        frame.setContentsMargins(1, theme.px(4), 2, theme.px(4))
        frame.addWidget(scroll)
        Sticky(theme, scroll, self.rows["training.learning_rate"])

    def show_frame(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if last is None or (frame.settings is not last.settings and self._gist(frame) != self._gist(last)):
            self.refresh(with_data=last is None or frame.description.data_or_none is not last.description.data_or_none)

    def _gist(self, frame: Frame) -> object:
        """Everything that the panel displays, so that it is not refreshed on every frame of a drag on the data."""
        data = frame.description.data_or_none
        about_the_data = data and _SHOWN_OF_THE_DATA(data)
        return [frame.settings.get(key) for key in self.rows], frame.settings.data.source, about_the_data

    def refresh(self, with_data: bool = True) -> None:
        """Also resets the controls after a change has been refused."""
        if (frame := self._frame) is None:
            return
        is_surface = frame.description.has("surface")
        self.sections[0].setVisible(not is_surface)
        self.sections[1].title.setText(label(frame.description.kind))
        self.surfaces.setVisible(is_surface)
        self.rule.setVisible(is_surface)
        if is_surface:
            self.surfaces.show_surface(frame.settings.model.surface)
            self.rule.setText(frame.update_rule)
        if with_data and not is_surface:
            self.sources.show_source(frame.settings.data.source, frame.description.data.name)
            self.columns.show_data(frame.description.data, frame.settings.data.is_own_table)
        for section in self.sections:
            section.show_frame(frame)
