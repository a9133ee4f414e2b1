"""The guard node: turns the guard's verdict on a draft into messages and the next step."""

from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from surecall import prompts
from surecall.agent import turns
from surecall.agent.migration import upgraded
from surecall.agent.release import Release, show_of
from surecall.agent.runner import current_run
from surecall.agent.setup import Setup
from surecall.agent.state import Doubts, State, Turn, Update
from surecall.agent.typed import ResponseFormat
from surecall.calls import Call
from surecall.checks import account
from surecall.checks.evidence import Evidence
from surecall.checks.outcomes import writes_of
from surecall.masking import mask
from surecall.models.echo import stored_fields
from surecall.recovery.draft import TYPED, Draft, Verdict
from surecall.recovery.verdict import CUT, MOST_STRIKES, judge, read
from surecall.report import GuardEvent, Intervention, Report


def check_draft(setup: Setup, state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Update:
    state = upgraded(state)
    turn = state["turn"]
    assert turn is not None
    draft, evidence = turn["draft"], setup.evidence(state, runtime.context)
    update: Update = {}
    if setup.response_format and draft and draft["ask"]["mode"] == "typed":
        verdict, update["structured_response"] = _judge_typed(draft, setup.response_format, evidence, turn)
    else:
        verdict, turn = _judge(setup, turn, evidence, config)
    if verdict.stop and verdict.text and turn["uncertain"]:
        verdict.text += f"\n\n{account.uncertain(turn['uncertain'], evidence)}"
        verdict.note("outcome", "added", "The user was told of a write whose outcome is unknown.")
    report = reported(turns.latest_report(state) or state["report"], verdict.interventions, runtime)

    verdict.calls = _with_ids(verdict.calls, evidence)
    report["writes"] = writes_of(evidence.with_refused(verdict.refused), verdict.calls)
    if verdict.calls or verdict.text:
        if show := show_of(config):
            release = Release(turn["message_id"], turn["shown"], evidence, setup.checks, show)
            verdict.text = release.finish(verdict.text, verdict.calls)
        update["messages"] = [_message(verdict, turn, _usage(report, evidence), setup.name)]
    if verdict.stop:
        stop = turn["winding_up"] or verdict.stop
        if not setup.response_format or "structured_response" in update:
            return update | {"turn": None, "report": report | {"stop": stop}}
        verdict.ask, verdict.hints, verdict.winding_up = TYPED, [], None if stop == "answered" else stop
    doubts = _doubts(verdict)
    waiting = [call for call in verdict.calls if call["id"] in doubts or setup.needs_approval(call, runtime.context)]
    turn = _after(turn, verdict) | {
        "unapproved": [call["id"] for call in waiting],
        "doubts": doubts,
        "token": current_run(config).token,
    }
    return update | {"turn": turn, "report": report}


def reported(report: Report, interventions: list[Intervention], runtime: Runtime[Any]) -> Report:
    """The report with these interventions, each also sent to the caller's stream."""
    masked = [item | {"reason": mask(item["reason"])} for item in interventions]
    for item in masked:
        runtime.stream_writer(GuardEvent(type="guard", **item))
    return report | {"interventions": report["interventions"] + masked}


def _judge(setup: Setup, turn: Turn, evidence: Evidence, config: RunnableConfig) -> tuple[Verdict, Turn]:
    rules = setup.rules(current_run(config).kept)
    if turn["plan"] is not None:
        from surecall.agent.guided import situation_of
        from surecall.recovery.steering import steer

        verdict, plan = steer(turn["draft"], situation_of(setup, evidence), turn, rules)
        return verdict, turn | {"plan": plan}
    assert turn["draft"] is not None
    required = [] if evidence.steps else turns.first_ask(setup, config)["tools"]
    return judge(turn["draft"], evidence, turn, rules, required), turn


def _doubts(verdict: Verdict) -> dict[str, Doubts]:
    return {
        verdict.calls[at]["id"]: Doubts(
            reasons=[doubt.reason for doubt in doubts], parameters=[name for doubt in doubts for name in doubt.values]
        )
        for at, doubts in verdict.doubts.items()
    }


def _after(turn: Turn, verdict: Verdict) -> Turn:
    after = turn.copy()
    if verdict.calls or verdict.text:  # a message was stored, and the next one starts afresh
        after.update({"message_id": turns.new_id(), "shown": "", "hints": verdict.hints, "strikes": 0})
    else:
        after.update({"hints": turn["hints"] + verdict.hints, "strikes": turn["strikes"] + 1})
    after.update({"draft": None, "ask": verdict.ask, "pending": verdict.calls})
    after["doubted"] = turn["doubted"] + verdict.doubted
    after["refused"] = turn["refused"] + verdict.refused
    after["winding_up"] = turn["winding_up"] or verdict.winding_up
    return after


def _judge_typed(draft: Draft, form: ResponseFormat, evidence: Evidence, turn: Turn) -> tuple[Verdict, Any]:
    verdict, text = Verdict(ask=TYPED), read(draft["text"], evidence).prose
    value, problems = form.read(text) if draft["finish"] not in CUT else (None, [prompts.CUT_OFF])
    if not problems:
        verdict.stop = "answered"
    else:
        verdict.refuse("response_format", prompts.BAD_TYPED.format(reason=" ".join(problems[:5])))
        if turn["requests_left"] <= 0 or turn["strikes"] + 1 >= MOST_STRIKES:
            verdict.stop = "gave_up"
    if verdict.stop and not isinstance(evidence.messages[-1], AIMessage):  # the budget left no room for words
        verdict.text = account.of_the_turn("gave_up", evidence) if problems else text
    return verdict, value


def _with_ids(calls: list[Call], evidence: Evidence) -> list[Call]:
    """Nine letters and digits is the one form that every server takes. A provider's own id is kept if it is unique."""
    kept, used = [], {getattr(message, "tool_call_id", None) for message in evidence.messages[evidence.start :]}
    for call in calls:
        sound = len(call["id"]) >= 9 and call["id"] not in used
        kept.append(call if sound else call | {"id": turns.new_id(9)})
        used.add(call["id"])
    return kept


def _usage(report: Report, evidence: Evidence) -> UsageMetadata:
    """The tokens spent since the last message, refused drafts included."""
    spent, received = report["input_tokens"], report["output_tokens"]
    for message in evidence.messages[evidence.start :]:
        if isinstance(message, AIMessage) and (usage := message.usage_metadata):
            spent, received = max(spent - usage["input_tokens"], 0), max(received - usage["output_tokens"], 0)
    return UsageMetadata(input_tokens=spent, output_tokens=received, total_tokens=spent + received)


def _message(verdict: Verdict, turn: Turn, usage: UsageMetadata, name: str | None) -> AIMessage:
    return AIMessage(
        verdict.text,
        id=turn["message_id"],
        name=name,
        tool_calls=verdict.calls,
        additional_kwargs=stored_fields(turn["draft"]["echo"]) if turn["draft"] else {},
        usage_metadata=usage if usage["total_tokens"] else None,
    )
