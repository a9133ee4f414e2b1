"""Step-by-step help for a weak model. Pure, like the guard: meaning comes in as a function."""
