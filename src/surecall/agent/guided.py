"""Requests for a weak model. All share one system prompt, since a local server may cache only one prefix."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from surecall import prompts
from surecall.agent.setup import Setup
from surecall.calls import ToolSpec
from surecall.guard.draft import Ask
from surecall.guard.evidence import Evidence, Step
from surecall.guard.replies import writes_french
from surecall.guide import intent, linking, parameters, wording
from surecall.guide.mentions import stems
from surecall.guide.situation import Situation
from surecall.memory import notes, window
from surecall.models import relevance, schemas
from surecall.models.base import Request

CALL_TOKENS, ANSWER_TOKENS, CHAT_TOKENS = 60, 120, 600
NOTES, LONGEST_TURN = 600, 600  # characters


def situation_of(setup: Setup, evidence: Evidence) -> Situation:
    return Situation(evidence, [setup.specs[name] for name in setup.own_tools], relevance.closeness, date.today())


def guided_request(situation: Situation, ask: Ask, room: int) -> Request:
    listed = intent.listed(situation) if ask["mode"] != "answer" else []
    about_tools = prompts.GUIDED.format(tools=_listing(listed)) if listed else ""
    system = "\n\n".join(filter(None, [situation.evidence.instructions, about_tools]))
    room, asked = room - window.tokens(system), window.tokens(situation.request)
    window.check_room(asked, room)
    spare = (room - asked) * window.BYTES_PER_TOKEN // 2  # characters, for the results and for older turns
    if ask["mode"] == "propose":
        request = _for_calls(situation, [situation.evidence.tools[name] for name in ask["tools"]], listed, spare)
    else:
        request = _for_words(situation, ask, spare)
    return replace(request, messages=[SystemMessage(system), *request.messages]) if system else request


def _for_calls(situation: Situation, tools: Sequence[ToolSpec], listed: Sequence[ToolSpec], spare: int) -> Request:
    text, count = situation.request, intent.most_calls(situation)
    if situation.known:
        text = prompts.KNOWN.format(request=text, facts=_facts(situation.known, spare))
    if unlisted := [spec for spec in tools if spec not in listed]:
        text += prompts.MORE_TOOLS.format(tools=_listing(unlisted))
    stands_alone = situation.found or (situation.mentions and not intent.refers_back(situation))
    call = schemas.one_call([linking.held_to_results(spec, situation) for spec in tools])
    shared = {"$defs": call.pop("$defs")} if "$defs" in call else {}
    return Request(
        [HumanMessage(text)] if stands_alone else _with_memory(situation, text, spare),
        schema={"type": "array", "items": call, "minItems": 1, "maxItems": 1 if situation.found else count, **shared},
        max_tokens=count * (CALL_TOKENS + window.tokens(situation.request)),
    )


def _for_words(situation: Situation, ask: Ask, spare: int) -> Request:
    french = writes_french(situation.evidence)
    if ask["mode"] == "report":
        text = prompts.REPORT[french].format(request=situation.request, facts=_facts(situation.known, spare))
        return Request([HumanMessage(text)], max_tokens=ANSWER_TOKENS, stop=["\n\n"])
    text = prompts.CHAT[french].format(request=situation.evidence.question)
    return Request(_with_memory(situation, text, spare), max_tokens=CHAT_TOKENS)


def _facts(steps: Sequence[Step], characters: int) -> str:
    return "\n".join(f"- {wording.fact(step, max(characters // len(steps), 40))}" for step in steps)


def _with_memory(situation: Situation, text: str, characters: int) -> list[BaseMessage]:
    """The last two exchanges, and notes on the older ones that matter now. More only distracts a weak model."""
    evidence, recent = situation.evidence, situation.exchanges[-2:]
    older = evidence.messages[: recent[0].at] if recent else []
    asked = stems(situation.request)
    recalled = notes.recall(older, lambda note: bool(asked & stems(note)), min(NOTES, characters // 2))
    longest = min(LONGEST_TURN, characters // 8)
    turns = [part[:longest] or "…" for exchange in recent for part in (exchange.question, exchange.answer)]
    turns.append("\n\n".join([prompts.EARLIER.format(notes="\n".join(recalled)), text]) if recalled else text)
    return [(AIMessage if at % 2 else HumanMessage)(part) for at, part in enumerate(turns)]


def _listing(tools: Sequence[ToolSpec]) -> str:
    """Each parameter as a phrase: its schema is in the grammar, and would only cost tokens here."""

    def described(spec: ToolSpec, name: str) -> str:
        schema = parameters.of(spec, name).schema
        options = prompts.ONE_OF.format(options=", ".join(map(str, schema["enum"]))) if "enum" in schema else ""
        return f"{schema.get('description') or schema.get('type', '')} {options}".strip()

    return ", ".join(
        json.dumps(
            {
                "name": spec.name,
                "description": spec.description,
                "parameters": {name: described(spec, name) for name in spec.schema["properties"]},
            },
            ensure_ascii=False,
        )
        for spec in tools
    )
