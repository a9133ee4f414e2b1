"""One background event loop, on which sync callers run the async code."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
_starting = threading.Lock()


@cache
def _start() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="surecall-loop", daemon=True).start()
    return loop


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start.cache_clear)  # threads do not survive a fork


def background_loop() -> asyncio.AbstractEventLoop:
    """The shared loop. Keep-alive connections belong to one loop, so `asyncio.run` per call would break them."""
    with _starting:
        return _start()


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine in the caller's context and wait for it. Ctrl-C cancels it."""
    future = asyncio.run_coroutine_threadsafe(coroutine, background_loop())
    try:
        return future.result()
    except BaseException:
        future.cancel()
        raise


async def on_background_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine that uses connections of the shared loop, from any loop."""
    loop = background_loop()
    if asyncio.get_running_loop() is loop:
        return await coroutine
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, loop))
