"""Lessons in the window: playing, presenting and writing them."""
