"""Generators, bundled sets and tables, as arrays that are ready to train on."""
