"""Requests for a weak model. All share one system prompt, since a local server may cache only one prefix."""

import json
from collections.abc import Sequence
from datetime import date

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from surecall import prompts
from surecall.agent.setup import Setup
from surecall.calls import ToolSpec
from surecall.guard.draft import Ask
from surecall.guard.evidence import Evidence
from surecall.guard.language import language_of
from surecall.guide import intent, parameters, wording
from surecall.guide.situation import Situation
from surecall.memory import notes, window
from surecall.models import relevance, schemas
from surecall.models.base import Request

MOST_CALLS = 4
CALL_TOKENS, ANSWER_TOKENS, CHAT_TOKENS = 300, 120, 300
NOTES = 500  # characters


def situation_of(setup: Setup, evidence: Evidence) -> Situation:
    return Situation(evidence, [setup.specs[name] for name in setup.own_tools], relevance.closeness, date.today())


def guided_request(situation: Situation, ask: Ask, room: int) -> Request:
    evidence, listed = situation.evidence, intent.listed(situation) if situation.tools else []
    about_tools = prompts.GUIDED.format(tools=_listing(listed)) if listed else ""
    system = "\n\n".join(filter(None, [evidence.instructions, about_tools]))
    room -= window.tokens(system)
    window.check_room(window.tokens(situation.request), room)
    spare = (room - window.tokens(situation.request)) * window.BYTES_PER_TOKEN // 2
    french = language_of(evidence.question, *reversed(evidence.earlier_questions[-5:])) == "fr"
    steps = situation.found or (situation.remembered if ask["mode"] == "report" else [])
    facts = "\n".join(f"- {wording.fact(step, max(spare // len(steps), 40))}" for step in steps)
    opening: list[BaseMessage] = [SystemMessage(system)] if system else []
    if ask["mode"] == "report":
        text = prompts.REPORT[french].format(request=situation.request, facts=facts)
        return Request([*opening, HumanMessage(text)], max_tokens=ANSWER_TOKENS, stop=["\n\n"])
    if ask["mode"] != "propose":
        text = prompts.CHAT[french].format(request=situation.request) if listed else situation.request
        return Request([*opening, *_with_memory(situation, text, spare)], max_tokens=CHAT_TOKENS)
    tools = [evidence.tools[name] for name in ask["tools"]]
    text = prompts.KNOWN.format(request=situation.request, facts=facts) if facts else situation.request
    if unlisted := [spec for spec in tools if spec not in listed]:
        text += prompts.MORE_TOOLS.format(tools=_listing(unlisted))
    stands_alone = situation.mentions and not intent.refers_back(situation)
    messages = [HumanMessage(text)] if stands_alone else _with_memory(situation, text, spare)
    calls = schemas.one_call(tools)
    shared = {"$defs": calls.pop("$defs")} if "$defs" in calls else {}
    schema = {"type": "array", "items": calls, "minItems": 1, "maxItems": MOST_CALLS, **shared}
    return Request([*opening, *messages], schema=schema, max_tokens=CALL_TOKENS)


def _with_memory(situation: Situation, text: str, characters: int) -> list[BaseMessage]:
    """The last two exchanges, after what the user said of themselves earlier. More only distracts a weak model."""
    evidence, recent = situation.evidence, situation.exchanges[-2:]
    said = [HumanMessage(question) for question in evidence.earlier_questions[: -len(recent) or None]]
    personal = [note["text"] for note in notes.condense([], said, min(NOTES, characters // 2)) if note["rank"] == notes.PERSONAL]
    longest = min(300, characters // 8)
    turns = [part[:longest] or "…" for exchange in recent for part in (exchange.question, exchange.answer)]
    turns.append(text)
    if personal:
        turns[-1] = f"{prompts.EARLIER.format(notes=chr(10).join(personal))}\n\n{text}"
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
