"""A spinner that gives way to whatever else writes to the terminal, such as a download's progress bar."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any, TextIO

_ERASE = "\r\x1b[K"
_NO_WRAP, _WRAP = "\x1b[?7l", "\x1b[?7h"
_FRAME_SECONDS, _QUIET_SECONDS = 0.1, 0.3


class Spinner:
    """Stands in for standard error. It draws only on an empty line, once other writers have paused."""

    def __init__(self, stream: TextIO, *, animated: bool) -> None:
        self.label = ""
        self._stream, self._animated = stream, animated
        self._lock = threading.RLock()
        self._drawn = self._line_in_use = False
        self._last_write = 0.0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self.giving_way(text):
            return self._stream.write(text)

    @contextmanager
    def giving_way(self, text: str) -> Iterator[None]:
        """Keep off the terminal while `text` is written to it."""
        with self._lock:
            self._erase()
            if text:
                self._line_in_use, self._last_write = not text.endswith("\n"), time.monotonic()
            yield

    @contextmanager
    def spinning(self, label: str) -> Iterator[None]:
        self.label, done = label, threading.Event()
        if self._animated:
            threading.Thread(target=self._spin, args=(done,), daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                done.set()
                self._erase()

    def _spin(self, done: threading.Event) -> None:
        frames = cycle("|/-\\")
        while not done.wait(_FRAME_SECONDS):
            with self._lock:
                quiet = time.monotonic() - self._last_write > _QUIET_SECONDS
                if quiet and not self._line_in_use and not done.is_set():
                    self._draw(f"{_NO_WRAP}{next(frames)} {self.label}{_WRAP}")

    def _erase(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        self._stream.write(_ERASE + line)
        self._stream.flush()
        self._drawn = bool(line)
