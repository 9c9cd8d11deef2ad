"""Ghosts and races: other runs beside the current one."""
