"""Requests for a guided model. The system prompt and the history are one prefix; a tool is shown where it is needed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from surecall import prompts
from surecall.agent.setup import Setup
from surecall.calls import Schema, ToolSpec
from surecall.checks import account, fit
from surecall.checks.evidence import Evidence, Step
from surecall.checks.values import parameter_of
from surecall.memory import notes, window
from surecall.models import relevance, schemas
from surecall.models.base import Request
from surecall.recovery import options
from surecall.recovery.draft import Ask
from surecall.recovery.grounding import is_an_expression
from surecall.recovery.situation import LONG_RESULT, Situation
from surecall.text.dates import dates_in
from surecall.text.names import names_in
from surecall.text.records import Record, records_in, records_in_lines
from surecall.text.words import stems

CALL_TOKENS, COMPOSING_TOKENS, ANSWER_TOKENS, CHAT_TOKENS = 60, 250, 120, 600
NOTES, LONGEST_TURN = 600, 600  # characters


def situation_of(setup: Setup, evidence: Evidence) -> Situation:
    tools = [setup.specs[name] for name in setup.own_tools]
    return Situation(evidence, tools, relevance.closeness, relevance.has_encoder())


def guided_request(situation: Situation, ask: Ask, system: str, room: int, briefings: Mapping[str, str]) -> Request:
    room, asked = room - window.tokens(system), window.tokens(situation.evidence.request)
    window.check_room(asked, room)
    spare = (room - asked) * window.BYTES_PER_TOKEN // 2  # characters, for the results and for older turns
    briefed = [briefings[name][:spare] for name in ask["tools"] if name in briefings]
    request = _for_calls(situation, ask, spare, briefed) if ask["mode"] == "fill" else _for_words(situation, ask, spare)
    return replace(request, messages=[SystemMessage(system), *request.messages]) if system else request


def _for_calls(situation: Situation, ask: Ask, spare: int, briefings: list[str]) -> Request:
    evidence, tools = situation.evidence, [situation.evidence.tools[name] for name in ask["tools"]]
    held = [options.narrowed(spec, situation, ask.get("values")) for spec in tools]
    others = {clause for name, parts in situation.goals.items() if name != tools[0].name for clause in parts}
    own = [clause for clause in situation.clauses if clause not in others]
    is_shared = bool(others) and tools[0].name in situation.goals and not tools[0].writes
    lines = [prompts.REQUEST.format(request=" ".join(own) if is_shared else evidence.request)]
    if days := dates_in(evidence.request, date.today()):
        lines.append(prompts.DAYS.format(days=", ".join(f"{day:%A %Y-%m-%d}" for day in days)))
    if converts := situation.is_for_the_conversion(tools[0]):  # the rest would only lead the model astray
        lines = [prompts.REQUEST.format(request=situation.conversion)]
    failed = [step for step in evidence.steps[-1:] if step.failed and step.name == tools[0].name]
    if failed and not ask.get("values"):
        lines.append(prompts.FAILED.format(args=json.dumps(failed[0].args, ensure_ascii=False), error=failed[0].result))
    has_its_own = converts or (is_shared and bool(names_in(" ".join(own))))
    if not has_its_own and (known := _worth_showing(situation, ask)):
        lines.insert(0, prompts.KNOWN.format(facts=_facts(known, evidence, spare)))
    count = 1 if evidence.steps else max(len(own) - len(situation.reasons), 1)
    composes = any(spec.composes for spec in tools)
    count = 1 if composes and not tools[0].writes else count  # one query can serve every part
    if len(held) == 1:
        # With no name in sight, which a small model would copy into a parameter called `name`.
        about = prompts.TOOL.format(description=held[0].description or held[0].name, parameters=_parameters(held[0]))
        schema, keys = held[0].schema, [*held[0].schema["properties"]]
        closing = prompts.FILL_ONE.format(key=keys[0]) if len(keys) == count == 1 else prompts.FILL
    else:
        about = prompts.TOOLS.format(
            tools="\n".join(f"{one.name}: {one.description}\n{_parameters(one)}" for one in held)
        )
        schema, closing = schemas.one_call(held), prompts.CHOOSE
    text = "\n\n".join([about, *briefings, *lines, closing])
    return Request(
        _with_memory(evidence, text, spare),
        schema=schema if count == 1 else _several(schema, count),
        max_tokens=count * ((COMPOSING_TOKENS if composes else CALL_TOKENS) + window.tokens(evidence.request)),
        foregone=options.only_arguments(held[0]) if len(held) == 1 else None,
    )


def _worth_showing(situation: Situation, ask: Ask) -> list[Step]:
    """Results would draw the model away from a choice among the request's own words."""
    choices = [value for values in ask.get("values", {}).values() for value in values]
    if choices and all(str(value) in situation.evidence.request for value in choices):
        return []
    return situation.found or (situation.remembered if choices else _worked_out(situation, ask))


def _worked_out(situation: Situation, ask: Ask) -> list[Step]:
    """A formula may go on from the result of the last one."""
    if situation.may_change_the_subject:
        return []
    last = [step for step in situation.remembered[-1:] if step.name in ask["tools"]]
    return [step for step in last if any(is_an_expression(str(value)) for value in step.args.values())]


def _several(schema: Schema, count: int) -> Schema:
    item = {key: value for key, value in schema.items() if key != "$defs"}
    shared = {"$defs": schema["$defs"]} if "$defs" in schema else {}
    return {"type": "array", "items": item, "minItems": 1, "maxItems": count, **shared}


def _for_words(situation: Situation, ask: Ask, spare: int) -> Request:
    evidence = situation.evidence
    steps = situation.found or situation.remembered
    if not steps or ask.get("is_new_subject"):
        known = [prompts.KNOWN.format(facts=_facts(steps, evidence, spare))] if steps else []
        return Request(_with_memory(evidence, "\n\n".join([*known, evidence.question]), spare), max_tokens=CHAT_TOKENS)
    # With its earlier answers in sight, a small model copies them. A follow-up needs only the question before.
    before = f"{evidence.previous.question[:LONGEST_TURN]}\n" if situation.remembered and evidence.previous else ""
    if situation.found and ask.get("is_second_try"):  # it may have made up an answer to that question too
        before = ""
    text = (prompts.REPORT_DONE if any(step.writes for step in steps) else prompts.REPORT).format(
        facts=_facts(steps, evidence, spare, in_words=ask.get("is_second_try", False)),
        request=before + evidence.request,
        how=account.say("answer_briefly", evidence),
    )
    return Request([HumanMessage(text)], max_tokens=ANSWER_TOKENS)


def _facts(steps: Sequence[Step], evidence: Evidence, characters: int, in_words: bool = False) -> str:
    longest = max(characters // len(steps), 40)
    lines = []
    for step in steps:
        about = account.action(step.name, step.args, evidence)
        result = _to_the_point(step.result, evidence)
        lines.append(f"- {about}: {account.plainly(result, longest) if in_words else result[:longest]}")
    return "\n".join(lines)


def _to_the_point(result: str, evidence: Evidence) -> str:
    """A long list, cut down to the records that have a word of the request."""
    if len(result) < LONG_RESULT:
        return result
    records: list[Record] = []
    for record in records_in(result):
        inner = [found for _, value in record.fields if isinstance(value, str) for found in records_in_lines(value)]
        records += inner or [record]
    asked = {stem for stem in fit.asked_stems(evidence) if len(stem) >= fit.SHORTEST_WORD}
    kept = [record for record in records if asked.intersection(stems(str(record.fields)))]
    return "".join(f"\n  {', '.join(f'{key}: {value}' for key, value in one.fields)}" for one in kept) or result


def _with_memory(evidence: Evidence, text: str, characters: int) -> list[BaseMessage]:
    """The last two exchanges, and notes on the older ones that matter now. More only distracts a small model."""
    recent: list[Evidence] = []
    while len(recent) < 2 and (previous := (recent[0] if recent else evidence).previous):
        recent.insert(0, previous)
    older = evidence.messages[: recent[0].start] if recent else []
    asked = {stem for stem in fit.asked_stems(evidence) if len(stem) >= fit.SHORTEST_WORD}
    recalled = notes.recall(older, lambda note: not asked.isdisjoint(stems(note)), min(NOTES, characters // 2))
    longest = min(LONGEST_TURN, characters // 8)
    turns = [part[:longest] or "…" for exchange in recent for part in (exchange.question, exchange.answer)]
    turns.append("\n\n".join([prompts.EARLIER.format(notes="\n".join(recalled)), text]) if recalled else text)
    return [(AIMessage if at % 2 else HumanMessage)(part) for at, part in enumerate(turns)]


def _parameters(spec: ToolSpec) -> str:
    """Each parameter as a phrase: its schema is in the grammar, and would only cost tokens here."""
    lines = []
    for name in spec.schema["properties"]:
        schema = parameter_of(spec, name).schema
        choices = prompts.ONE_OF.format(options=", ".join(map(str, schema["enum"]))) if "enum" in schema else ""
        lines.append(f"- {name}: {schema.get('description') or schema.get('type', '')} {choices}".rstrip())
    return "\n".join(lines)
