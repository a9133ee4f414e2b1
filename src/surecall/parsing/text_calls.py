"""Splits the text of a reply into prose, thinking and the calls that the model wrote as text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from surecall.calls import RawCall, ToolSpec
from surecall.parsing.literals import MAX_CHARS

if TYPE_CHECKING:
    from surecall.parsing.copies import Copies
    from surecall.parsing.markup import Piece

# All markup holds one of these. Without any, the parsers are not even imported.
_HINT = re.compile(r"[<{\[`✿◁]|\w\(|~~~|>>>|Action|Thought|assistant[acf]|to=")
# The end of a text that more characters could turn into markup.
_OPEN_END = re.compile(
    r"""(?: \]?<(?:[^>\s][^>]*+(?:>\w*+)?)? | \[[^\]]*+ | \{.*+   # a tag, a list or an object
          | ✿(?s:.*) | ◁.*+ | (?:>>>|call:|to=)\S*+ | \bfunctions\.  # the start of a head
          | \**\bAction\**[ ]?:.*+(?:\s++\**A.*+)?                 # ReAct, before its input
          | ^[ \t]*+[\w.-]*\w:?                                    # a line that may be a tool's name
        )\s*+\Z
        | (?<!\S)\S*[^\s.!?…]\Z                                    # a word that is not finished
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPEN_START = re.compile(r"analysis|all\n|\s*+Thought ?:")
_RUN_PIECES = 50  # a longer run of calls is no example


@dataclass(frozen=True)
class Reading:
    prose: str  # for the user; with calls, only what comes before the first
    thinking: str = ""
    calls: list[RawCall] = field(default_factory=list)  # complete ones only, as written
    broken: bool = False  # unquoted call markup is cut off or unreadable


def read_text(text: str, tools: Mapping[str, ToolSpec], quoted: Sequence[str] = ()) -> Reading:
    """Read a whole reply. Markup that is only copied from `quoted` (tool results, the user's text) stays prose."""
    if not _HINT.search(text):
        return Reading(text)
    if len(text) > MAX_CHARS:
        return Reading("", broken=True)
    if any(text.strip() in source for source in quoted):
        return Reading(text)
    from surecall.parsing.copies import Copies
    from surecall.parsing.markup import find_pieces

    copies = Copies(text, quoted, tools)
    found = [piece for piece in find_pieces(text, tools) if piece.kind != "unfinished"]
    # Calls are judged with their neighbours, further on.
    own = [piece for piece in found if piece.kind in ("call", "broken") or not copies.holds(piece)]
    pieces = _without_quotes(text, _own_turn(text, own), tools, copies)
    if not pieces:
        return Reading(text)
    prose: list[str] = []
    calls: list[RawCall] = []
    position, broken = 0, False
    for piece in pieces:
        if not calls and not broken:
            prose += [text[position : piece.start], piece.text if piece.kind == "answer" else ""]
        position = piece.end
        broken |= piece.kind == "broken"
        if not broken:  # what follows broken markup may be the inside of one of its values
            calls += piece.calls
    if not calls and not broken:
        prose.append(text[position:])
    thinking = "\n".join(piece.text.strip() for piece in pieces if piece.kind == "thinking")
    joined = "".join(prose)
    return Reading(joined.rstrip() if prose[0].strip() else joined.strip(), thinking, calls, broken)


def safe_length(partial: str, tools: Mapping[str, ToolSpec], known: int = 0) -> int:
    """How many leading characters of an unfinished reply are sure to start its prose. `known` is an earlier answer.

    One thing cannot be foreseen: a `</think>` whose opening tag was in the prompt turns all before it into thinking.
    """
    if _OPEN_START.match(partial) or len(partial) > MAX_CHARS:
        return 0
    end = len(partial)
    if _HINT.search(partial, max(known - 300, 0)):
        from surecall.parsing.markup import find_pieces

        first = next((piece for piece in find_pieces(partial, tools) if piece.kind != "observation"), None)
        if first:
            end = 0 if first.kind == "thinking_end" else first.start
    if open_end := _OPEN_END.search(partial, max(known, len(partial[:end].rstrip()) - 300), end):
        end = open_end.start()
    return len(partial[:end].rstrip())


def after_thinking(partial: str, tools: Mapping[str, ToolSpec]) -> str:
    """An unfinished reply without the thinking that it opens with."""
    if not _HINT.match(partial.lstrip()) or len(partial) > MAX_CHARS:
        return partial
    from surecall.parsing.markup import find_pieces

    first = next(find_pieces(partial, tools), None)
    if first and first.kind == "thinking" and not partial[: first.start].strip():
        return partial[first.end :].lstrip()
    return partial


def closing_calls(thinking: str, tools: Mapping[str, ToolSpec]) -> list[RawCall]:
    """The call with which some thinking ends, with not a word after it."""
    if not _HINT.search(thinking) or len(thinking) > MAX_CHARS:
        return []
    from surecall.parsing.markup import find_pieces

    last = list(find_pieces(thinking, tools))[-1:]
    return [call for piece in last if not thinking[piece.end :].strip() for call in piece.calls]


def _own_turn(text: str, found: list[Piece]) -> list[Piece]:
    """Settle where thinking began and where the model began to speak for someone else."""
    from surecall.parsing.markup import Piece

    pieces: list[Piece] = []
    has_thought = has_called = False
    for piece in found:
        if piece.kind == "thinking_end" and not has_thought:
            pieces, has_called = [Piece("thinking", 0, piece.end, text=text[: piece.start])], False
        elif has_called and piece.kind in ("other_turn", "observation"):
            return [*pieces, Piece(piece.kind, piece.start, len(text))]
        elif piece.kind != "observation":
            pieces.append(piece)
        has_thought |= piece.kind in ("thinking", "thinking_end")
        has_called |= piece.kind == "call"
    return pieces


def _without_quotes(text: str, pieces: list[Piece], tools: Mapping[str, ToolSpec], copies: Copies) -> list[Piece]:
    """Leave out the pieces that stay in the prose: examples and repeats."""
    from surecall.parsing.quoting import CONTEXT_CHARS, is_shown

    kept: list[Piece] = []
    shown = False
    for index, piece in enumerate(pieces):
        previous = pieces[index - 1] if index else None
        if piece.kind not in ("call", "broken", "answer"):
            if not (shown and piece.kind in ("observation", "other_turn")):
                kept.append(piece)
            continue
        before = text[max(previous.end if previous else 0, piece.start - CONTEXT_CHARS) : piece.start]
        # Calls that touch are judged as one, and so is the rest of broken markup.
        if not previous or not (previous.kind == "broken" or (previous.kind == "call" and not before.strip())):
            after = (
                ""
                if (piece.kind, piece.form) == ("broken", "bare")
                else _prose_after(text, pieces[index : index + _RUN_PIECES])
            )
            shown = is_shown(piece, before, after[:CONTEXT_CHARS], tools)
        if not shown and copies.holds(piece):
            shown = True
        if not shown:
            kept.append(piece)
    return kept


def _prose_after(text: str, pieces: list[Piece]) -> str:
    """The first prose after the first piece and those that touch it."""
    for piece, following in pairwise(pieces):
        between = text[piece.end : following.start]
        if between.strip() or following.kind not in ("call", "noise"):
            return between
    return text[pieces[-1].end :] if len(pieces) < _RUN_PIECES else ""
