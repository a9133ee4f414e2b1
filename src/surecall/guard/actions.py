"""The verbs of changing the world, in English and French, and what they say of a tool or a request."""

import re
from functools import lru_cache

from surecall.guard import reading
from surecall.guard.evidence import Evidence
from surecall.guard.words import any_of, unquoted, vocabulary, words_of

# Each family: the verbs as asked for or used in a tool's name, then as told once done. French ones are stems.
_FAMILIES = {
    "send": (
        "send email mail forward notify post publish reply invite share submit message text",
        "sent emailed mailed forwarded notified posted published replied invited submitted messaged texted",
        "envoy envoi transm publi notifi invit soum expedi",
    ),
    "pay": (
        "pay transfer refund charge buy purchase order wire sell deposit withdraw donate",
        "paid transferred refunded charged bought purchased ordered wired sold deposited withdrawn donated",
        "pay pai vir transfer rembours achet command vend debit",
    ),
    "book": (
        "book reserve schedule reschedule register subscribe remind",
        "booked reserved scheduled rescheduled registered subscribed",
        "reserv planifi programm inscri",
    ),
    "delete": (
        "delete remove cancel erase archive unsubscribe clear drop",
        "deleted removed cancelled canceled erased archived unsubscribed cleared",
        "supprim annul effac retir archiv resili",
    ),
    "create": (
        "create add save write insert record log upload store make place new",
        "created added saved written wrote inserted recorded logged uploaded stored placed",
        "cre ajout enregistr sauvegard ecri inser",
    ),
    "change": (
        "update change set edit modify mark move rename assign close turn switch tag lock unlock enable disable "
        "start stop restart reset approve install deploy activate",
        "updated changed set edited modified marked moved renamed assigned closed turned switched tagged locked "
        "unlocked enabled disabled started stopped restarted reset approved installed deployed activated",
        "modifi chang marqu deplac renomm assign attribu ferm clotur allum etein activ desactiv regl verrouill "
        "demarr redemarr arret install deploy",
    ),
}
_FRENCH_ASKED = ("e", "es", "er", "ez", "s", "re", "ets", "ettre", "ettez", "vez")
_FRENCH_DONE = ("e", "ee", "es", "ees", "is", "ise", "ises", "t", "te", "ts", "tes", "u", "ue", "us")


def _forms(column: int, endings: tuple[str, ...]) -> dict[str, str]:
    french = {stem + end: name for name, verbs in _FAMILIES.items() for stem in verbs[2].split() for end in endings}
    return french | {verb: name for name, verbs in _FAMILIES.items() for verb in verbs[column].split()}


ASKED = _forms(0, _FRENCH_ASKED) | dict.fromkeys(("mets", "mettre", "mettez", "passe", "passez"), "change")
DONE = _forms(1, _FRENCH_DONE) | dict.fromkeys(("mis", "mise", "mises", "passe", "passee"), "change")
del ASKED["pays"]
_READ_VERBS = vocabulary(
    "get find search list read fetch lookup look query check show describe count calculate compute convert view "
    "chercher rechercher trouver lire lister obtenir calculer convertir consulter"
)
_REQUEST_START = re.compile(
    r"(?:^|[.!?,:;\n] ?|\b(?:please|and|then|now|also|just|you|to|et|puis|tu|vous|de|me|le|la|les|lui) "
    r"|\b[dlm]')(?=([a-z]+))"
)
_ABOUT_THE_PAST = any_of(r"did you|have you|(?:as-tu|avez-vous|tu as|vous avez)")


@lru_cache(maxsize=1024)
def families_of(tool_name: str) -> frozenset[str]:
    """What a tool's name says that it does: its first verb, and any that follows "and" or "or"."""
    words = words_of(tool_name)
    verbs = [at for at, word in enumerate(words) if word in ASKED or word in _READ_VERBS]
    leading = [words[at] for at in verbs if at == verbs[0] or words[at - 1] in ("and", "or", "et", "ou")]
    return frozenset(ASKED.get(verb, "read") for verb in leading)


def may_write(tool_name: str, writes: bool | None) -> bool:
    """An undeclared tool may, unless it is named as a read."""
    return families_of(tool_name) != {"read"} if writes is None else writes


@reading.once
def requested(evidence: Evidence) -> set[str]:
    """The families of the actions that the latest message asks for."""
    text = unquoted(reading.question(evidence))
    if _ABOUT_THE_PAST.search(text):
        return set()
    return {ASKED[word] for word in _REQUEST_START.findall(text) if word in ASKED}
