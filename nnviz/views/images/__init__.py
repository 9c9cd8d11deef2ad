"""Views of a network whose input is an image."""
