"""The window: connects the views and the controls to the engine process."""
