"""Ghosts and races."""
