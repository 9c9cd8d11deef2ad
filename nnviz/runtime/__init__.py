"""The model thread, and its owner on the GUI side."""
