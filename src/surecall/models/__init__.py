"""Ollama, OpenAI-compatible and embedded models behind one interface."""
