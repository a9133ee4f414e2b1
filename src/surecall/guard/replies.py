"""What the user reads when no model's words can be trusted: plain facts, in French or English."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from surecall.calls import Call, show_call
from surecall.guard.evidence import Evidence, Step
from surecall.guard.language import language_of

LONGEST_RESULT, MOST_STEPS = 300, 12
PLEASE_GIVE = ("Could you give me that?", "Pouvez-vous me l'indiquer ?")
_PHRASES = {
    "missing": (f"I still need: {{values}}. {PLEASE_GIVE[0]}", f"Il me manque : {{values}}. {PLEASE_GIVE[1]}"),
    "found": ("Here is what I found:", "Voici ce que j'ai trouvé :"),
    "done": ("Done: {call}. Result: {result}.", "C'est fait : {call}. Résultat : {result}."),
    "could_not": ("Sorry, {call} did not work: {result}.", "Désolé, {call} n'a pas abouti : {result}."),
    "budget": ("I reached my limit of steps before finishing.", "J'ai atteint ma limite d'étapes avant de finir."),
    "loop": ("I stopped because I was repeating myself.", "Je me suis arrêté, car je me répétais."),
    "gave_up": ("I could not give a reliable answer.", "Je n'ai pas pu donner de réponse fiable."),
    "nothing": ("No action was taken.", "Aucune action n'a été faite."),
    "results": ("Here is what happened:", "Voici ce qui s'est passé :"),
    "more": ("… and {count} earlier calls.", "… et {count} appels précédents."),
    "step": ("{call}: {result}", "{call} : {result}"),
    "failed": ("{call} did not succeed: {result}", "{call} n'a pas abouti : {result}"),
    "uncertain": (
        "The outcome of {call} is unknown: it was interrupted, and may or may not have happened. "
        "I did not run it again. Please check before you ask for it again.",
        "Le résultat de {call} est inconnu : l'action a été interrompue, et a pu avoir lieu ou non. "
        "Je ne l'ai pas relancée. Vérifiez avant de la redemander.",
    ),
}


def phrase(key: str, evidence: Evidence, **values: object) -> str:
    return _PHRASES[key][writes_french(evidence)].format(**values)


def writes_french(evidence: Evidence) -> bool:
    return language_of(evidence.question, *reversed(evidence.earlier_questions[-5:])) == "fr"


def account(stop: str, evidence: Evidence) -> str:
    """Why the run stopped, and each call with its result."""
    return f"{phrase(stop, evidence)} {_listing(evidence.steps, evidence) or phrase('nothing', evidence)}"


def uncertain(calls: Sequence[Call], evidence: Evidence) -> str:
    return "\n".join(phrase("uncertain", evidence, call=show_call(c["name"], c["args"])) for c in calls)


def done_before_failure(evidence: Evidence) -> str:
    """The writes of this turn, for an error's message: the caller must not take it that nothing happened."""
    listing = _listing([step for step in evidence.steps if step.writes is not False], evidence)
    return listing and f"\n{listing}"


def interrupted(calls: Sequence[Call], evidence: Evidence) -> str:
    """A write's outcome is unknown; what came before it is known."""
    return f"{uncertain(calls, evidence)} {_listing(evidence.steps, evidence)}".strip()


def _listing(steps: Sequence[Step], evidence: Evidence) -> str:
    # Every write is listed, however many there are.
    shown = [step for at, step in enumerate(steps) if step.writes is not False or at >= len(steps) - MOST_STEPS]
    lines = [f"- {_line(step, evidence)}" for step in shown]
    if len(shown) < len(steps):
        lines.append(phrase("more", evidence, count=len(steps) - len(shown)))
    return "\n".join([phrase("results", evidence), *lines]) if lines else ""


def _line(step: Step, evidence: Evidence) -> str:
    call = show_call(step.name, step.args, longest=80)
    return phrase("failed" if step.failed else "step", evidence, call=call, result=plainly(step.result))


def plainly(result: str, longest: int = LONGEST_RESULT) -> str:
    """A result on one line, without JSON's punctuation."""
    with suppress(ValueError, RecursionError):
        result = _spell(json.loads(result)) if len(result) < 20 * longest and result[:1] in "[{" else result
    text = " ".join(result[: longest * 2].replace("<", "‹").split())
    return text if len(text) <= longest else f"{text[:longest]}…"


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')}: {_spell(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return "; ".join(map(_spell, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value)
