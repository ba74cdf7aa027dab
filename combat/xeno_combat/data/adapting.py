"""Fits a scenario that was written for the sample's party to a party with other names."""

from collections.abc import Iterable
from dataclasses import replace

from xeno_combat.data.named import Named
from xeno_combat.data.scenario import ABOUT_A_MEMBER, ABOUT_ANYONE, Scenario


def adapt_to_party(scenario: Scenario, sample_party: Iterable[str], party: Iterable[str]) -> Scenario:
    """Each missing member is played by the next new one. When those run out, what the member did is left out."""
    present, wanted = Named((name, name) for name in party), Named((name, name) for name in sample_party)
    missing, new = [name for name in wanted if name not in present], [name for name in present if name not in wanted]
    players = Named([*present.items(), *zip(missing, new, strict=False)])
    anyone = Named([*players.items(), *((name, name) for name in scenario.outsiders())])
    naming = (*ABOUT_A_MEMBER, *ABOUT_ANYONE)
    inputs = [step for step in scenario.inputs if step.do not in naming or not step.name or step.name in anyone]
    return replace(
        scenario,
        party=tuple(players[name] for name in scenario.party if name in players),
        leader=players.get(scenario.leader or ""),
        route=tuple(replace(leg, talk=players.get(leg.talk or "")) for leg in scenario.route),
        inputs=tuple(
            replace(step, name=anyone[step.name], addressee=anyone.get(step.addressee or ""))
            if step.do in naming and step.name
            else step
            for step in inputs
        ),
    )
