"""Pure checks on what a model sends. No I/O, and no knowledge of providers."""
