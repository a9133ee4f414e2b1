"""SQLite files that only their owner can read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from surecall.errors import StorageError

LOCK_WAIT_SECONDS = 20


@contextmanager
def private_database(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """A connection that commits when the block ends, or rolls back. The file is created at first use."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)) as connection, connection:
            connection.executescript(schema)
            yield connection
    except (sqlite3.Error, OSError) as error:
        raise StorageError(f"Cannot use {path}: {error}. Tell the user.") from error
