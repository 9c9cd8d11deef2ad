"""The engine process: its model thread handles commands, trains and sends frames to the window."""
