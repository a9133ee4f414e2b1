"""The failures that are told in one message, with no traceback."""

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
    screen.note(f"Error: {error}", fg="red")
    return next(code for kind, code in _CODES.items() if isinstance(error, kind))
