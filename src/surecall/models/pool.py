"""Getting one reply out of a list of models, through outages and each server's limits."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from surecall.errors import ModelError
from surecall.models import failures
from surecall.models.base import Backend, Listener, Notify, Profile, Reply, Request
from surecall.models.choose import Choice, ModelLike, choices, open_backend

RETRIES, RETRIES_WITH_FALLBACK = 4, 1
LONGEST_WAIT = 60  # seconds of Retry-After that are worth waiting
REST = 30  # seconds for which a failed model goes to the end of the list
SHRINK, LEAST_ROOM = 0.7, 0.01


@dataclass
class _Member:
    choice: Choice
    backend: Backend | None = None
    failed_at: float = -REST


# Builds the request for a model, within a share of its window.
Compose = Callable[[Profile, float], Request]


class ModelPool:
    def __init__(self, model: ModelLike) -> None:
        self._members = [_Member(choice) for choice in choices(model)]

    async def ask(self, compose: Compose, listen: Listener, notify: Notify) -> tuple[Backend, Reply]:
        now, causes = time.monotonic(), []
        members = sorted(self._members, key=lambda member: now - member.failed_at < REST)
        for member in members:
            retries = RETRIES if member is members[-1] else RETRIES_WITH_FALLBACK
            try:
                return await _persist(member, compose, listen, notify, retries)
            except failures.Failure as failure:
                member.failed_at = time.monotonic()
                causes.append(str(failure))
                if member is not members[-1]:
                    notify("retrying", f"{failure} Trying the next model.")
        raise ModelError("\n".join(causes))


async def _persist(
    member: _Member, compose: Compose, listen: Listener, notify: Notify, retries: int
) -> tuple[Backend, Reply]:
    attempt, room = 0, 1.0
    while True:
        try:
            backend = member.backend = member.backend or await open_backend(member.choice)
            profile = backend.profile
            # Off the loop for a guided model, whose request needs embeddings.
            request = await asyncio.to_thread(compose, profile, room) if profile.guided else compose(profile, room)
            notify("waiting", profile.name)
            return backend, await backend.ask(request, listen, notify)
        except failures.Passing as failure:
            wait = 0.5 * 2**attempt * random.uniform(0.75, 1) if failure.retry_after is None else failure.retry_after
            if attempt >= retries or not wait <= LONGEST_WAIT:
                later = f"in {wait:.0f} seconds" if wait > LONGEST_WAIT else "later"
                raise failures.Failure(f"{failure} Try again {later}.") from None
            attempt += 1
            notify("retrying", str(failure))
            await asyncio.sleep(wait)
        except failures.Garbled:
            return backend, Reply(finish="garbled")
        except failures.Overflow as failure:
            room *= SHRINK
            if room < LEAST_ROOM or member.backend is None:
                raise failures.Failure(f"{failure} Shorten the message, or raise the context_size.") from None
        except failures.NoToolSupport:
            if member.backend is None or not request.tools:
                raise
            backend.profile = replace(profile, native_tools=False)
        except failures.NoSchemaSupport:
            if member.backend is None or not request.schema:
                raise
            backend.profile = replace(profile, constrains=False)
