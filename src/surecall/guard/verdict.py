"""The guard itself: a pure function from a draft and the conversation to a verdict."""

import json

from surecall import prompts
from surecall.calls import RawCall
from surecall.guard import answers, replies, text_calls, vetting, words
from surecall.guard.draft import ACT, ANSWER, Draft, Progress, Verdict
from surecall.guard.evidence import Evidence

MOST_STRIKES = 4  # refused drafts in a row, before only an answer is asked for
MOST_REPEATS = 2
CUT = ("length", None)  # how a reply ends that did not finish


def judge(draft: Draft, evidence: Evidence, progress: Progress, validate: vetting.Validate) -> Verdict:
    reading = read(draft["text"], evidence)
    native: list[RawCall] = json.loads(draft["calls"])
    sent = native or reading.calls
    # The last call of a reply that was cut may look whole, as when the server has closed it.
    calls = sent[:-1] if draft["finish"] in CUT and (native or not reading.broken) else sent
    if calls and draft["ask"]["mode"] != "answer":
        verdict = vetting.vet(calls, evidence, progress, validate)
        if not native and draft["ask"]["mode"] == "act":
            verdict.note("text_call", "repaired", "A call written as text was read as a call.")
        if len(calls) < len(sent) or (reading.broken and not native):
            verdict.refuse("cut", prompts.LAST_CALL_CUT)
        verdict.text = _true_start(reading.prose, evidence) if verdict.calls else ""
    else:
        verdict = _judge_answer(draft, reading, bool(sent), evidence)
    if verdict.calls:
        verdict.ask = ACT
    elif not verdict.stop:
        _plan_retry(verdict, draft, evidence, progress)
    return verdict


def read(text: str, evidence: Evidence) -> text_calls.Reading:
    reading = text_calls.read_text(text, evidence.tools)
    if not (reading.calls or reading.broken):
        return reading  # the usual case, which need not look at the history
    results = [step.result for step in (*evidence.steps, *evidence.earlier_steps)]
    return text_calls.read_text(text, evidence.tools, results)


def _judge_answer(draft: Draft, reading: text_calls.Reading, has_calls: bool, evidence: Evidence) -> Verdict:
    verdict, text = Verdict(), reading.prose
    if draft["ask"]["mode"] == "call":
        verdict.refuse("no_call", prompts.CALL_NOW.format(tools=" or ".join(draft["ask"]["tools"])))
    elif draft["finish"] in CUT:
        verdict.refuse("cut", prompts.CUT_OFF)
    elif has_calls:
        verdict.refuse("no_answer", prompts.ANSWER_NOW)
    elif reading.broken or not text.strip() or draft["finish"] == "garbled":
        verdict.refuse("empty", prompts.EMPTY)
    elif fault := answers.check_answer(text, evidence):
        verdict.refuse(fault.check, prompts.BAD_ANSWER.format(answer=text[:200], reason=fault.reason))
    elif answers.hides_failure(text, evidence):
        verdict.refuse("failure", prompts.BAD_ANSWER.format(answer=text[:200], reason=prompts.HIDES_FAILURE))
    else:
        verdict.text, verdict.stop = text, "asked" if text.rstrip().endswith("?") else "answered"
    return verdict


def _plan_retry(verdict: Verdict, draft: Draft, evidence: Evidence, progress: Progress) -> None:
    strikes = progress["strikes"] + 1
    if progress["requests_left"] <= 0 or (draft["ask"]["mode"] == "answer" and strikes > MOST_REPEATS):
        verdict.stop = progress["winding_up"] or "gave_up"
        verdict.text = replies.account(verdict.stop, evidence)
        verdict.note("template", "added", "No answer passed the checks, so the reply lists what happened.")
    elif draft["ask"]["mode"] == "answer":
        verdict.ask = ANSWER
    elif verdict.refused("repeat") and strikes >= MOST_REPEATS:
        verdict.ask, verdict.winding_up = ANSWER, "loop"
    elif strikes >= MOST_STRIKES:
        verdict.ask, verdict.winding_up = ANSWER, "gave_up"
    elif strikes == 1:
        verdict.ask = ACT  # decoding is constrained only once a plain second try has failed too


def _true_start(prose: str, evidence: Evidence) -> str:
    """What a model says beside its calls, up to the first sentence that is not true yet."""
    kept = ""
    for sentence in words.sentences(prose) if prose.strip() else ():
        if answers.check_sentence(sentence, evidence, kept):
            break
        kept += sentence
    return kept.strip()
