"""What an experiment and a scene are: validated, immutable, to and from TOML."""
