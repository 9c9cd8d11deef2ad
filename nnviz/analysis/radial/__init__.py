"""Radial bases, and how much data a model needs."""
