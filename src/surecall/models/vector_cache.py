"""The vectors of long tool lists, kept on disk: working them out would take a new process seconds."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import platformdirs

from surecall.models.encoder import Encoder, Vectors

MOST_FILES = 16


def encoded(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    folder = platformdirs.user_cache_path("surecall") / "vectors"
    file = folder / f"{hashlib.sha256(ascii([encoder.stamp, *texts]).encode()).hexdigest()}.npy"
    with suppress(OSError, ValueError, EOFError):
        kept: Vectors = np.load(file)
        return kept
    vectors = encoder.encode(texts)
    with suppress(OSError):  # the cache only saves time
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}.npy")
        np.save(draft, vectors)
        draft.replace(file)
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-MOST_FILES]:
            old.unlink()
    return vectors
