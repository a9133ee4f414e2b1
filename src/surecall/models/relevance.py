"""How close a text is to each tool: by meaning where the encoder can be had, else by shared words."""

import os
import re
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from surecall.calls import ToolSpec
from surecall.models import hub
from surecall.models.failures import Failure

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_loading = threading.Lock()


def of_tools(text: str, tools: Sequence[ToolSpec]) -> dict[str, float]:
    """From about 0 for unrelated to 1."""
    return {spec.name: similarity(text, f"{spec.name.replace('_', ' ')}: {spec.description}") for spec in tools}


def similarity(one: str, other: str) -> float:
    with _loading:
        encoder = _encoder(os.environ.get("SURECALL_ENCODER", ENCODER).strip())
    if encoder is None:
        stems, other_stems = _stems(one), _stems(other)
        return float(len(stems & other_stems) / max(len(stems) * len(other_stems), 1) ** 0.5)
    return float(_vector(encoder, one[:1000]) @ _vector(encoder, other[:1000]))


@cache
def _encoder(name: str) -> Any:
    if name.lower() in ("", "off", "none"):
        return None
    from pathlib import Path

    from surecall.models.encoder import Encoder

    files = ["config.json", "tokenizer.json", "model.safetensors"]
    try:
        return Encoder(Path(name) if Path(name).is_dir() else hub.fetch(name, files, "to match requests to tools"))
    except Failure as failure:
        hub.notice.warning("%s Tools will be matched by their words alone.", failure)
        return None


@lru_cache(maxsize=4096)
def _vector(encoder: Any, text: str) -> Any:
    return encoder.encode(text)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{4,}", text.casefold())}
