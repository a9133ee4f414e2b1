"""Serving `langgraph.json` on Aegra, with Postgres and Redis."""

from surecall.serving.server import serve

__all__ = ["serve"]
