"""The stored format: its version, and how values become bytes."""

from typing import Any

import zstandard
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from surecall.errors import StorageError

FORMAT_VERSION = 1
_COMPRESSED = "msgpack+zstd"
_COMPRESS_FROM_BYTES = 512
_PLAIN_TYPES = {"null", "bytes", "bytearray", "msgpack"}


def check_format(version: int, place: str) -> None:
    if version > FORMAT_VERSION:
        raise StorageError(
            f"{place} holds threads in format {version}, and this surecall reads up to format {FORMAT_VERSION}. "
            "Upgrade surecall. Nothing was changed."
        )


class Serializer:
    """Compressed MessagePack. Loading builds only messages and plain data, whatever the bytes ask for."""

    def __init__(self) -> None:
        self._strict = JsonPlusSerializer(allowed_msgpack_modules=None)

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        try:
            kind, data = self._strict.dumps_typed(obj)
        except TypeError as error:
            raise StorageError(f"A value in the thread cannot be stored: {error}. Use plain data.") from error
        if kind == "msgpack" and len(data) >= _COMPRESS_FROM_BYTES:
            return _COMPRESSED, zstandard.compress(data, 1)
        return kind, data

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, payload = data
        try:
            if kind == _COMPRESSED:
                kind, payload = "msgpack", zstandard.decompress(payload)
            if kind not in _PLAIN_TYPES:
                raise ValueError(f"unknown encoding {kind!r}")
            return self._strict.loads_typed((kind, payload))
        except (ValueError, zstandard.ZstdError) as error:
            raise StorageError(
                f"A stored checkpoint is damaged ({error}). Restore a backup, or delete that thread."
            ) from error
