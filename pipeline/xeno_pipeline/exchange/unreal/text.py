"""Unreal's text form of a property: structs, arrays, FText and asset paths."""

import re
from typing import Any

from xeno_voice.core.names import squash

_STRING = r'"((?:[^"\\]|\\.)*)"'
_TOKEN = re.compile(rf"""\s*(?:{_STRING}|([(),=])|((?:[^(),="']|'[^']*')+))""", re.DOTALL)
_TEXT = re.compile(rf"\s*(NSLOCTEXT|INVTEXT|LOCTABLE)\((?:\s*{_STRING}\s*,)*\s*{_STRING}\s*\)\s*", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_DEEPEST = 16


def quoted(text: str) -> str:
    for sign, escape in (("\\", "\\\\"), ('"', '\\"'), *((sign, f"\\{letter}") for letter, sign in _ESCAPES.items())):
        text = text.replace(sign, escape)
    return f'"{text}"'


def _unescaped(text: str) -> str:
    def sign(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPES.get(found[1], found[1])

    joined = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", sign, text, flags=re.DOTALL)
    return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def as_text(value: Any) -> str:
    """An FText, an FString or an FName."""
    text = "" if value is None else str(value)
    if found := _TEXT.fullmatch(text):
        if found[1] == "LOCTABLE":
            raise ValueError("its text is in a string table, which the export does not hold")
        return _unescaped(found[3])
    return text


def as_value(value: Any) -> Any:
    """A struct as a dict and an array as a list, whether JSON gave it as that or as text."""
    if not isinstance(value, str) or not value.lstrip().startswith("("):
        return value
    tokens = [
        (found[2], _unescaped(found[1]) if found[1] is not None else (found[3] or "").strip())
        for found in _TOKEN.finditer(value)
    ]
    try:
        return _parse(tokens[::-1], 0)
    except IndexError as error:
        raise ValueError(f"the brackets in '{value[:60]}' do not match") from error


def _parse(tokens: list[tuple[str | None, str]], depth: int) -> Any:
    mark, text = tokens.pop()
    if mark != "(":
        return text
    if depth > _DEEPEST:
        raise ValueError(f"nested deeper than the limit of {_DEEPEST}")
    items, fields = [], {}
    while tokens[-1][0] != ")":
        if tokens[-1][0] == ",":
            tokens.pop()
        elif tokens[-2][0] == "=":
            name, _ = tokens.pop()[1], tokens.pop()
            fields[name] = "" if tokens[-1][0] in (",", ")") else _parse(tokens, depth + 1)
        else:
            items.append(_parse(tokens, depth + 1))
    tokens.pop()
    return fields or items


def field_key(name: str) -> str:
    """`bOverlaps`, `Overlaps` and a Blueprint struct's `Overlaps_7_<guid>` are one field."""
    return squash(re.sub(r"^b(?=[A-Z])|_\d+_[0-9A-F]{32}$", "", name.strip()))


def as_name(value: Any) -> str:
    """A tag, or an asset's own name from its path in any form. `None` is nothing."""
    value = as_value(value)
    if isinstance(value, list):
        return as_name(value[0]) if value else ""
    if isinstance(value, dict):
        fields = {field_key(name): own for name, own in value.items()}
        known = ("tagname", "gameplaytags", "assetpathname", "assetpath", "assetname", "primaryassetname")
        return next((as_name(fields[key]) for key in known if key in fields), "")
    text = as_text(value).strip()
    is_path = text.startswith("/") or "'/" in text or "'\"/" in text
    if is_path and (path := re.search(r"""/[^'"]*?([^/.'"]+)['"]*$""", text)):
        text = path[1]
    return "" if text.lower() == "none" else text
