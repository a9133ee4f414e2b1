"""The errors that a caller is expected to catch."""


class ModelError(Exception):
    """No model could answer. The message names the cause and the fix."""


class ThreadBusy(Exception):
    """Another run held the thread for the whole wait."""


class StorageError(Exception):
    """Threads could not be read or written. The message names the cause; what was stored is unharmed."""
