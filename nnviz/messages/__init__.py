"""Messages between the window and the engine process. Their arrays are never modified."""
