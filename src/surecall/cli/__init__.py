"""The `surecall` command. Its modules import LangGraph inside functions, so that `--help` answers at once."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from surecall.cli.exits import Exit


def main() -> NoReturn:
    gc.set_threshold(500_000)  # imports make many objects and no garbage; collecting among them only costs time
    from surecall.cli.app import run

    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 (None when the caller closed it)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    code = run(sys.argv[1:])
    if code in (Exit.INTERRUPTED, Exit.BROKEN_PIPE):
        # A normal exit would wait for a download or a tool that is still running, or write to the closed pipe.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
    gc.freeze()  # spares a last collection at exit
    sys.exit(code)
