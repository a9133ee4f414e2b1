"""Tells a call that the model makes from one that it only shows or repeats."""

import json
import re
from collections.abc import Sequence
from typing import Any

from surecall.calls import RawCall
from surecall.guard.arguments import read_arguments
from surecall.guard.envelopes import Tools
from surecall.guard.markup import Piece, find_pieces
from surecall.guard.names import resolve_name

CONTEXT_CHARS = 300

_SHOWING = re.compile(
    r"\b(?:examples?|for instance|e\.g|like (?:this|so)|looks? like|would(?! like| you)|is written|syntax|format"
    r"|template|sample|snippet|code|show you|illustrat\w+|you (?:can|could|might)|how (?:to|it|a|the)|never|not|don.t"
    r"|won.t|says|reads|contains|exemples?|comme (?:ceci|cela|suit)|ressembl\w+|s.écri\w+|syntaxe|montre\w*"
    r"|\w+rait|vous pouvez|tu peux|comment|jamais|pas|contient|dit)\b",
    re.IGNORECASE,
)
_ACTING = re.compile(
    r"\b(?:I.ll|I will|I.m going|I am going|I need|I must|I should|let me|let.s|we need|calling|checking|looking"
    r"|searching|fetching|sending|using|one moment|je vais|je dois|j.appelle|j.utilise|j.envoie|je (?:vérifie|cherche"
    r"|regarde|consulte|lance)|laisse[sz]?-moi|un instant)\b",
    re.IGNORECASE,
)
_EXPLAINING = re.compile(
    r"\b(?:examples?|exemples?|show you|illustr\w+|montre\w*|would(?! like| you)|look like)\b", re.I
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-ZÀ-Ý])|\n")
_IN_QUOTES = re.compile(r"""(?:^[ \t]*>[ >]*|["“'`]|« ?)\Z""", re.MULTILINE)
_JSON_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')


def is_shown(piece: Piece, before: str, after: str, tools: Tools) -> bool:
    """Whether the prose around a call makes it an example. The weaker its markers, the more it needs to run."""
    if _IN_QUOTES.search(before):
        return True
    lead, after = before.strip(), after.strip()
    if not lead and not after:
        return False
    sentence = _SENTENCE_BREAK.split(lead)[-1]
    acting = bool(_ACTING.search(lead))
    showing = bool(_EXPLAINING.search(sentence) or (_SHOWING.search(sentence) and not _ACTING.search(sentence)))
    if piece.form in ("marked", "call_fence"):
        introduced = not sentence.endswith((".", "!", "?"))
        return showing and (introduced or (piece.form == "call_fence" and bool(after)))
    if showing or _EXPLAINING.search(after):
        return True
    names = [resolve_name(call["name"], tools) for call in piece.calls]
    only_reads = all(name and tools[name].writes is False for name in names)
    if after:
        return not (only_reads and (acting or bool(_ACTING.match(after))))
    return not (acting or only_reads or piece.form == "bare")


class Repeats:
    """The calls that stand in tool results and in the user's own text."""

    def __init__(self, quoted: Sequence[str], tools: Tools) -> None:
        self.quoted = quoted
        self.tools = tools
        self.known: set[str] | None = None

    def holds(self, call: RawCall) -> bool:
        if self.known is None:
            texts = [text for source in self.quoted for text in (source, *_escaped_strings(source))]
            pieces = (piece for text in texts for piece in find_pieces(text, self.tools, in_quotes=True))
            self.known = {self._key(call) for piece in pieces for call in piece.calls}
        return bool(self.known) and self._key(call) in self.known

    def _key(self, call: RawCall) -> str:
        """The same for one call in any dialect."""
        name = resolve_name(call["name"], self.tools)
        arguments: Any = read_arguments(call["arguments"], self.tools[name]).values if name else call["arguments"]
        return json.dumps([name or call["name"], arguments], sort_keys=True)


def _escaped_strings(text: str) -> list[str]:
    """A result sent as JSON hides its markup behind escapes."""
    strings = []
    for literal in _JSON_STRING.findall(text) if "\\" in text else ():
        if "\\" in literal:
            try:
                strings.append(json.loads(literal))
            except ValueError:
                continue
    return strings
