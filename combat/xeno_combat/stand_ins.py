"""Lets a project's own characters be heard in the sample's fights, by playing the sample party's parts."""

from collections.abc import Sequence
from dataclasses import replace

from xeno_combat.data.library import Library
from xeno_combat.data.named import Named


def assign_parts(library: Library, cast: Sequence[str]) -> Library:
    """A character who is not in the party takes the first of the sample's parts that has no lines of its own.

    Scenarios still know each part by the sample's name. Parts that are left over fight on in silence, and a member
    whom the project added to party.toml is never replaced.
    """
    voiced = Named((name, name) for name in cast)
    newcomers = [name for name in cast if name not in library.party]
    free = [name for name in library.party if name in library.sample_party and name not in voiced]
    players = dict(zip(free, newcomers, strict=False))
    parts = (
        (name, replace(kind, name=players[name]) if name in players else kind) for name, kind in library.party.items()
    )
    return replace(library, party=Named(parts))
