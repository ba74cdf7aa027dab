"""Lets a project with its own cast, but no combat data, be heard in the sample's fights."""

from collections.abc import Sequence
from dataclasses import replace

from xeno_combat.data.library import Library
from xeno_combat.data.named import Named


def assign_parts(library: Library, cast: Sequence[str]) -> Library:
    """Characters take the sample's parts: their own if they have its name, else the first that is free.

    Scenarios still know each part by the sample's name. Parts that are left over fight on in silence.
    """
    if library.own_party:
        return library
    known, newcomers = Named((name, name) for name in cast), [name for name in cast if name not in library.party]
    parts = [
        (name, kind if name in known or not newcomers else replace(kind, name=newcomers.pop(0)))
        for name, kind in library.party.items()
    ]
    return replace(library, party=Named(parts))
