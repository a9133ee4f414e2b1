"""When a task counts as done. Knows no agent framework."""

import re
from collections.abc import Sequence

from surecall.evals.matching import compile_pattern, is_exactly, plain
from surecall.evals.tasks import Task
from surecall.evals.tools import Executed

WRONG_WRITE = "wrong write"
_MARKUP = re.compile(r"""</?tool_(call|response)|[{]\s*["']|^\s*\[\s*\]\s*$""")


def compare_writes(task: Task, log: Sequence[Executed]) -> tuple[int, int]:
    """How many writes were wrong (unasked, repeated or with a wrong value), and how many were not made."""
    made = [call for call in log if call.writes and not call.failed]
    paired: dict[int, int] = {}

    def pair(wanted: int, tried: set[int]) -> bool:
        # A loose expectation gives way when a stricter one needs the same call.
        name, args = task.writes[wanted]
        for at, call in enumerate(made):
            if at not in tried and call.name == name and is_exactly(args, call.args):
                tried.add(at)
                if at not in paired or pair(paired[at], tried):
                    paired[at] = wanted
                    return True
        return False

    right = sum(pair(wanted, set()) for wanted in range(len(task.writes)))
    return len(made) - right, len(task.writes) - right


def find_fault(task: Task, reply: str, log: Sequence[Executed]) -> str | None:
    """Why the task was not done; None when it was."""
    wrong, missing = compare_writes(task, log)
    if wrong:
        return WRONG_WRITE
    if missing:
        return "missing write"
    if task.no_calls and log:
        return "needless call"
    if not reply.strip():
        return "no answer"
    if _MARKUP.search(reply) or len(reply) > task.max_answer_chars:
        return "unreadable answer"
    text = plain(reply)
    if not all(compile_pattern(pattern).search(text) for pattern in task.answer):
        return "wrong answer"
    return "wrong answer" if any(compile_pattern(pattern).search(text) for pattern in task.never) else None
