"""The Python API. See docs/python-api.md."""
