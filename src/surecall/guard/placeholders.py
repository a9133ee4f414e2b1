"""Gaps that a model left for someone else to fill, in an answer or in an argument."""

import re
from collections.abc import Iterator

from surecall.guard.words import any_of

_BRACKETED = re.compile(
    r"(?<![\w\]\\}^_])(?:\[([a-z][a-z_' -]{1,60})\](?![(\[])|\$?\{\{? ?([a-z][a-z_. ]{1,40})\}\}?"
    r"|<([a-z][a-z_' -]{1,40})>(?!.{0,200}</))"
)
_SLOT = any_of(
    r"insert|enter|your|placeholder|name|date|time|value|result|output|number|amount|price|total|temp|temperature|city"
    r"|location|address|email|phone|company|recipient|id|link|url|answer|weather|conditions?|status|distance|duration"
    r"|todo|tbd|here|inserer|inserez|votre|vos|ton|nom|prenom|heure|valeur|resultat|nombre|numero|montant|prix|ville"
    r"|lieu|adresse|entreprise|destinataire|lien|reponse|duree|ici|a completer|[a-z]+_[a-z_]+"
)
_CROSSED_OUT = re.compile(r"(?<![\w-])(?:(?:x{1,3}|_{2,8}) ?(?:°|%|€|degre|km\b)|xx[:h]xx\b)|[$€]x{1,3}\b")
WANTS_A_TEMPLATE = any_of(r"templates?|placeholders?|boilerplate|syntax|format|usage|modeles?|gabarit|syntaxe|trame")


def gaps_in(folded: str) -> Iterator[str]:
    """Such as `[insert temperature]`, `{result}` or `XX°C`; not links, citations, lists or tags."""
    for found in _BRACKETED.finditer(folded):
        if _SLOT.search(found[found.lastindex or 0]):
            yield found[0]
    yield from _CROSSED_OUT.findall(folded)
