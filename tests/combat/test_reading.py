"""The data files as a designer types them."""

import pytest

from xeno_combat.combo.graph import Graph
from xeno_combat.data.definitions import Enemy
from xeno_combat.data.named import Fault, Named
from xeno_combat.data.reading import convert
from xeno_combat.data.scenario import Scenario

WOLF = {"health": 100, "attack": 5}


def test_units_and_loose_spelling_are_understood():
    typed = {"Detection Range": "12 m", "block-chance": "25%", "Unique": "yes", "DETECTION": "Sound", "arts": "Rend"}
    wolf = convert({"Grey Wolf": WOLF | typed | {"Weapon": {"swings": {"contact": "250 ms"}}}}, Named[Enemy])[
        "greywolf"
    ]
    assert (wolf.name, wolf.detection_range, wolf.block_chance, wolf.unique) == ("Grey Wolf", 1200, 0.25, True)
    assert (wolf.detection, wolf.arts, wolf.weapon.swings[0].contact) == ("sound", ("Rend",), 0.25)


@pytest.mark.parametrize(
    ("table", "kind", "key", "cause"),
    [
        ({"Wolf": 3}, Named[Enemy], "Wolf", "should be a table"),
        ({"Wolf": WOLF, "wolf": WOLF}, Named[Enemy], "wolf", "the same as Wolf"),
        ({"Wolf": WOLF | {"Health": 1}}, Named[Enemy], "Wolf.Health", "the same as health"),
        ({"Wolf": WOLF | {"exp": [1]}}, Named[Enemy], "Wolf.exp", "should be one value, not a list or a table"),
        (
            {"Wolf": WOLF | {"weapon": {"moves": {"Bite": {"window": [1]}}}}},
            Named[Enemy],
            "Wolf.weapon.moves.Bite.window",
            "should be a list of 2 numbers",
        ),
        ({"nodes": {"Root": {"type": "root"}}, "edges": {"to": "A"}}, Graph, "edges[1].from", "is missing"),
        ({"route": [{"to": [0, 0]}, {"to": [0, "far"]}]}, Scenario, "route[2].to[2]", "'far' is not a number"),
        ({"inputs": {"t": 1, "do": "go"}}, Scenario, "inputs[1].to", "is missing, and go needs [x, y]"),
    ],
)
def test_a_fault_has_its_whole_key_and_a_plain_cause(table, kind, key, cause):
    with pytest.raises(Fault) as raised:
        convert(table, kind)
    assert (raised.value.key, raised.value.cause) == (key, cause)
