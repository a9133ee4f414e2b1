"""The command's exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    MODEL = 3
    PENDING = 4
    UNFINISHED = 5
    BUSY = 6
    STORAGE = 7
    INTERRUPTED = 130
    BROKEN_PIPE = 141
