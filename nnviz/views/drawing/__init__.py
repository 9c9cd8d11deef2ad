"""Editing the data by hand."""
