"""The confusion matrix, and the rows behind its cells."""
