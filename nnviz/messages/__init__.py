"""What passes between the window and the model thread. Arrays in here are never written to."""
