"""One lock per thread, reaching as far as the saver's storage does. The system frees a dead holder's locks."""

import hashlib
import os
import threading
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from surecall.errors import StorageError
from surecall.memory.bridge import Saver, kind_of, unwrapped

_taken: set[Hashable] = set()
_taking = threading.Lock()
_files: WeakKeyDictionary[Saver, Path | None] = WeakKeyDictionary()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_taken.clear)


def digest(thread_id: str) -> bytes:
    return hashlib.blake2b(thread_id.encode(errors="replace"), digest_size=8).digest()


class ThreadLock:
    """A lock within this process, which is all that a saver of unknown kind can be given."""

    can_be_lost = False

    def __init__(self, storage: Hashable, thread_id: str) -> None:
        self.key = (storage, thread_id)

    def try_acquire(self) -> bool:
        with _taking:
            if self.key in _taken:
                return False
            _taken.add(self.key)
        acquired = False
        try:
            acquired = self._acquire_shared()
        finally:
            if not acquired:
                _taken.discard(self.key)
        return acquired

    def release(self) -> None:
        try:
            self._release_shared()
        finally:
            _taken.discard(self.key)

    def is_lost(self) -> bool:
        return False

    def _acquire_shared(self) -> bool:
        """Take the part of the lock that other processes see."""
        return True

    def _release_shared(self) -> None:
        pass


class FileThreadLock(ThreadLock):
    """Also holds against other processes, by a lock file beside the database."""

    def __init__(self, database: Path, thread_id: str) -> None:
        from filelock import FileLock

        super().__init__(database, thread_id)
        self._path = Path(f"{database}-locks", digest(thread_id).hex())
        self._file = FileLock(self._path, mode=0o600, thread_local=False, blocking=False)

    def _acquire_shared(self) -> bool:
        try:
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            self._file.acquire()
        except TimeoutError:
            return False
        except OSError as error:
            raise StorageError(f"Cannot lock the thread: {error}.") from error
        return True

    def _release_shared(self) -> None:
        with suppress(OSError):  # Windows cannot remove an open file; filelock notices one that was removed
            self._path.unlink()
        self._file.release()


def lock_for(saver: Saver, thread_id: str) -> ThreadLock:
    """The widest lock that this saver allows. Servers bring savers of their own, so this goes by their kind."""
    saver = unwrapped(saver)
    kind = kind_of(saver)
    if "BasePostgresSaver" in kind:
        from surecall.memory.postgres_locks import AdvisoryLock

        return AdvisoryLock(saver, thread_id)
    if "SqliteSaver" in kind and (database := _file_of(saver)):
        return FileThreadLock(database, thread_id)
    return ThreadLock(id(saver), thread_id)


def _file_of(saver: Any) -> Path | None:
    if saver not in _files:
        with saver.cursor(transaction=False) as cursor:
            file = cursor.execute("PRAGMA database_list").fetchone()[2]
        _files[saver] = Path(file).resolve() if file else None
    return _files[saver]
