"""A run's hold on its thread.

A stream that nobody reads must not keep the thread, so a lease that lies idle gives its lock up. If the run
goes on later, or the database dropped the lock, the lease takes it again and checks that no other run came between.
"""

import asyncio
import os
import random
import threading
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import asynccontextmanager, contextmanager

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple

from surecall.errors import ThreadBusy
from surecall.memory.bridge import Saver, offload
from surecall.memory.locks import lock_for

IDLE_SECONDS = 2.0


class Lease:
    def __init__(self, saver: Saver, thread_id: str, timeout: float) -> None:
        self.saver, self.thread_id, self.timeout = saver, thread_id, timeout
        self.lock = lock_for(saver, thread_id)
        self.head: CheckpointTuple | None = None  # the thread's latest checkpoint when the run began
        self.own_checkpoints: set[str | None] = set()
        self.finished = False  # the run's last step is stored, so losing the thread loses nothing
        self._latest: RunnableConfig = {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
        self._mutex = threading.RLock()
        self._held = self._checked = self._closed = False
        self._users = 0
        self._last_used = time.monotonic()

    @contextmanager
    def in_use(self) -> Generator[bool, None, None]:
        """Hold the thread for a piece of work. Gives False if a finished run has lost it; others get ThreadBusy."""
        with self._counted():
            for pause in self._pauses():
                if self._try_acquire():
                    break
                time.sleep(pause)
            yield self._checked or (self._held and self._check(self.saver.get_tuple(self._latest)))

    @asynccontextmanager
    async def ain_use(self) -> AsyncGenerator[bool, None]:
        with self._counted():
            for pause in self._pauses():
                if (self._held and not self.lock.can_be_lost) or await offload(self._try_acquire):
                    break
                await asyncio.sleep(pause)
            yield self._checked or (self._held and self._check(await self.saver.aget_tuple(self._latest)))

    def close(self) -> None:
        """End the lease, once any write still under way has ended."""
        with self._mutex:
            self._closed = True
            if not self._users:
                self._release()

    def release_if_idle(self) -> None:
        if self._mutex.acquire(blocking=False):
            try:
                if not self._users and time.monotonic() - self._last_used > IDLE_SECONDS:
                    self._release()
            finally:
                self._mutex.release()

    @contextmanager
    def _counted(self) -> Generator[None, None, None]:
        with self._mutex:
            self._users += 1
        try:
            yield
        finally:
            with self._mutex:
                self._users -= 1
                self._last_used = time.monotonic()
                if self._closed:
                    self.close()

    def _pauses(self) -> Generator[float, None, None]:
        """The pause after each failed attempt, uneven so that waiters do not keep colliding."""
        deadline = time.monotonic() + self.timeout
        yield 0.001
        while not self.finished:
            yield random.uniform(0.002, 0.03)
            if time.monotonic() >= deadline:
                raise ThreadBusy(
                    f"Thread {self.thread_id!r} is still in use by another run after {self.timeout:g} s. "
                    "Try again when it ends, or raise `busy_timeout` in the run's `configurable`."
                )

    def _try_acquire(self) -> bool:
        with self._mutex:
            if self._held and self.lock.is_lost():
                self._release()
            if not self._held:
                if self._closed:
                    raise ThreadBusy(f"The run on thread {self.thread_id!r} has ended and can store nothing more.")
                self._held = self.lock.try_acquire()
                if self._held:
                    _watcher.watch(self)
            return self._held

    def _check(self, latest: CheckpointTuple | None) -> bool:
        latest_id = latest.checkpoint["id"] if latest else None
        if not self.own_checkpoints:
            self.head = latest
            self.own_checkpoints.add(latest_id)
        self._checked = latest_id in self.own_checkpoints
        if not self._checked and not self.finished:
            raise ThreadBusy(
                f"Another run took thread {self.thread_id!r} while this one was paused, so this one stops here. "
                "Its finished steps are stored."
            )
        return self._checked

    def _release(self) -> None:
        if self._held:
            self._held = self._checked = False
            _watcher.leases.discard(self)
            self.lock.release()


class _Watcher:
    """One thread that looks for idle leases, for as long as any is held."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.leases: set[Lease] = set()
        self._mutex = threading.Lock()
        self._running = False

    def watch(self, lease: Lease) -> None:
        with self._mutex:
            self.leases.add(lease)
            if not self._running:
                threading.Thread(target=self._run, name="surecall-leases", daemon=True).start()
                self._running = True

    def _run(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 8)
            for lease in self.leases.copy():
                lease.release_if_idle()
            with self._mutex:
                if not self.leases:
                    self._running = False
                    return


_watcher = _Watcher()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_watcher.reset)
