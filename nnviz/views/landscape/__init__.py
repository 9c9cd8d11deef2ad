"""The loss landscape, and the optimiser lab."""
