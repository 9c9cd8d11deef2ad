"""The window: wires the stage and the controls to the model thread."""
