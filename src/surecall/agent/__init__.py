"""State, the four nodes and their wiring."""
