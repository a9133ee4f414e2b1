"""The guard's verdict for a guided model: on the calls that it fills in, on its answer, and after each result."""

import copy
import json
import re
from contextlib import suppress
from dataclasses import replace

from surecall.calls import Call, RawCall
from surecall.checks import account
from surecall.checks.evidence import Evidence, Step
from surecall.checks.record import tone_of
from surecall.checks.sources import LONGEST_READ, recent_sources
from surecall.parsing import arguments, names
from surecall.recovery import answers, goals, grounding, options, phrases, planner
from surecall.recovery.choice import is_named_in
from surecall.recovery.draft import ACT, ANSWER, Ask, Draft, Plan, Progress, Rules, Verdict
from surecall.recovery.moves import Moves
from surecall.recovery.situation import Situation
from surecall.recovery.verdict import CUT, read, up_to_the_cut
from surecall.text.arithmetic import follows
from surecall.text.quantities import quantities_in
from surecall.text.records import records_in
from surecall.text.words import contains, fold, is_a_question, sentences, words_of

_MOST_OPERANDS, _SHORT_RESULT, _SHORT_VALUE = 12, 6, 3  # numbers; fields; words
_LIKE_A_LOG = re.compile(r"""[{\[]\s*["'{]|\b[a-z]+_[a-z_]+\b""")


def first_ask(situation: Situation, wanted: Ask) -> Ask:
    if wanted["mode"] == "call":
        return Ask(mode="fill", tools=wanted["tools"])
    if wanted["mode"] == "answer":
        return ANSWER
    if not situation.offered:
        return ACT
    return Ask(mode="fill", tools=[spec.name for spec in situation.offered])


def steer(draft: Draft | None, situation: Situation, progress: Progress, rules: Rules) -> tuple[Verdict, Plan]:
    assert progress["plan"] is not None
    moves = Moves(situation, copy.deepcopy(progress["plan"]), progress, rules, Verdict())
    if draft and draft["ask"]["mode"] != "fill":
        prose = read(draft["text"], situation.evidence).prose
        if situation.found and _made_up_number(prose, situation.evidence):
            pushed = goals.go_further(moves)
        else:
            pushed = _gives_up(draft, prose, situation) and goals.try_a_read(moves)
        return moves.verdict if pushed else _judge_answer(draft, moves), moves.plan
    calls = _grounded_calls(draft, situation, moves.verdict) if draft else []
    if not (draft and (phrases.offer_the_whole(calls, moves) or planner.take(calls, moves))):
        planner.decide(moves)
    return moves.verdict, moves.plan


def _gives_up(draft: Draft, prose: str, situation: Situation) -> bool:
    """Whether the model cannot answer a question for which no tool was tried, or tells the user to try one."""
    evidence = situation.evidence
    is_asked = evidence.act == "question" or (evidence.act == "order" and is_a_question(evidence.question))
    is_untried = is_asked and not evidence.steps and draft["ask"] == ACT
    names_a_read = any(is_named_in(spec.name, prose) for spec in situation.reads if spec.name not in evidence.question)
    return is_untried and (names_a_read or "cannot" in tone_of(prose))


def _grounded_calls(draft: Draft, situation: Situation, verdict: Verdict) -> list[Call]:
    tools = {name: situation.evidence.tools[name] for name in draft["ask"]["tools"]}
    calls: list[Call] = []
    for raw in _proposals(draft, situation.evidence):
        if (name := names.resolve_name(raw["name"], tools)) is None:
            continue
        given = arguments.read_arguments(raw["arguments"], tools[name]).values
        held = options.narrowed(tools[name], situation, draft["ask"].get("values"))
        # A server may ignore the schema.
        offered = {key: value for key, value in given.items() if key in held.schema["properties"]}
        kept = grounding.grounded(tools[name], held, offered, situation)
        if dropped := given.keys() - kept.keys():
            verdict.note("provenance", "repaired", f"{name}: nobody gave {', '.join(sorted(dropped))}.")
        if not any(_pads(kept, other["args"]) for other in calls if other["name"] == name):
            calls.append(Call(name=name, args=kept, id=""))
    return calls or [Call(name=draft["ask"]["tools"][0], args={}, id="")] * _lacks_all(draft, situation)


def _lacks_all(draft: Draft, situation: Situation) -> bool:
    """Whether a reply with nothing to read in it can stand for a call that waits for its values."""
    return bool(situation.evidence.tools[draft["ask"]["tools"][0]].schema.get("required"))


def _pads(args: dict[str, object], earlier: dict[str, object]) -> bool:
    """A second call counts only if it brings a value of its own."""
    return all(value in earlier.values() for value in args.values())


def _proposals(draft: Draft, evidence: Evidence) -> list[RawCall]:
    """With one tool on offer the reply is its arguments alone, which saves most of its tokens."""
    native: list[RawCall] = json.loads(draft["calls"])
    reading = read(draft["text"], evidence)
    if len(draft["ask"]["tools"]) == 1 and not native:
        name = draft["ask"]["tools"][0]
        text = (reading.prose if reading.thinking else draft["text"]).strip()
        with suppress(ValueError, RecursionError):
            # A small model may fill the first of several in well, and then ramble.
            keeps_the_first = draft["finish"] in CUT and text.startswith("[") and not evidence.tools[name].writes
            value = json.JSONDecoder().raw_decode(text[1:].lstrip())[0] if keeps_the_first else json.loads(text)
            listed = value if isinstance(value, list) else [value]
            return [RawCall(name=name, arguments=item) for item in listed]
    return native or reading.calls


def _judge_answer(draft: Draft, moves: Moves) -> Verdict:
    """A refused report of results gets one more try, and then the record takes its place."""
    situation, rules = moves.situation, moves.rules
    evidence, verdict = situation.evidence, Verdict()
    reading = read(draft["text"], evidence)
    text = reading.prose.strip()
    if evidence.steps and text.count('"') == 2 and text[0] == text[-1] == '"':
        text = text[1:-1]
    if draft["finish"] in CUT:
        text = "".join(sentences(text)[:-1]).strip() if evidence.steps else up_to_the_cut(text)
    if reading.calls or reading.broken or not text:
        verdict.note("answer", "refused", "The reply held no answer.")
    elif situation.found and (fault := _fault_in_a_report(text, situation)):
        verdict.note("answer", "refused", fault)
    else:
        left_out = [account.afterword_on(step, evidence) for step in _left_out(text, situation)]
        # A search that was only a guess is no part of the answer, and its failure need not be told.
        seen = evidence if situation.found else replace(evidence, messages=evidence.messages[: evidence.start + 1])
        answers.judge_words("\n".join([text, *left_out]), seen, rules.checks, verdict)
    if verdict.stop:
        return verdict
    was_a_guess = not situation.offered and not any(step.may_write for step in evidence.steps)
    if situation.found and not was_a_guess and moves.progress["requests_left"] > 0 and moves.once("answer again"):
        return replace(verdict, ask=ANSWER | {"is_second_try": True})
    verdict.note("template", "added", "The reply lists what happened.")
    if evidence.steps and was_a_guess:
        return replace(verdict, text=account.say("gave_up", evidence), stop="gave_up")
    if evidence.steps:
        return replace(verdict, text=account.what_happened(evidence), stop="answered")
    if situation.is_an_order and not is_a_question(evidence.question):
        return replace(verdict, text=account.of_the_turn("no_tool", evidence), stop="answered")
    return replace(verdict, text=account.of_the_turn("gave_up", evidence), stop="gave_up")


def _fault_in_a_report(text: str, situation: Situation) -> str | None:
    evidence = situation.evidence
    names_a_tool = any(is_named_in(step.name, text) for step in evidence.steps)
    if names_a_tool or any(found[0] not in evidence.request for found in _LIKE_A_LOG.finditer(text)):
        return "It names a tool or a field."
    if any(step.writes and not step.failed for step in evidence.steps) and tone_of(text) & {"cannot", "asks"}:
        return "It does not tell of the action that was done."
    return _made_up_number(text, evidence)


def _made_up_number(text: str, evidence: Evidence) -> str | None:
    """A small model's number must come from the conversation, as it stands, rounded, counted or worked out."""
    sources = [source for source in recent_sources(evidence) if source.kind != "system"]
    given = [number for source in sources for number in source.quantities]
    known = {float(digits) for source in sources for digits in re.findall(r"\d{1,15}", source.raw[:LONGEST_READ])}
    known |= {round(abs(value), places) for number in given for value in number.values for places in (0, 1, 2, 9)}
    most_rows = max(len(records_in(step.result)) + step.result.count("\\n") for step in evidence.steps)
    for number in quantities_in(text, words=False):
        value = number.values[0]
        if (
            known.isdisjoint(map(abs, number.values))
            and value > most_rows
            and not follows(value, given[:_MOST_OPERANDS])
        ):
            return f"The results do not give {text[number.start : number.end]}."
    return None


def _left_out(text: str, situation: Situation) -> list[Step]:
    """The short results of which the answer tells nothing, unless they only led to another call."""
    said, later = fold(text), [fold(str(value)) for step in situation.evidence.steps for value in step.args.values()]
    numbers = {value for number in quantities_in(text) for value in number.values}
    numbers |= {float(digits) for digits in re.findall(r"\d{2,15}", text)}
    left_out = []
    for step in situation.found:
        fields = [value for record in records_in(step.result) for _, value in record.fields] or [step.result]
        values = [
            fold(str(value)) for value in fields if value not in step.args.values() and not isinstance(value, bool)
        ]
        rows = [fold(str(record.fields[0][1])) for record in records_in(step.result) if record.listed]
        if len(rows) / 2 < sum(contains(said, row) for row in rows) < len(rows):  # a list that lacks a few items
            left_out.append(step)
        if not 0 < len(values) <= _SHORT_RESULT or any(len(value) > 40 or value in later for value in values):
            continue
        # A sentence with no figure can be told in other words, and no word of it need recur.
        values = [value for value in values if len(value.split()) <= _SHORT_VALUE or any(map(str.isdigit, value))]
        values = [value for value in values if value != "0"]  # told as "no" or "none"
        if step.writes:  # of a write's result, only a new reference matters
            values = [value for value in values if re.fullmatch(r"\S*\d\S*", value)]
        figures = {value for number in quantities_in(" ; ".join(values)) for value in number.values}
        figures |= {round(figure, places) for figure in figures for places in range(4)}
        figures |= {float(digits) for digits in re.findall(r"\d{2,15}", " ".join(values))}
        if values and not figures & numbers and not any(_is_told(value, said) for value in values):
            left_out.append(step)
    return left_out


def _is_told(value: str, said: str) -> bool:
    """Also with its words in another order, as for a name."""
    return all(word in said for word in words_of(value))
