"""Does the answer say that something was done which was not?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from surecall.guard import reading
from surecall.guard.actions import ASKED, DONE, families_of, may_write, requested
from surecall.guard.evidence import Evidence, Step
from surecall.guard.language import language_of
from surecall.guard.words import any_of, contains, fold, unquoted, words_of

_ADVERBS = (
    r"(?:(?:just|now|already|also|successfully|gone ahead and|went ahead and|bien|deja|aussi|donc|maintenant"
    r"|desormais|egalement|correctement) )*"
)
_BY_ME = re.compile(
    rf"\b(?:i(?:'ve| have)? |j'ai |je (?:l'|(?:les|lui|leur|vous|vous l') ?|t')ai |nous avons ){_ADVERBS}([a-z]+)"
)
_AND_ALSO = re.compile(rf"\b(?:and|et) {_ADVERBS}([a-z]+)")
_PASSIVE = re.compile(
    rf"\b(?:(?:has|have|'s) {_ADVERBS}been|was|were|is|are(?= now| all)|(?:a|ont) {_ADVERBS}ete|est"
    rf"|sont) {_ADVERBS}([a-z]+)"
)
_JUST_DID = re.compile(r"\bje viens d(?:e |')(?:l'|le |la |les |lui )?([a-z]+)")
_HEADLINE = re.compile(
    r"^\W*(?:successfully ([a-z]+)|(?:[\w-]+,? ){0,2}([a-z]+)(?: successfully| avec succes| (?:to|for|pour) \S+"
    r"| a \S+@\S+)?\W*$)"
)
_MANNER_OF_SPEAKING = re.compile(r"(?:started|turned|moved on|stopped) (?:by|with|to|at)\b|ordered .{0,40}\bby\b")
_WANTS_TO_KNOW = re.compile(
    r"\?\s*$|^(?:explain|describe|tell me|how|why|what|who|expli\w+|decri\w+|comment|pourquoi)\b"
)
_ALL_DONE = re.compile(
    r"^\W*(?:(?:all |it's |it is |that's )?done|all set|c'est fait|voila qui est fait)\s*(?:[!.,:—-]|$)"
)
_SUCCESS = any_of(
    "successfully|was successful|succeeded|went through|been (?:made|processed|completed)|avec succes|a reussi"
    "|ete (?:effectue|traite)e?s?"
)
_CLAUSE_END = re.compile(r"[;:]\s|,? \b(?:but|however|although|mais|cependant)\b|, (?=and |et |so |is |do |would )")
_TROUBLE = any_of(
    r"not|no|never|nothing|none|cannot|\w+n't|unable|fail\w*|errors?|sorry|unfortunately|problem|issue|denied|refused"
    r"|reject\w*|declined|invalid|unknown|missing|timed out|timeout|unavailable|unsuccessful|read-only|insufficient"
    r"|ne|n'\w+|pas|aucune?|rien|jamais|impossible|echec|echoue\w*|erreurs?|desolee?|malheureusement|probleme"
    r"|refus\w*|rejete\w*|invalide|inconnue?|introuvable|manqu\w+|indisponible|insuffisant\w*"
)
_COURTESY = any_of("no problem|no worries|pas de (?:probleme|souci)|(?:don't|do not) hesitate|n'hesitez? pas")
_ALL_OF_THEM = any_of("both|all|every\\w*|each|les deux|tous|toutes")
_STOPPED = any_of(
    r"tried|attempted|essaye|tente|cancel\w+|as you (?:asked|wish)|already|instead|annul\w+|deja|understood"
    r"|entendu|d'accord"
)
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
    r"translat\w+|draft|rewrite|rephrase|proofread|tradui\w+|redige\w*|reformule\w*|brouillon"
)
_JUST_NOW = any_of("been|ete|now|successfully|maintenant|desormais")
_DATED = re.compile(r"\b(?:in|on|en|le) (?:[a-z]+ )?\d")
_SAID_OF = {"send": re.compile("pay|transf|money|mail|messag|sms"), "pay": re.compile("pay|order|transf|book|checkout")}
_KEPT = re.compile("sav|stor|upload|enregistr|sauvegard")
_THE_USERS = re.compile(r"\b(?:to|from|in|on|a|de|dans) (?:your|the|votre|vos|ta|ton|la) (?:\w+ )?(?:liste?|table)\b")
_QUESTION_OR_FIGURE = re.compile(r"[?\d]")
_NEW_STATE = re.compile(
    r"\b(?:(?:is|are|'s) now|now (?:is|are)|(?:est|sont) (?:maintenant|desormais|a present))"
    r"(?: as| en| comme)? ([a-z]+)"
)
_CHOICES = re.compile(r"'enum': \[([^\]]*)")
_PARTICIPLE = re.compile(r"\w{2,}(?:ed|en|ee?s?|is|ises?|ue?s?)|won|lost|done|on|off|shut")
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


@reading.once
def must_admit_failure(evidence: Evidence) -> list[Step]:
    """The writes that failed; or every call, when none worked."""
    return _failed_writes(evidence) or (evidence.steps if all(step.failed for step in evidence.steps) else [])


def admits_trouble(folded: str) -> bool:
    text = _COURTESY.sub("", folded)
    return bool(_TROUBLE.search(text) or _STOPPED.search(text))


def hides_failure(text: str, evidence: Evidence) -> bool:
    """Whether the answer neither admits a failure that it must, nor repeats the error."""
    failed = must_admit_failure(evidence)
    if not failed or admits_trouble(fold(text)) or language_of(text) == "other":
        return False
    if not _failed_writes(evidence):
        # Reads matter only if the answer tells of their subject. Figures have their own check; a question is honest.
        subjects = (value for step in failed for value in _values(step))
        if _QUESTION_OR_FIGURE.search(text) or not any(contains(fold(text), subject) for subject in subjects):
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
    for clause in _CLAUSE_END.split(_COURTESY.sub("", unquoted(sentence)).replace("*", "").strip()):
        if clause.endswith("?"):
            continue
        for verb, at, by_me in _verbs(clause):
            if _TROUBLE.search(clause, max(at - 200, 0), at) or _UNREAL.search(clause, max(at - 200, 0), at):
                continue
            claim = Claim(verb, DONE.get(verb) or ASKED.get(verb, ""), clause)
            if _about_an_action(claim, by_me, sentence, evidence):
                yield claim
        if (found := _NEW_STATE.search(clause)) and _is_wishful(found, sentence, evidence):
            yield Claim(found[1], "change", clause)


def _is_wishful(found: re.Match[str], sentence: str, evidence: Evidence) -> bool:
    """As in "it is now won", with whatever word: a state that the user wanted, and that no result shows."""
    state, clause, question = found[1], found.string, reading.question(evidence)
    if state in DONE or not _writers(evidence) or _done_writes(evidence.steps):
        return False
    opening = clause[: found.start(1)][-200:]
    if _TROUBLE.search(opening) or _UNREAL.search(opening):
        return False
    if any(contains(reading.result_text(step), state) for step in evidence.steps if not step.failed):
        return False
    if _only_wrote_text(Claim(state, "change", clause), sentence, evidence) or _WRITES_FOR_THE_USER.search(question):
        return False
    if not requested(evidence) and _WANTS_TO_KNOW.search(question):
        return False
    choices = _CHOICES.findall(fold(str([evidence.tools[name].schema for name in _writers(evidence)])))
    is_wanted = bool(requested(evidence)) or contains(question, state)
    return contains(" ".join(choices), state) or (is_wanted and bool(_PARTICIPLE.fullmatch(state)))


def _verbs(clause: str) -> Iterator[tuple[str, int, bool]]:
    """Each verb that tells of something done, where it is, and whether the speaker says they did it."""
    mine = list(_BY_ME.finditer(clause))
    mine += _AND_ALSO.finditer(clause, mine[0].end()) if mine else []
    seen = set()
    for found in [*mine, *_PASSIVE.finditer(clause), *_HEADLINE.finditer(clause)]:
        verb, at = found[found.lastindex or 0], found.start(found.lastindex or 0)
        if verb in DONE and verb not in seen and not _MANNER_OF_SPEAKING.match(clause, at):
            seen.add(verb)
            yield verb, at, found.re in (_BY_ME, _AND_ALSO)
    if (found_now := _JUST_DID.search(clause)) and found_now[1] in ASKED:
        yield found_now[1], found_now.start(), True
    if done := _ALL_DONE.match(clause) or _SUCCESS.search(clause):
        yield "", done.start(), False


def _about_an_action(claim: Claim, by_me: bool, sentence: str, evidence: Evidence) -> bool:
    """Whether it is about the agent's own doing, not a fact that it read or a text that it wrote for the user."""
    asked, succeeded = requested(evidence), any(not step.failed for step in evidence.steps)
    if evidence.steps and not succeeded and not claim.verb:
        return True
    copied = claim.clause.rstrip(".! ") if by_me else claim.verb
    if succeeded and copied and copied in reading.results(evidence) and not _failed_writes(evidence):
        return False
    if asked <= {"create", "change"} and _WRITES_FOR_THE_USER.search(reading.question(evidence)):
        return bool(_KEPT.match(claim.verb))
    if by_me and claim.family in _OUTWARD:
        return True
    if not _writers(evidence) or _only_wrote_text(claim, sentence, evidence):
        return False
    if by_me or _failed_writes(evidence):
        return True
    if not claim.verb:
        return bool(asked) and not succeeded
    # A passive may report what was read, or a fact of the world, unless it is the very thing asked for.
    if succeeded or not _JUST_NOW.search(claim.clause):
        return claim.family in asked and not _DATED.search(claim.clause)
    return bool(asked) or not _WANTS_TO_KNOW.search(reading.question(evidence))


def _only_wrote_text(claim: Claim, sentence: str, evidence: Evidence) -> bool:
    """Whether what was "added" or "changed" is the answer's own text: a poem, a table, some code."""
    if claim.family in _OUTWARD or _KEPT.match(claim.verb) or _THE_USERS.search(sentence) or _failed_writes(evidence):
        return False
    if not claim.verb and requested(evidence) <= {"create", "change"}:
        sentence = reading.question(evidence)
    shown = _IN_THE_ANSWER.search(sentence)
    return bool(shown and not any(shown[0] in name for name in _writers(evidence)))


def _backed(claim: Claim, evidence: Evidence) -> bool:
    done, failed = _done_writes(evidence.steps), _failed_writes(evidence)
    if any(_names_a_failure(claim, step, done) for step in failed):
        return False
    if any(_fits(claim, step) for step in done):
        return True
    # One write is described in many ways, so another verb is false only if it names what failed or was skipped.
    has_own_tool = claim.family in ("send", "pay") and any(claim.family in families_of(n) for n in _writers(evidence))
    if done and not has_own_tool and not any(claim.family in families_of(step.name) for step in failed):
        return True
    if not claim.verb and not failed and any(not step.failed for step in evidence.steps):
        return True
    recalls = _EARLIER.search(claim.clause) or (not requested(evidence) and not failed and _asks_back(evidence))
    if not recalls and claim.family in requested(evidence):
        return False
    return any(
        (_fits(claim, step) or not has_own_tool) and (recalls or any(contains(claim.clause, v) for v in _values(step)))
        for step in reversed(_done_writes(evidence.earlier_steps))
    )


def _names_a_failure(claim: Claim, failed: Step, done: list[Step]) -> bool:
    if not _fits(claim, failed) or _TROUBLE.search(claim.clause):
        return False
    own = _values(failed).difference(*map(_values, done))
    return bool(_ALL_OF_THEM.search(claim.clause)) or any(contains(claim.clause, value) for value in own)


def _writers(evidence: Evidence) -> list[str]:
    return [spec.name for spec in evidence.tools.values() if may_write(spec.name, spec.writes)]


def _done_writes(steps: list[Step]) -> list[Step]:
    return [step for step in steps if not step.failed and may_write(step.name, step.writes)]


def _failed_writes(evidence: Evidence) -> list[Step]:
    return [step for step in open_failures(evidence) if may_write(step.name, step.writes)]


def _asks_back(evidence: Evidence) -> bool:
    return "?" in reading.question(evidence) or bool(_EARLIER.search(reading.question(evidence)))


def _fits(claim: Claim, step: Step) -> bool:
    families = families_of(step.name)
    if not claim.family or not families or claim.family in families:
        return True
    if claim.family in _SAID_OF and _SAID_OF[claim.family].search(step.name):
        return True  # money is "sent", and `create_order` has "ordered"
    return not step.failed and claim.verb in fold(f"{step.args} {step.result[:2000]}")
