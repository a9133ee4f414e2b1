"""Streaming an answer sentence by sentence, each one checked before anyone sees it."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessageChunk
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.runnables import RunnableConfig
from langgraph.graph.message import push_message
from langgraph.pregel._messages import StreamMessagesHandler

from surecall.calls import Call
from surecall.guard import answers, text_calls, words
from surecall.guard.evidence import Evidence

_SENTENCE_ENDS = frozenset(".!?…。\n")


def is_streamed(config: RunnableConfig) -> bool:
    callbacks = config.get("callbacks")
    handlers = getattr(callbacks, "handlers", callbacks) or ()
    return any(isinstance(handler, StreamMessagesHandler) for handler in handlers)


class Release:
    """One assistant message on its way out. What was shown cannot be taken back, so later drafts continue it."""

    def __init__(self, message_id: str, shown: str, evidence: Evidence) -> None:
        self.message_id, self.shown, self.evidence = message_id, shown, evidence
        self.restart()

    def restart(self) -> None:
        self._checked, self._seen, self._halted = "", 0, False

    def follow(self, text: str) -> None:
        """Show the finished sentences of a draft that is still growing, up to the first doubtful one."""
        fresh, self._seen = text[max(self._seen - 8, 0) :], len(text)
        if self._halted or _SENTENCE_ENDS.isdisjoint(fresh):
            return
        safe = text[len(self._checked) : text_calls.safe_length(text, self.evidence.tools)]
        for sentence in words.sentences(safe)[:-1]:
            if answers.check_sentence(sentence, self.evidence, self._checked):
                self._halted = True
                return
            self._checked += sentence
            if self._checked.strip():
                self._show(self._checked.rstrip())

    def finish(self, text: str, calls: Sequence[Call] = ()) -> str:
        """Show the rest of an accepted text, and return the whole message."""
        sofar = ""
        for sentence in words.sentences(text)[:-1] if text else ():
            sofar += sentence
            self._show(sofar.rstrip())
        self._show(text)
        pieces = [
            tool_call_chunk(name=call["name"], args=json.dumps(call["args"]), id=call["id"], index=at)
            for at, call in enumerate(calls)
        ]
        push_message(
            AIMessageChunk("", id=self.message_id, tool_call_chunks=pieces, chunk_position="last"), state_key=None
        )
        return self.shown

    def _show(self, draft: str) -> None:
        if self.shown.startswith(draft):
            return
        if draft.startswith(self.shown):
            new = draft[len(self.shown) :]
        else:
            last = words.sentences(draft)[-1].strip()
            new = "" if last in self.shown else f" {last}"
        if new:
            self.shown += new
            push_message(AIMessageChunk(new, id=self.message_id), state_key=None)
