"""What the last layer has learned, beside the class means and the best possible classifier."""
