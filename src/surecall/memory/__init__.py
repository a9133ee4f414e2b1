"""Savers, the thread lock, and fitting a history into a window."""
