from PySide6.QtWidgets import QLabel

from nnviz.app.panel.rows import Row


def test_every_label_of_the_panel_fits_beside_its_control(studio):
    captions = [
        caption
        for row in studio.panel.findChildren(Row)
        for caption in row.findChildren(QLabel)
        if caption.text() == row.control.label
    ]
    assert {"Initialisation", "Loss reduction", "Thinning"} <= {caption.text() for caption in captions}
    widths = {caption.text(): caption.fontMetrics().horizontalAdvance(caption.text()) for caption in captions}
    assert {text: width for text, width in widths.items() if width > captions[0].maximumWidth()} == {}
