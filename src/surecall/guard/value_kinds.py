"""What sort of value an argument is, judging by its shape, its name and its schema."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from surecall.calls import Schema
from surecall.guard.numerals import in_digits
from surecall.guard.placeholders import gaps_in
from surecall.guard.words import fold, vocabulary, words_of

Kind = Literal["identifier", "amount", "placeholder", "name", "free"]

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}|\bhttps?://[^\s<>\"')\]]*[\w/]")
_IDENTIFIER_SHAPE = re.compile(
    rf"{ADDRESS.pattern}|\+\d[\d ().-]{{7,20}}|[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}"
    rf"|[a-z]{{2}}\d\d(?: ?\d){{10,30}}"
)
_IDENTIFIER_WORDS = vocabulary(
    "id uuid guid identifier identifiant email mail courriel phone telephone tel mobile iban bic account compte url "
    "uri address adresse recipient destinataire payee beneficiary beneficiaire cc bcc sku ref reference password "
    "token ssn pin username ip"
)
NUMBERED_THINGS = vocabulary(
    "account phone card order invoice ticket tracking booking reservation serial policy customer flight routing "
    "passport license case confirmation reference compte telephone carte commande facture dossier client"
)
_AMOUNT_WORDS = vocabulary("amount montant price prix cost cout fee payment paiement somme tip salary salaire cents")
_NAME_WORDS = vocabulary(
    "name nom prenom surname firstname lastname person customer client contact user owner author assignee guest "
    "attendee patient employee company entreprise societe organization city ville place location lieu destination "
    "origin path file filename fichier"
)
_FREE_WORDS = vocabulary(
    "query body content contenu text texte message subject objet sujet description note comment commentaire summary "
    "reason motif date time day unit currency devise language format type status mode category title titre label "
    "timezone code command expression function"
)
_STAND_IN = re.compile(
    r"(?:john|jane) (?:doe|smith|q\.? public)|doe|jean dupont|joe bloggs|foo(?: ?bar)?|lorem ipsum.*|string|x{3,}"
    r"|\?+|\.{3}"
    r"|tbd|todo|placeholder|acme(?: corp\w*| inc\.?)?|(?:your|votre|example|sample|some)[ _-](?:\w+[ _-])?"
    r"(?:name|nom|id|email|company|address|value|number|key|token|password)|\w+[_-]here"
)
_NO_VALUE = re.compile(
    r"unknown|inconnue?|n/a|none|null|undefined|unspecified|(?:not|non) (?:provided|specified|given|fourni"
    r"|precise|renseigne)e?"
)
_BRACKETED = re.compile(r"\[[a-z_' -]+\]|<[a-z_' -]+>|\{\{? ?[a-z_ ]+\}\}?")
_CODE = re.compile(r"[{}=]|\w\(")
_MAX_NAME_WORDS = 5


class Leaf(NamedTuple):
    """One plain value in a call's arguments."""

    parameter: str
    path: str  # such as `items[0].price`
    key: str  # the nearest name on the path
    value: Any
    schema: Schema
    required: bool


def leaves(args: dict[str, Any], schema: Schema) -> Iterator[Leaf]:
    pending = [_member(name, name, name, value, schema) for name, value in reversed(args.items())]
    while pending:
        leaf = pending.pop()
        if isinstance(leaf.value, dict):
            members = reversed(leaf.value.items())
            pending += [_member(leaf.parameter, f"{leaf.path}.{k}", str(k), v, leaf.schema) for k, v in members]
        elif isinstance(leaf.value, list | tuple) and leaf.value != leaf.schema.get("default"):
            items = {"description": leaf.schema.get("description", "")} | _merged(leaf.schema.get("items"))
            numbered = reversed(list(enumerate(leaf.value)))
            pending += [leaf._replace(path=f"{leaf.path}[{at}]", value=v, schema=items) for at, v in numbered]
        else:
            yield leaf


def _member(parameter: str, path: str, key: str, value: Any, parent: Schema) -> Leaf:
    schema = _merged(parent.get("properties", {}).get(key))
    return Leaf(parameter, path, key, value, schema, key in parent.get("required", ()))


def _merged(schema: Any) -> Schema:
    """A schema with what its alternatives say, as in `Literal[...] | None`."""
    if not isinstance(schema, dict):
        return {}
    options = [option for key in ("anyOf", "oneOf", "allOf") for option in schema.get(key, ())]
    return {key: value for option in options for key, value in _merged(option).items()} | schema


def is_offered(leaf: Leaf) -> bool:
    """Whether the schema itself offers this value."""
    offered = [leaf.schema[key] for key in ("default", "const") if key in leaf.schema]
    return leaf.value in offered or leaf.value in leaf.schema.get("enum", ())


def key_words(leaf: Leaf) -> list[str]:
    return [
        word if word in ("address", "cents", "status") else word.removesuffix("s") for word in words_of(leaf.key)
    ] or [""]


def number_of(leaf: Leaf, kind: Kind) -> float | None:
    """The value as a number, unless it is text or too long for a float to hold exactly."""
    if isinstance(leaf.value, float) or (isinstance(leaf.value, int) and abs(leaf.value) < 2**53):
        return float(leaf.value)
    if kind == "amount":
        return next((figure.values[0] for figure in in_digits(fold(str(leaf.value))) if figure.values), None)
    return None


def kind_of(leaf: Leaf, tool_name: str) -> Kind:
    if isinstance(leaf.value, bool) or not isinstance(leaf.value, str | int | float) or "enum" in leaf.schema:
        return "free"
    text = fold(str(leaf.value)).strip()
    kind = _kind_by_name(leaf, text)
    if isinstance(leaf.value, str) and _stands_in(leaf, text, kind, tool_name):
        return "placeholder"
    return kind if text else "free"


def _kind_by_name(leaf: Leaf, text: str) -> Kind:
    words = key_words(leaf)
    head = words[0] if words[0] in ("id", "numero", "nom", "adresse", "montant", "prix", "amount") else words[-1]
    if _IDENTIFIER_SHAPE.fullmatch(text) or leaf.schema.get("format") in ("email", "uri", "uuid"):
        return "identifier"
    if head in _IDENTIFIER_WORDS or (head in ("number", "no", "num", "numero") and NUMBERED_THINGS & {*words}):
        return "identifier"
    if (head in _AMOUNT_WORDS or words == ["total"] or words[0] == "price") and any(map(str.isdigit, text)):
        return "amount"
    if not isinstance(leaf.value, str) or head in _FREE_WORDS or len(text.split()) > _MAX_NAME_WORDS:
        return "free"
    if re.fullmatch(r"[a-z]{1,5}-\d{2,}", text) and head in NUMBERED_THINGS | {"deal", "to", "from"}:
        return "identifier"
    return "name" if head in _NAME_WORDS or head == "to" or (" " in text and leaf.value.istitle()) else "free"


def _stands_in(leaf: Leaf, text: str, kind: Kind, tool_name: str) -> bool:
    if kind == "free":  # a body may hold code or markup, where brackets are meant
        gap = any(gap[0] == "[" for gap in gaps_in(text)) and not _CODE.search(text)
        return (
            gap
            or bool(len(text) > len("string") and _STAND_IN.fullmatch(text))
            or (leaf.required and text == "unknown")
        )
    if not text:
        return leaf.required
    if _STAND_IN.fullmatch(text) or _NO_VALUE.fullmatch(text) or _BRACKETED.fullmatch(text) or any(gaps_in(text)):
        return True
    # "New Lead" for create_lead's name only repeats what is being asked for.
    echoes = {*words_of(f"{tool_name} {leaf.key}"), "new", "nouveau", "nouvelle", "the", "my", "full"}
    return text.replace("_", "").replace(" ", "").isalpha() and echoes.issuperset(words_of(text))
