"""The failures that are told in one message, with no traceback."""

import re

from surecall.cli.exits import Exit
from surecall.cli.screen import Screen
from surecall.errors import ModelError, StorageError, ThreadBusy

_CODES: dict[type[Exception], Exit] = {
    ModelError: Exit.MODEL,
    ThreadBusy: Exit.BUSY,
    StorageError: Exit.STORAGE,
    ValueError: Exit.USAGE,
    ImportError: Exit.USAGE,  # an extra that is not installed
    OSError: Exit.FAILED,
}
EXPECTED = tuple(_CODES)


def tell(error: Exception, screen: Screen) -> Exit:
    if isinstance(error, BrokenPipeError):
        raise error  # nobody is reading
    message = str(error)
    if isinstance(error, ThreadBusy):  # the library's advice names a setting that the command lacks
        message = re.sub(r", or raise `busy_timeout`.*", ", or use another --thread.", message)
    screen.note(f"Error: {message}", fg="red")
    return next(code for kind, code in _CODES.items() if isinstance(error, kind))
