"""Starts, talks to and stops child processes: the engine, exports, the table reader and a window for Python."""
