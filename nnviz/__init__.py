"""nnviz: a desktop studio for teaching neural networks live."""
