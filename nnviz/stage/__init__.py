"""Lays out the views of a Scene."""
