"""Line editing and its history. Import this only when needed: prompt_toolkit is slow to load."""

import sys
from collections.abc import Collection
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory
from prompt_toolkit.output import create_output

from surecall.settings import home


def line_editor(*, remember: bool = False) -> PromptSession[str]:
    history = _private_history(home() / "history") if remember else None
    return PromptSession(history=history, output=create_output(sys.stderr))


def forget(lines: Collection[str]) -> None:
    """Take lines out of the history."""
    path = home() / "history"
    if not path.exists():
        return
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    kept = _private_history(draft)
    for line in reversed(list(FileHistory(path).load_history_strings())):
        if line.strip() not in lines:
            kept.store_string(line)
    draft.replace(path)


def _private_history(path: Path) -> FileHistory:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    return FileHistory(path)
