"""The guard's verdict for a weak model: on its proposals, on its answers, and after each round of tools."""

import copy

from surecall.calls import Call, RawCall, show_call
from surecall.guard import answers, arguments, names, replies, vetting, words
from surecall.guard.draft import ANSWER, Ask, Draft, Plan, Progress, Verdict
from surecall.guard.verdict import read
from surecall.guide import coverage, intent, wording
from surecall.guide.grounding import Grounds
from surecall.guide.planner import Planner
from surecall.guide.situation import Situation


def first_ask(situation: Situation, wanted: Ask) -> Ask:
    if wanted["mode"] == "call":
        return Ask(mode="propose", tools=wanted["tools"])
    tools = [] if wanted["mode"] == "answer" or intent.needs_no_tool(situation) else intent.offered(situation)
    return Ask(mode="propose", tools=[spec.name for spec in tools]) if tools else ANSWER


def steer(
    draft: Draft | None, situation: Situation, plan: Plan, progress: Progress, validate: vetting.Validate
) -> tuple[Verdict, Plan]:
    planner = Planner(situation, copy.deepcopy(plan), progress, validate, Verdict())
    if draft and draft["ask"]["mode"] != "propose":
        _judge_answer(draft, situation, planner.verdict, progress)
    elif not (draft and planner.run(_grounded_calls(draft, planner))):
        planner.decide()
    return planner.verdict, planner.plan


def _grounded_calls(draft: Draft, planner: Planner) -> list[RawCall]:
    """The proposed calls that can run as they are. One that lacks a value waits for it."""
    situation, verdict, ready = planner.situation, planner.verdict, []
    tools, grounds = {name: situation.evidence.tools[name] for name in draft["ask"]["tools"]}, Grounds(situation)
    for raw in read(draft["text"], situation.evidence).calls:
        if (name := names.resolve_name(raw["name"], tools)) is None:
            continue
        proposed = arguments.read_arguments(raw["arguments"], tools[name])
        grounded = grounds.ground(tools[name], proposed.values)
        for change in grounded.changes:
            verdict.note("provenance", "refused" if grounded.missing else "repaired", f"{name}: {change}")
        if not grounded.missing:
            ready.append(RawCall(name=name, arguments=grounded.args))
        elif not planner.plan["tried"] and (grounded.args or all(call["name"] != name for call in ready)):
            planner.plan["waiting"].append(Call(name=name, args=grounded.args, id=""))
    return ready


def _judge_answer(draft: Draft, situation: Situation, verdict: Verdict, progress: Progress) -> None:
    evidence, steps = situation.evidence, situation.found or situation.remembered
    reading = read(draft["text"], evidence)
    text = reading.prose.strip()
    if draft["finish"] == "length":
        text = "".join(words.sentences(text)[:-1]).strip()
    fault = answers.check_answer(text, evidence)
    unusable = "The reply held no answer." if reading.calls or text[:1] in ("", "[", "{") else fault and fault.reason
    verdict.stop = "answered"
    if draft["ask"]["mode"] != "report":
        verdict.text = text
        if unusable:
            verdict.note(fault.check if fault else "empty", "refused", unusable)
            verdict.text, verdict.stop = replies.account("gave_up", evidence), "gave_up"
        return
    if not unusable and (invented := coverage.invents(text, steps, situation)):
        unusable = f'"{invented}" is in no result.'
    untold = coverage.left_out(text, steps, situation)
    if unusable or len(untold) == len(steps):
        verdict.note("answer", "refused", f"{unusable or 'It left out the results.'} The results are given as they are.")
        text, untold = "", list(steps)
    elif untold:
        verdict.note("answer", "added", f"The answer left out {show_call(untold[0].name, untold[0].args)}.")
    failures = [wording.failed(step, situation) for step in wording.open_failures(situation)]
    verdict.text = "\n".join(filter(None, [text, *map(wording.fact, untold), *failures]))
