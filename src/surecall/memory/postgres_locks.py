"""Thread locks that hold across machines: Postgres advisory locks, which end with their holder's connection."""

import os
import threading
from contextlib import suppress
from functools import cache
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo

from surecall.memory.locks import ThreadLock, digest
from surecall.memory.postgres_connection import outlasting_a_restart

# Without these the server keeps the locks of a machine that lost power for two hours.
_NOTICE_A_DEAD_HOLDER = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 3; SET tcp_keepalives_count = 4"


class _LockConnection:
    """One connection holds all the locks of a process, so runs take nothing from the saver's pool while they wait."""

    def __init__(self, conninfo: str) -> None:
        self._conninfo = conninfo
        self._mutex = threading.Lock()
        self._connection: psycopg.Connection[Any] | None = None

    def get(self) -> psycopg.Connection[Any]:
        with self._mutex:
            if self._connection is None or self._connection.closed:
                self._connection = psycopg.connect(self._conninfo, autocommit=True)
                self._connection.execute(_NOTICE_A_DEAD_HOLDER)
            return self._connection


@cache
def _lock_connection(conninfo: str, pid: int) -> _LockConnection:
    return _LockConnection(conninfo)


class AdvisoryLock(ThreadLock):
    can_be_lost = True
    _holder: psycopg.Connection[Any]

    def __init__(self, saver: Any, thread_id: str) -> None:
        self._connection = _lock_connection(_conninfo_of(saver.conn), os.getpid())
        self._number = int.from_bytes(digest(thread_id), signed=True)
        super().__init__(self._connection, thread_id)

    def is_lost(self) -> bool:
        try:
            self._holder.execute("SELECT 1")
        except psycopg.OperationalError:
            return True
        return False

    def _acquire_shared(self) -> bool:
        return outlasting_a_restart(self._try_lock)

    def _try_lock(self) -> bool:
        self._holder = self._connection.get()
        return self._holder.execute("SELECT pg_try_advisory_lock(%s::bigint)", [self._number]).fetchone() == (True,)

    def _release_shared(self) -> None:
        with suppress(psycopg.OperationalError):  # a lost connection has released it already
            self._holder.execute("SELECT pg_advisory_unlock(%s::bigint)", [self._number])


def _conninfo_of(source: Any) -> str:
    """How to reach the database of a saver's connection or pool."""
    if isinstance(source, psycopg.BaseConnection):
        return make_conninfo(source.info.dsn, password=source.info.password or None)
    for_libpq = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    return make_conninfo(source.conninfo, **{k: v for k, v in (source.kwargs or {}).items() if k in for_libpq})
