"""What a parameter takes, judging by its name and description."""

import re
from typing import Any

from surecall.calls import ToolSpec
from surecall.guard.value_kinds import NUMBERED_THINGS, Leaf, leaves
from surecall.guard.words import vocabulary, words_of
from surecall.guide.situation import parameter_text, required

_IDENTIFIER = vocabulary(
    "id identifier identifiant code reference ref number numero no tag username login sku serial key plate plaque "
    "immatriculation matricule isbn iban uuid phone telephone mark"
)
_COUNT = re.compile(r"\b(?:number|no\.?) of (?!(?:the|an?|this|their)\b)", re.IGNORECASE)
_NAME = vocabulary("name nom title titre")
_BODY = vocabulary("body corps content contenu text texte message note notes comment commentaire")
_PROSE = _BODY | vocabulary(
    "query question search keywords requete recherche subject objet sujet description summary reason motif"
)
_NOTATION = vocabulary("unit units unite currency devise language langue lang format timezone")
_MOMENT = vocabulary("date day time datetime jour heure")
_FORMULA = vocabulary("expression formula formule equation calcul calculation")


def of(spec: ToolSpec, name: str) -> Leaf:
    return next(leaves({name: None}, spec.schema))


def every(spec: ToolSpec) -> list[Leaf]:
    return [of(spec, name) for name in spec.schema["properties"]]


def lacking(spec: ToolSpec, args: dict[str, Any]) -> list[Leaf]:
    return [of(spec, name) for name in required(spec) if name not in args]


def text(leaf: Leaf) -> str:
    return parameter_text(leaf.key, leaf.schema)


def is_identifier(leaf: Leaf) -> bool:
    words = {*words_of(_COUNT.sub("", text(leaf)))}
    numbered = bool(NUMBERED_THINGS & {*words_of(leaf.key)[-1:]} - {"customer", "client"})
    return bool(words & _IDENTIFIER or numbered) and not words & _NAME


def is_name(leaf: Leaf) -> bool:
    words = {*words_of(text(leaf))}
    return bool(words & _NAME and not words & _IDENTIFIER)


def is_email(leaf: Leaf) -> bool:
    return bool({*words_of(leaf.key)} & {"email", "mail", "courriel"}) or leaf.schema.get("format") == "email"


def is_number(leaf: Leaf) -> bool:
    return leaf.schema.get("type") in ("integer", "number")


def is_moment(leaf: Leaf) -> bool:
    return bool({*words_of(leaf.key)} & _MOMENT) or leaf.schema.get("format") in ("date", "time", "date-time")


def is_setting(leaf: Leaf) -> bool:
    """An option, a quantity or a moment: what a write sets, where the other values say what it acts on."""
    return "enum" in leaf.schema or (not is_identifier(leaf) and (is_number(leaf) or is_moment(leaf)))


def is_prose(leaf: Leaf) -> bool:
    return bool({*words_of(leaf.key)} & _PROSE) and not is_identifier(leaf)


def is_body(leaf: Leaf) -> bool:
    return bool({*words_of(leaf.key)} & _BODY) and not is_identifier(leaf)


def is_notation(leaf: Leaf) -> bool:
    """A unit or the like, which the model may spell its own way."""
    return bool({*words_of(leaf.key)} & _NOTATION)


def is_formula(leaf: Leaf) -> bool:
    return bool({*words_of(leaf.key)} & _FORMULA) and not is_name(leaf)
