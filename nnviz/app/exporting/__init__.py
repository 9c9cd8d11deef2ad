"""The File menu's exports."""
