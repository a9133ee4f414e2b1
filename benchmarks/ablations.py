"""Ways to switch one guard off, to measure what it is worth. The product itself has no such switches."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from surecall.guide.grounding import Grounded


def _returning(target: str, value: object) -> Callable[[], Any]:
    return partial(patch, f"surecall.{target}", return_value=value)


def _replaced(target: str, function: Callable[..., object]) -> Callable[[], Any]:
    return partial(patch, f"surecall.{target}", function)


ABLATIONS: dict[str, Callable[[], Any]] = {
    "the small-talk check": _returning("guide.intent.needs_no_tool", False),
    "the check of what is ordered": _replaced("guide.intent._allowed", lambda situation: list(situation.tools)),
    "tracing values": _replaced("guide.grounding.ground", lambda spec, args, situation: Grounded(args)),
    "lookups": _returning("guide.lookups.for_values", []),
    "following results": _returning("guide.planner.Planner._follow_results", False),
    "going further": _returning("guide.planner.Planner.go_further", False),
    "serving plain words": _returning("guide.planner.Planner._serve_plain_words", False),
    "serving each clause": _returning("guide.planner.Planner._serve_clauses", False),
    "the check of a report": _returning("guide.coverage.fault_in", None),
    "narrowing the choice": _replaced("guide.intent.offered", lambda situation: list(situation.tools)),
    "the encoder": partial(patch.dict, os.environ, SURECALL_ENCODER="off"),
    "any guiding": _returning("models.traits.is_weak", False),
}
