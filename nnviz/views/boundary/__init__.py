"""The decision boundary, or the fit of a regression."""
