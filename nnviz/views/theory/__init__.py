"""Theory beside practice: Bayesian prediction, conditional means, MAP regions and radial bases."""
