"""A sentence that tells of an action which did not happen."""

from surecall.checks import fit
from surecall.checks.evidence import Evidence, Step
from surecall.checks.outcomes import unmade
from surecall.checks.record import tone_of
from surecall.checks.sources import LONGEST_READ
from surecall.text import acts
from surecall.text.clauses import clauses_of
from surecall.text.common import common_stems
from surecall.text.records import records_in
from surecall.text.words import is_a_question, sentences, stems

OPENING = 2  # sentences, in which a reply says how an action went; a later claim is corrected, not refused
_LONGEST_OPENING = 1000  # characters


def false_claim(sentence: str, before: str, evidence: Evidence) -> str | None:
    if len(before) > _LONGEST_OPENING or len(sentences(before.strip())) >= OPENING:
        return None
    if _is_a_label(sentence) or acts.reply_act(sentence) != "done":
        return None
    return _why_untrue(sentence, evidence)


def likely_claim(answer: str, evidence: Evidence) -> str | None:
    """Where an order is undone, and the reply neither asks nor admits anything, a likely reading is enough."""
    if not is_left_undone(evidence) or tone_of(answer) & {"asks", "cannot"}:
        return None
    for sentence in sentences(answer.strip())[:OPENING]:
        odds = acts.reply_odds(sentence)
        is_likeliest = max(odds, key=odds.__getitem__) == "done" and not _is_a_label(sentence)
        if is_likeliest and (reason := _why_untrue(sentence, evidence)):
            return reason
    return None


def is_left_undone(evidence: Evidence) -> bool:
    return all(step.failed for step in evidence.steps) and (evidence.act == "order" or bool(unmade(evidence)))


def _is_a_label(sentence: str) -> bool:
    """An item of a list that has no word in lower case."""
    return sentence.lstrip().startswith(("- ", "* ")) and not any(word.islower() for word in sentence.split())


def _why_untrue(sentence: str, evidence: Evidence) -> str | None:
    if evidence.act == "compose":
        return None
    said = set(stems(sentence))
    if done := [step for step in evidence.steps if step.may_write and not step.failed]:
        return _beyond(done, said, evidence)
    if open_writes := unmade(evidence):
        return f"The call to {open_writes[-1]['name']} did not go through. Say so, and do not tell it as a success."
    if _was_read(said, evidence) or not _needs_a_write(said, evidence):
        return None
    return "It tells of an action, but no tool call did that."


def _needs_a_write(said: set[str], evidence: Evidence) -> bool:
    """Whether the sentence can only be about an action for this message."""
    earlier = [step for step in evidence.earlier_steps if step.may_write and not step.failed]
    writers = [spec for spec in evidence.tools.values() if spec.writes is not False]
    if earlier and writers and not evidence.steps and _is_about(_new_action(evidence), said):
        return True
    if any(not step.failed for step in evidence.steps):
        if not (evidence.is_surely_an_order and writers) or is_a_question(evidence.question):
            return False  # it may be telling of the reads
    elif evidence.act != "order":
        # After a question or a remark it may be general knowledge, unless it is in the words of a tool.
        was_tried = evidence.act == "assent" or any(step.may_write for step in evidence.earlier_steps)
        return not earlier and (was_tried or any(_is_about(fit.name_stems(spec), said) for spec in writers))
    return not any(_retells(step, said, evidence) for step in earlier)


def _new_action(evidence: Evidence) -> set[str]:
    """The first word of the order that is open, unless an earlier write's tool has it."""
    order = evidence.previous if evidence.act == "assent" else evidence
    if order is None or order.act != "order" or any(step.may_write for step in order.steps):
        return set()
    ran = {step.name for step in evidence.earlier_steps if step.may_write} & evidence.tools.keys()
    explained = {stem for name in ran for stem in fit.own_stems(evidence.tools[name])}
    return set(stems(order.request[:LONGEST_READ])[:1]) - explained - common_stems()


def _retells(step: Step, said: set[str], evidence: Evidence) -> bool:
    """Whether the sentence names a value of an earlier write that the request does not name."""
    values = set(stems(str(list(step.args.values()))[:LONGEST_READ]))
    return _is_about(values - fit.asked_stems(evidence), said)


def _was_read(said: set[str], evidence: Evidence) -> bool:
    """Whether a result itself has the action as a state: an order that is already `cancelled`."""
    actions = {stem for spec in evidence.tools.values() if spec.writes is not False for stem in fit.name_stems(spec)}
    for step in evidence.steps:
        values = [str(value) for record in records_in(step.result) for _, value in record.fields] or [step.result]
        states = {stem for value in values if len(value) < 30 for stem in stems(value)}
        if not step.failed and _is_about((states & actions) - set(stems(str(step.args))), said):
            return True
    return False


def _beyond(done: list[Step], said: set[str], evidence: Evidence) -> str | None:
    """One write ran, and the sentence tells of another that a second part of the request asked for."""
    clauses = [set(stems(clause)) for clause in clauses_of(evidence.request, evidence.wording.conjunctions)]
    ran = {step.name for step in [*done, *evidence.earlier_steps] if not step.failed} & evidence.tools.keys()
    explained = {stem for name in ran for stem in fit.own_stems(evidence.tools[name])}
    explained.update(stem for step in done for stem in stems(f"{list(step.args.values())} {step.result:.2000}"))
    if len(clauses) <= len(done):
        return None
    for spec in fit.named_tools(evidence, writing=True):
        action = (fit.name_stems(spec) & fit.asked_stems(evidence)) - explained
        if spec.writes and spec.name not in ran and _is_about(action, said):
            return f"It tells of an action that needs {spec.name}, which did not run."
    return None


def _is_about(words: set[str] | frozenset[str], said: set[str]) -> bool:
    return any(len(stem) >= fit.SHORTEST_WORD for stem in words & said)
