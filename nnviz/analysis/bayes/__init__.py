"""Posteriors, samplers and their predictions."""
