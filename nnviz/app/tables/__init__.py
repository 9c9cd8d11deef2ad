"""Opens, pastes and previews tables."""
