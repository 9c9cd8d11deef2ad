"""Views of a regression: its residuals, errors and coefficients."""
