"""Reads and deletes stored threads, with no model and no tools."""

from pathlib import Path

from langchain_core.runnables import RunnableConfig
from langgraph.types import StateSnapshot

from surecall.agent.factory import create_agent
from surecall.cli.options import database
from surecall.memory.savers import open_saver
from surecall.memory.threads import ThreadSummary, list_threads


class StoredThreads:
    def __init__(self, db: str | None) -> None:
        if db and "://" not in db and not Path(db).expanduser().exists():  # opening it would create it
            raise ValueError(f"There is no thread file at {db}.")
        self._saver = open_saver(database(db))
        self._agent = create_agent(checkpointer=self._saver)

    def summaries(self) -> list[ThreadSummary]:
        return list_threads(self._saver)

    def read(self, thread: str) -> StateSnapshot:
        state = self._agent.get_state(_config(thread))
        if state.created_at is None:
            raise ValueError(f"There is no thread {thread!r}. `surecall threads list` shows them all.")
        return state

    def delete(self, thread: str) -> StateSnapshot:
        """Waits for a run that holds the thread. Gives what the thread held."""
        try:
            return self.read(thread)
        finally:  # also for a thread that cannot be read, or whose deletion was cut short
            self._saver.delete_thread(thread)


def _config(thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread}}
