"""Thread locks that hold across machines: Postgres advisory locks, which end with their holder's connection."""

import os
import threading
import weakref
from contextlib import suppress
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
                weakref.finalize(self, _close, self._connection, os.getpid()).atexit = False
                self._connection.execute(_NOTICE_A_DEAD_HOLDER)
            return self._connection


def _close(connection: psycopg.Connection[Any], opener_pid: int) -> None:
    if os.getpid() == opener_pid:  # a forked child would end its parent's locks
        connection.close()


_IN_USE: weakref.WeakValueDictionary[tuple[str, int], _LockConnection] = weakref.WeakValueDictionary()
_KEPT_OPEN_BY: weakref.WeakKeyDictionary[Any, _LockConnection] = weakref.WeakKeyDictionary()


def _lock_connection(source: Any) -> _LockConnection:
    """The one for the database of a saver's connection or pool. It closes when the last of those is freed."""
    conninfo = _conninfo_of(source)
    shared = _KEPT_OPEN_BY[source] = _IN_USE.setdefault((conninfo, os.getpid()), _LockConnection(conninfo))
    return shared


class AdvisoryLock(ThreadLock):
    can_be_lost = True
    _holder: psycopg.Connection[Any]

    def __init__(self, saver: Any, thread_id: str) -> None:
        self._connection = _lock_connection(saver.conn)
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
