"""The applications' own tools. Add yours here."""
