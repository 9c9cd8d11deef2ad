"""Figures, clips, code, tables and handouts: what the File menu, `nnviz export` and the Python API all write."""
