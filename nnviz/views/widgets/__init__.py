"""Small themed widgets, shared by the views and the window."""
