"""How well a regression fits, and its coefficients."""
