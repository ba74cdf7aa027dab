"""A bank as JSON, with the names of `core.bank`. A field that has its default is left out."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

import msgspec

from xeno_voice.core.bank import Bank
from xeno_voice.project.compiling import compile_triggers
from xeno_voice.project.triggers import Triggers


def bank_as_json(part: Any) -> Any:
    if is_dataclass(part):
        return {
            own.name: bank_as_json(value) for own in fields(part) if (value := getattr(part, own.name)) != own.default
        }
    if isinstance(part, Mapping):
        return {key: bank_as_json(value) for key, value in part.items()}
    if isinstance(part, frozenset):
        return sorted(part)
    return list(map(bank_as_json, part)) if isinstance(part, tuple) else part


def bank_from_json(document: Mapping[str, Any]) -> Bank:
    """Its `triggers` are laid over the built-in ones, On by On."""
    bank = msgspec.convert(document, Bank)
    return replace(bank, triggers={**compile_triggers(Triggers()), **bank.triggers})
