"""Class means, and the regions of the best possible classifier."""
