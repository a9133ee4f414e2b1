"""Declaring, loading and running tools."""
