import pytest

from fights import Bout, change, sample
from xeno_combat.combo.graph import Graph
from xeno_combat.combo.walker import ComboWalker
from xeno_combat.data.named import Fault
from xeno_combat.data.reading import convert
from xeno_voice import events as ev

NODES = {"Root": {"type": "root"}, "A": {"attack": "a"}, "B": {"attack": "b"}, "Again": {"type": "reset"}}


def walker(graph=None):
    played, ran = [], []
    walking = ComboWalker(graph or sample().graphs["Sword"], lambda node: not played.append(node.name), ran.append)
    return walking, played, ran


def chain(walking, *actions):
    for t, action in enumerate(actions):
        if t:
            walking.open_window(t)
        walking.press(t, action)
        walking.close_window()


def test_a_reset_node_loops_the_chain():
    walking, played, _ = walker()
    chain(walking, *["Light"] * 5)
    assert played == ["A", "B", "C", "A", "B"]


def test_priority_conditions_and_route_tags():
    walking, played, _ = walker()
    walking.tags.add("State.Dodging.Left")
    walking.route = "heavy"
    chain(walking, "Light", "Light", "Light")
    assert played == ["Counter", "B", "Finisher"]


@pytest.mark.parametrize(
    ("fields", "taken"),
    [
        ({"trigger": "Completed"}, False),
        ({"any_tags": ["x", "Armed"]}, True),
        ({"any_tags": ["x"]}, False),
        ({"all_tags": ["x", "Armed"]}, False),
        ({"no_tags": ["Armed"]}, False),
    ],
)
def test_trigger_events_and_tag_queries(fields, taken):
    walking, played, _ = walker(
        convert({"nodes": NODES, "edges": [{"from": "Root", "to": "A", "action": "X"} | fields]}, Graph)
    )
    walking.tags.add("Armed")
    walking.press(0, "X")
    assert bool(played) == taken


@pytest.mark.parametrize(
    ("times", "directions", "press", "node"),
    [
        ((0, 0.15, 0.3), (-1j, 1 - 1j, 1), 0.35, "Special"),
        ((0, 0.15, 0.31), (-1j, 1 - 1j, 1), 0.35, "A"),
        ((0, 0.1, 0.2), (-1j, 1 - 1j, 1), 1, "A"),
        ((0, 0.1, 0.2), (1, 1 - 1j, -1j), 0.2, "A"),
        ((0, 0.1, 0.2), (-0.5 - 1j, 1 - 0.5j, 1 + 0.5j), 0.2, "Special"),
        ((0.2,), (1 - 1j,), 0.2, "A"),
    ],
)
def test_qcf_inside_and_outside_its_duration(times, directions, press, node):
    walking, played, _ = walker()
    for t, direction in zip(times, directions, strict=True):
        walking.stick(t, direction)
    walking.press(press, "Light")
    assert played == [node]


@pytest.mark.parametrize(("pressed", "played_then"), [(0.1, ["A"]), (0.35, ["A", "B"])])
def test_a_press_before_the_window_is_kept_only_briefly(pressed, played_then):
    walking, played, _ = walker()
    walking.press(0, "Light")
    walking.press(pressed, "Light")
    walking.open_window(0.45)
    assert played == ["A"]
    walking.close_window()
    assert played == played_then


def test_modules_hear_only_their_own_nodes_moments():
    moments = ("ready", "enter", "combo_point", "combo_dropped")
    nodes = {
        name: node | {"modules": [{"on": on, "do": "speak", "name": name} for on in moments]}
        for name, node in NODES.items()
    }
    walking, _, ran = walker(convert({"nodes": nodes, "edges": [{"from": "Root", "to": "A", "action": "X"}]}, Graph))
    walking.press(0, "X")
    walking.reach_point()
    walking.drop()
    assert [(m.name, m.on) for m in ran] == [
        ("A", "enter"),
        ("A", "combo_point"),
        ("A", "combo_dropped"),
        ("Root", "ready"),
    ]


@pytest.mark.parametrize(
    ("edge", "cause"),
    [
        ({"from": "A", "to": "B"}, "no action and no motion"),
        ({"from": "A", "to": "Z", "action": "X"}, "no node 'Z'"),
        ({"from": "A", "to": "B", "motion": "DP"}, "no motion 'DP'"),
        ({"from": "Again", "to": "A", "action": "X"}, "leaves a reset node"),
        ({"from": "Root", "to": "Again", "action": "X"}, "from an attack node"),
    ],
)
def test_a_compile_error_names_the_edge(edge, cause):
    with pytest.raises(Fault) as raised:
        convert({"nodes": NODES, "edges": [{"from": "Root", "to": "A", "action": "X"}, edge]}, Graph)
    assert raised.value.key == f"edges[2] ({edge['from']} -> {edge['to']})"
    assert cause in raised.value.cause


def presses(*timed):
    return [{"t": t, "do": "press", "name": name} for t, name in timed]


def test_the_leaders_presses_walk_the_graph_in_a_fight():
    bout = Bout(inputs=presses((1, "Light"), (1.5, "Light"), (2.2, "Light"), (3.1, "Heavy"))).pacify().engage().run(6)
    assert [swing.t for swing in bout.of(ev.Swing)] == [1, 1.7, 2.4]  # each cuts the last short as its window closes
    assert [(art.t, art.art) for art in bout.of(ev.Art)] == [(3.3, "RisingCut")]
    assert bout.hero.talent == pytest.approx(0.35)  # three hits, and B's combo point
    assert bout.noted("drops the chain at Finisher")


def test_a_recoil_drops_the_chain():
    bout = Bout(inputs=presses((1, "Light"), (1.4, "Light"))).pacify().engage()
    change(bout.foe, block_chance=1)
    assert len(bout.run(4).of(ev.Swing)) == 1
    assert bout.noted("drops the chain at A")


@pytest.mark.parametrize(("pressed", "cast_at"), [(0.1, []), (0.45, [0.6])])
def test_a_combos_art_waits_for_a_dodge_to_end(pressed, cast_at):
    stick = [{"t": pressed, "do": "stick", "to": to} for to in ([0, -1], [1, -1], [1, 0])]
    bout = Bout(inputs=stick + presses((pressed, "Light"))).pacify().engage()
    bout.hero.put_tag("dodge", 0.6)
    assert [art.t for art in bout.run(2).of(ev.Art)] == cast_at


def test_a_counter_comes_out_of_a_dodge_but_does_not_free_an_art():
    bout = Bout(inputs=[*presses((0.1, "Light")), {"t": 0.15, "do": "art", "name": "AirSlash"}]).pacify().engage()
    bout.hero.put_tag("dodge", 0.6)
    bout.run(2)
    assert bout.noted("plays Counter")
    assert [art.t for art in bout.of(ev.Art)] == [0.6]
