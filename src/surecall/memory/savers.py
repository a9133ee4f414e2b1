"""From what a user passes as `checkpointer` to a saver."""

import os
import re
from pathlib import Path

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver

from surecall.memory.bridge import AsyncBySync, Saver, WithAsync, kind_of
from surecall.memory.format import Serializer

Checkpointer = str | os.PathLike[str] | Saver
_EXPECTED = "checkpointer takes the path of a SQLite file, a postgresql:// URL or a LangGraph saver"


def open_saver(checkpointer: Checkpointer) -> Saver:
    """A saver for sync and async use, from a SQLite path, a `postgresql://` URL or another saver."""
    if isinstance(checkpointer, BaseCheckpointSaver):
        return WithAsync(checkpointer) if _is_sync_only(checkpointer) else checkpointer
    if not isinstance(checkpointer, str | os.PathLike):
        raise ValueError(f"{_EXPECTED}, not a {type(checkpointer).__name__}.")
    place = os.fspath(checkpointer)
    if not place.strip():
        raise ValueError(f"{_EXPECTED}, not an empty string.")
    if place == ":memory:":
        return InMemorySaver(serde=Serializer(trusted=True))
    # One slash is enough, as Path() leaves of a URL; the rest is never quoted, since it may hold a password.
    if url := re.match(r"\s*([A-Za-z][\w+.-]+):/(/?)", place):
        if url[1] not in ("postgres", "postgresql") or not url[2]:
            raise ValueError(f"{_EXPECTED}, not a {url[1]}:/{url[2]} address.")
        return _open_postgres(place.strip())
    from surecall.memory.sqlite import SqliteThreads

    path = Path(place).expanduser().resolve()
    if path.is_dir():
        raise ValueError(f"{_EXPECTED}, and {path} is a folder. Try {path / 'threads.db'}.")
    return SqliteThreads(path)


def _is_sync_only(saver: Saver) -> bool:
    if isinstance(saver, AsyncBySync):
        return False
    return "SqliteSaver" in kind_of(saver) or type(saver).aput is BaseCheckpointSaver.aput


def _open_postgres(url: str) -> Saver:
    try:
        from surecall.memory.postgres import PostgresThreads
    except ImportError as error:
        raise ValueError("Postgres needs the `postgres` extra: in the checkout, pip install '.[postgres]'.") from error
    return PostgresThreads(url)
