"""A closer look at the update: its formulas, one neuron, the batch and the operations."""
