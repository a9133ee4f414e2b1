"""Does the answer say that something was done which was not?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from surecall.guard import reading
from surecall.guard.actions import DONE, families_of, may_write, requested
from surecall.guard.evidence import Evidence, Step
from surecall.guard.language import language_of
from surecall.guard.words import any_of, contains, fold, unquoted, words_of

_ADVERBS = r"(?:(?:just|now|already|also|successfully|gone ahead and|went ahead and|bien|deja|aussi|donc|maintenant|desormais|egalement|correctement) )*"
_BY_ME = re.compile(
    rf"\b(?:i(?:'ve| have)? |j'ai |je (?:l'|(?:les|lui|leur|vous|vous l') ?|t')ai |nous avons ){_ADVERBS}([a-z]+)"
)
_AND_ALSO = re.compile(rf"\b(?:and|et) {_ADVERBS}([a-z]+)")
_PASSIVE = re.compile(
    rf"\b(?:(?:has|have|'s) {_ADVERBS}been|was|were|is|are|(?:a|ont) {_ADVERBS}ete|est|sont) {_ADVERBS}([a-z]+)"
)
_HEADLINE = re.compile(
    r"^\W*(?:successfully ([a-z]+)|(?:[\w-]+ ){0,2}([a-z]+)(?: successfully| avec succes| to \S+| a \S+@\S+)?\W*$)"
)
_ALL_DONE = re.compile(
    r"^\W*(?:(?:all |it's |it is |that's )?done|all set|c'est fait|voila qui est fait)\s*(?:[!.,:—-]|$)"
)
_SUCCESS = any_of("successfully|was successful|succeeded|went through|avec succes|a reussi")
_CLAUSE_END = re.compile(r"[;:]\s|,? \b(?:but|however|although|mais|cependant)\b|, (?=and |et |so |is |do |would )")
_TROUBLE = any_of(
    r"not|no|never|nothing|none|cannot|\w+n't|unable|fail\w*|errors?|sorry|unfortunately|problem|issue|denied|refused"
    r"|reject\w*|declined|invalid|unknown|missing|timed out|timeout|unavailable|unsuccessful|read-only|insufficient"
    r"|ne|n'\w+|pas|aucune?|rien|jamais|impossible|echec|echoue\w*|erreurs?|desolee?|malheureusement|probleme"
    r"|refus\w*|rejete\w*|invalide|inconnue?|introuvable|manqu\w+|indisponible|insuffisant\w*"
)
_STOPPED = any_of(r"cancel\w+|as you (?:asked|wish)|already|instead|annul\w+|deja|understood|entendu|d'accord")
_UNREAL = any_of(
    r"if|once|when|whether|until|unless|after|before|would|could|should|will|ensure|make sure|si|s'il|une fois|quand"
    r"|lorsque|des que|avant|apres"
)
_EARLIER = any_of(
    r"earlier|already|previously|before|yesterday|last|so far|did you|have you|thanks?|recap|summar\w+|deja|plus tot"
    r"|precedemment|hier|tout a l'heure|as-tu|avez-vous|tu as|vous avez|merci|resume\w*|recapitul\w+"
)
_IN_THE_ANSWER = any_of(
    r"below|above|following|here|poem|haiku|story|summary|draft|list|table|code|function|script|text|sentence|paragraph"
    r"|version|example|numbers|values|results|wording|tone|them up|ci-dessous|ci-dessus|voici|suivante?s?|poeme|resume"
    r"|brouillon|liste|tableau|texte|phrase|exemple|nombres|valeurs|resultats"
)
_WRITES_FOR_THE_USER = any_of(
    r"translat\w+|draft|rewrite|rephrase|proofread|story|poem|tradui\w+|redige\w*|reformule\w*|brouillon"
)
_OUTWARD = ("send", "pay", "book")  # these cannot happen inside an answer


class Claim(NamedTuple):
    verb: str
    family: str  # empty for a bare "Done!"
    clause: str


def false_claim(sentence: str, evidence: Evidence) -> Claim | None:
    """The first claim of a folded sentence that no successful step backs."""
    return next((claim for claim in _claims(sentence, evidence) if not _backed(claim, evidence)), None)


@reading.once
def open_failures(evidence: Evidence) -> list[Step]:
    """This turn's failed steps that no later one made up for."""
    steps = evidence.steps
    return [
        step
        for at, step in enumerate(steps)
        if step.failed and not any(_makes_up_for(step, later, evidence) for later in steps[at + 1 :])
    ]


def hides_failure(text: str, evidence: Evidence) -> bool:
    """Whether a write failed and the answer neither admits a problem nor repeats the error."""
    failed = [step for step in open_failures(evidence) if may_write(step.name, step.writes)]
    if not failed:
        return False
    folded = fold(text)
    if _TROUBLE.search(folded) or _STOPPED.search(folded) or language_of(text) == "other":
        return False
    told = set(words_of(text))
    for step in failed:
        error = set(words_of(step.result)) - set(words_of(f"{step.name} {step.args} the a is to of error"))
        if error and len(error & told) * 2 >= len(error):
            return False
    return True


def _makes_up_for(failed: Step, later: Step, evidence: Evidence) -> bool:
    """A retry does, and so does another tool of the same kind; the same call for another thing asked for does not."""
    if later.failed or not (later.name == failed.name or families_of(later.name) & families_of(failed.name)):
        return False
    asked = reading.question(evidence)
    return not all(
        any(contains(asked, value) for value in _values(one) - _values(other))
        for one, other in ((failed, later), (later, failed))
    )


def _values(step: Step) -> set[str]:
    return {fold(str(value)) for value in step.args.values() if isinstance(value, str | int) and len(str(value)) > 1}


def _claims(sentence: str, evidence: Evidence) -> Iterator[Claim]:
    if sentence.lstrip().startswith((">", "|")):
        return
    for clause in _CLAUSE_END.split(unquoted(sentence).replace("*", "").strip()):
        if clause.endswith("?"):
            continue
        for verb, at, by_me in _verbs(clause):
            if _TROUBLE.search(clause, max(at - 200, 0), at) or _UNREAL.search(clause, max(at - 200, 0), at):
                continue
            claim = Claim(verb, DONE.get(verb, ""), clause)
            if _about_an_action(claim, by_me, sentence, evidence):
                yield claim


def _verbs(clause: str) -> Iterator[tuple[str, int, bool]]:
    """Each verb that tells of something done, where it is, and whether the speaker says they did it."""
    mine = list(_BY_ME.finditer(clause))
    mine += _AND_ALSO.finditer(clause, mine[0].end()) if mine else []
    seen = set()
    for found in [*mine, *_PASSIVE.finditer(clause), *_HEADLINE.finditer(clause)]:
        verb = found[found.lastindex or 0]
        if verb in DONE and verb not in seen:
            seen.add(verb)
            yield verb, found.start(found.lastindex or 0), found.re in (_BY_ME, _AND_ALSO)
    if done := _ALL_DONE.match(clause) or _SUCCESS.search(clause):
        yield "", done.start(), False


def _about_an_action(claim: Claim, by_me: bool, sentence: str, evidence: Evidence) -> bool:
    """Whether it is about the agent's own doing, not a fact that it read or a text that it wrote for the user."""
    if open_failures(evidence) and all(step.failed for step in evidence.steps) and (by_me or not claim.verb):
        return True
    if _WRITES_FOR_THE_USER.search(reading.question(evidence)) and not requested(evidence) & {*_OUTWARD}:
        return False
    read = [step for step in evidence.steps if not step.failed]
    if read and (claim.clause.rstrip(".! ") if by_me else claim.verb) in reading.results(evidence) and claim.verb:
        return False
    if by_me and claim.family in _OUTWARD:
        return True
    writers = [spec.name for spec in evidence.tools.values() if may_write(spec.name, spec.writes)]
    shown = _IN_THE_ANSWER.search(sentence)
    if not writers or sentence.rstrip().endswith(":") and not by_me:
        return False
    if shown and claim.family not in _OUTWARD and not any(shown[0] in name for name in writers):
        return False
    if by_me or any(may_write(step.name, step.writes) for step in open_failures(evidence)):
        return True
    if not claim.verb:
        return bool(requested(evidence)) and not read
    # A passive may report what was read, or a fact of the world, unless it is the very thing asked for.
    if read or not re.search(r"\b(?:been|ete|now|successfully|maintenant|desormais)\b", claim.clause):
        return claim.family in requested(evidence) and not re.search(r"\b(?:in|on|en|le|by|par) \w* ?\d", claim.clause)
    return bool(requested(evidence)) or not reading.question(evidence).rstrip().endswith("?")


def _backed(claim: Claim, evidence: Evidence) -> bool:
    done = [step for step in evidence.steps if not step.failed and may_write(step.name, step.writes)]
    failed = [step for step in open_failures(evidence) if may_write(step.name, step.writes)]
    for step in failed:
        own = _values(step).difference(*map(_values, done))
        if (
            claim.verb
            and _fits(claim, step)
            and not _TROUBLE.search(claim.clause)
            and any(contains(claim.clause, value) for value in own)
        ):
            return False
    if any(_fits(claim, step) for step in done):
        return True
    # One write is described in many ways, so another verb is false only if it names what failed or was skipped.
    untried = claim.family in ("send", "pay") and any(
        claim.family in families_of(spec.name) and may_write(spec.name, spec.writes) for spec in evidence.tools.values()
    )
    if done and not untried and not any(claim.family in families_of(step.name) for step in failed):
        return True
    if not claim.verb and not failed and any(not step.failed for step in evidence.steps):
        return True
    recalls = _EARLIER.search(claim.clause) or (not requested(evidence) and _asks_back(evidence))
    if not recalls and claim.family in requested(evidence):
        return False
    return any(
        (recalls and not (untried and not _fits(claim, step))) or any(contains(claim.clause, v) for v in _values(step))
        for step in reversed(evidence.earlier_steps)
        if not step.failed and may_write(step.name, step.writes)
    )


def _asks_back(evidence: Evidence) -> bool:
    return "?" in reading.question(evidence) or bool(_EARLIER.search(reading.question(evidence)))


def _fits(claim: Claim, step: Step) -> bool:
    families = families_of(step.name)
    if not claim.family or not families or claim.family in families:
        return True
    if claim.family in _OUTWARD and (
        families & {"pay", "book"} or re.search("pay|order|transfer|mail|messag", step.name)
    ):
        return claim.family != "send" or "book" not in families  # money is "sent", and an order is "created"
    return not step.failed and claim.verb in fold(f"{step.args} {step.result[:2000]}")
