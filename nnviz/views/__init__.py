"""The pictures. A view is passive: results and a Scene come in, intents go out."""
