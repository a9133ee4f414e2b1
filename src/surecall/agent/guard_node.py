"""The guard node: turns the guard's verdict on a draft into messages and the next step."""

from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from surecall import prompts
from surecall.agent import turns
from surecall.agent.release import Release, is_streamed
from surecall.agent.runner import current_run
from surecall.agent.setup import Setup
from surecall.agent.state import State, Turn, Update
from surecall.agent.typed import ResponseFormat
from surecall.calls import Call
from surecall.guard import replies
from surecall.guard.draft import TYPED, Draft, Verdict
from surecall.guard.evidence import Evidence
from surecall.guard.verdict import CUT, MOST_STRIKES, judge, read
from surecall.masking import mask
from surecall.report import GuardEvent, Intervention


def check_draft(setup: Setup, state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Update:
    turn, report = state["turn"], state["report"]
    assert turn is not None
    draft, evidence = turn["draft"], setup.evidence(state, runtime.context)
    update: Update = {}
    typed = draft is not None and draft["ask"]["mode"] == "typed"
    if draft and typed and setup.response_format:
        verdict, update["structured_response"] = _judge_typed(draft, setup.response_format, evidence, turn)
    elif turn["plan"] is not None:
        from surecall.agent.guided import situation_of
        from surecall.guide.steering import steer

        verdict, plan = steer(draft, situation_of(setup, evidence), turn["plan"], turn, setup.validate)
        turn = turn | {"plan": plan}
    else:
        assert draft is not None
        verdict = judge(draft, evidence, turn, setup.validate)
    if verdict.stop and verdict.text and turn["uncertain"]:
        verdict.text += f"\n\n{replies.uncertain(turn['uncertain'], evidence)}"
        verdict.note("outcome", "added", "The user was told of a write whose outcome is unknown.")
    interventions = [Intervention(**item | {"reason": mask(item["reason"])}) for item in verdict.interventions]
    for item in interventions:
        runtime.stream_writer(GuardEvent(type="guard", **item))
    report = report | {"interventions": report["interventions"] + interventions}

    calls = _with_ids(verdict.calls, evidence)
    if calls or verdict.text:
        update["messages"] = [_message(verdict.text, calls, turn, evidence, config, setup.name)]
        turn = turn | {"message_id": turns.new_id(), "shown": "", "hints": [], "strikes": -1}
    if verdict.stop:
        stop = turn["winding_up"] or verdict.stop
        if not setup.response_format or typed:
            return update | {"turn": None, "report": report | {"stop": stop}}
        verdict.ask, verdict.hints = TYPED, []
    turn = turn | {
        "draft": None,
        "ask": verdict.ask,
        "hints": turn["hints"] + verdict.hints,
        "strikes": turn["strikes"] + 1,
        "doubted": turn["doubted"] + verdict.doubted,
        "winding_up": turn["winding_up"] or verdict.winding_up,
        "pending": calls,
        "unapproved": [call["id"] for call in calls if setup.needs_approval(call, runtime.context)],
        "token": current_run(config).token,
    }
    return update | {"turn": turn, "report": report}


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
        verdict.text = replies.account("gave_up", evidence) if problems else text
    return verdict, value


def _with_ids(calls: list[Call], evidence: Evidence) -> list[Call]:
    """Nine letters and digits is the one form that every server takes. A provider's own id is kept if it is unique."""
    kept, used = [], {getattr(message, "tool_call_id", None) for message in evidence.messages[evidence.start :]}
    for call in calls:
        sound = len(call["id"]) >= 9 and call["id"] not in used
        kept.append(call if sound else call | {"id": turns.new_id(9)})
        used.add(call["id"])
    return kept


def _message(
    text: str, calls: list[Call], turn: Turn, evidence: Evidence, config: RunnableConfig, name: str | None
) -> AIMessage:
    if is_streamed(config):
        text = Release(turn["message_id"], turn["shown"], evidence).finish(text, calls)
    echo = turn["draft"]["echo"] if calls and turn["draft"] else {}  # providers want their reasoning back only beside calls
    blocks = echo.get("blocks")
    content = [*blocks, *([{"type": "text", "text": text}] if text else [])] if blocks else text
    extras = echo.get("additional_kwargs", {})
    return AIMessage(content, id=turn["message_id"], name=name, tool_calls=calls, additional_kwargs=extras)
