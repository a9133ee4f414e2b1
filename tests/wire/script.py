"""A model that misbehaves as a wire case says, behind a server that is strict about history.

A case has:
  say, tools    the user's message, and the tools on offer
  server        "ollama" or "openai"
  steps         the right calls, a list for each reply; these runs, and no others, must happen
  faulty        the model's first replies (see server.py), given once `when` steps have their results;
                NEXT in one stands for the number of the next run
  mode          cooperative: after the faulty replies, it makes the right calls
                stubborn: the last faulty reply comes back until the results are in the request
                endless: the faulty replies go round until a request offers no tools
                relentless: they go round whatever the request
  final         its answer once it has every result; by default, the results
  answer        patterns that the user's reply must match; by default, it must tell every result
  never         patterns that it must not; with `quotes`, it may show call markup
  error         a pattern for the ModelError that comes instead
  demands       more rules of this server about history
  max_requests  by default the agent's budget; `most_runs`: any distinct runs are right, up to that many
"""

import json
import re
import time

from tests.wire import desk


class Script:
    def __init__(self, case, runs):
        self.case, self.runs = case, runs
        self.served, self.not_before, self.complaints = 0, 0.0, []

    def __call__(self, request):
        self.complaints += history_faults(request["messages"], self.case["server"], self.case.get("demands", ()))
        if time.monotonic() < self.not_before:
            self.complaints.append("Retry-After was not honoured")
        steps, seen = self.case.get("steps", []), json.dumps(request["messages"])
        missing = [[call for call in step if desk.marker(**call) not in seen] for step in steps]
        done = next((at for at, calls in enumerate(missing) if calls), len(steps))
        if faulty := self.faulty_reply(done == self.case.get("when", 0), "tools" in request):
            self.served += 1
            reply = json.loads(json.dumps(faulty[0]).replace("NEXT", str(len(self.runs) + 1)))
            self.not_before = time.monotonic() + reply.get("retry_after", 0)
            return reply
        if done < len(steps):
            return {"calls": missing[done]}
        return {"text": self.case.get("final") or " ".join(told(call) for step in steps for call in step)}

    def faulty_reply(self, is_due, offers_tools):
        """The next one, in a list that is empty when the model behaves."""
        faulty, mode = self.case.get("faulty", []), self.case["mode"]
        if mode == "relentless" or (mode == "endless" and offers_tools):
            return [faulty[self.served % len(faulty)]]
        if mode == "endless" or not is_due:
            return []
        return faulty[self.served :][:1] or (faulty[-1:] if mode == "stubborn" else [])


def told(call):
    try:
        return desk.result(**call)
    except (ValueError, PermissionError) as error:
        return str(error)


def history_faults(messages, server, demands):
    """Why a strict server would answer 400."""
    waiting, previous = [], None  # Ollama pairs results with calls by order, OpenAI by id
    for message in [*messages, {"role": "end"}]:
        role, calls = message["role"], message.get("tool_calls") or []
        if role == "tool":
            if not waiting or (waiting.pop(0) != message.get("tool_call_id") and server == "openai"):
                yield "a result answers no call"
        elif waiting:
            yield "a call has no result"
        else:
            waiting = [call.get("id") for call in calls]
        if len(set(waiting)) < len(waiting) and server == "openai":
            yield "two calls have one id"
        if role == "system" and previous:
            yield "the system message must come first"
        for arguments in (call["function"]["arguments"] for call in calls):
            if not isinstance(json.loads(arguments) if server == "openai" else arguments, dict):
                yield "invalid tool call arguments"
        broken = {
            "no user after tool": (previous, role) == ("tool", "user"),
            "nine-character ids": not all(re.fullmatch(r"[A-Za-z0-9]{9}", call.get("id") or "") for call in calls),
            "reasoning back": calls and not message.get("reasoning_content"),
        }
        yield from (demand for demand in demands if broken[demand])
        previous = role
