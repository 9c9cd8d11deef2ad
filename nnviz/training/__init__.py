"""Runs: their steps, their changes and their history."""
