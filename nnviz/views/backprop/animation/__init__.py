"""One update, stage by stage, on a drawing of the network."""
