"""The data as a hidden layer represents it."""
