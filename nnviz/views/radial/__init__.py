"""Views of radial bases."""
