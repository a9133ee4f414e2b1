"""Putting streamed pieces of calls back together, however a server numbers them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from surecall.calls import RawCall


@dataclass
class _Partial:
    id: str | None
    index: int | None
    name: str = ""
    pieces: list[Any] = field(default_factory=list)

    def arguments(self) -> Any:
        if not all(isinstance(piece, str) for piece in self.pieces):
            return self.pieces[-1]  # sent as a value, not as text
        *before, last = self.pieces or [""]
        so_far = "".join(before)
        # Some servers end with the whole text again, or open with an empty object.
        return last if last == so_far else (so_far + last).removeprefix("{}") or "{}"

    @property
    def closed(self) -> bool:
        return bool(self.pieces) and str(self.pieces[-1]).rstrip().endswith("}")


def join_fragments(fragments: Iterable[dict[str, Any]]) -> list[RawCall]:
    """Each fragment may have an `id`, an `index`, a `name` and a piece of `arguments`."""
    calls: list[_Partial] = []
    latest: dict[object, _Partial] = {}
    for fragment in fragments:
        id_, index, name, piece = (fragment.get(key) for key in ("id", "index", "name", "arguments"))
        call = latest.get((id_, index)) or latest.get(index) or (calls[-1] if calls and not name else None)
        if call is None or (name and call.name and _starts_another(call, id_, name, piece)):
            calls.append(call := _Partial(id_, index))
        latest[id_, index] = latest[index] = call
        if name and name != call.name:
            call.name += str(name)
        if piece not in (None, ""):
            call.pieces.append(piece)
    return [RawCall(name=call.name, arguments=call.arguments()) for call in calls]


def _starts_another(call: _Partial, id_: str | None, name: str, piece: Any) -> bool:
    opens = not isinstance(piece, str) or piece.lstrip()[:1] in ("", "{")
    new_id = bool(id_) and id_ != call.id
    return (new_id and name != call.name) or (opens and call.closed and (bool(piece) or new_id or name != call.name))
