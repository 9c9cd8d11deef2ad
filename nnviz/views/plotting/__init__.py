"""Plots on pyqtgraph, drawn in pixels for speed."""
