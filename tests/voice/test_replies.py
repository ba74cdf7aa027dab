import pytest

from projects import ask, at, make_project, narrate, party, reasons, row, said
from xeno_voice import Ended

OPENER = ask(0, "Kael", "Field.Exchange", to="Mira")


def test_a_revive_is_answered_when_the_gap_ends(trio):
    records = narrate(trio, [at(0, "downed", id="Mira"), at(5, "revive", id="Kael", target="Mira")])
    assert said(records)[1:] == [(5, "Kael", "Revive.Given"), (6.8, "Mira", "Revive.Received")]
    assert records[-2].addressee == "Kael"


@pytest.mark.parametrize("t", [0.5, 1.5])
@pytest.mark.parametrize(
    "event",
    [
        {"event": "downed", "id": "Kael"},
        {"event": "downed", "id": "Mira"},
        {"event": "engaged", "id": "wolf"},
        {"event": "stop"},
        {"event": "stop", "id": "Mira"},
        {"event": "conversation", "active": True},
    ],
)
def test_what_cancels_a_reply(trio, event, t):
    assert "Field.Reply" not in [category for *_, category in said(narrate(trio, [OPENER, {"t": t, **event}]))]


def test_a_cut_opener_gets_no_reply(trio):
    assert "Field.Reply" not in [record.category for record in narrate(trio, [OPENER, ask(0.5, "Ash", "Art")])]


@pytest.mark.parametrize(("chances", "replies"), [("0.0001,0.0001", 3), ("0,0", 0)])
def test_a_reply_skips_chance_and_cooldowns_unless_it_is_off(tmp_path, chances, replies):
    cast = {"Kael": [row("q", "Ask", Reply="Answer")], "Mira": [row("a", "Answer")]}
    project = make_project(tmp_path, cast, f"Ask,1\nAnswer,1,{chances},false,99,99")
    records = narrate(project, [ask(5 * i, "Kael", "Ask", to="Mira") for i in range(3)])
    assert len(said(records)) == 3 + replies


def test_a_ring_of_replies_uses_no_row_twice(tmp_path):
    cast = {name: [row("a", "Chat", Reply="Chat"), row("b", "Chat", Reply="Chat")] for name in ("Kael", "Mira")}
    records = narrate(make_project(tmp_path, cast), [ask(0, "Kael", "Chat", to="Mira")])
    assert [who for _, who, _ in said(records)] == ["Kael", "Mira", "Kael", "Mira"]


def test_talk_cuts_in_on_banter_and_skips_the_gap(trio):
    records = narrate(trio, [party(), OPENER, at(0.5, "talk", id="Ash"), at(1.6, "talk", id="Ash")])
    assert said(records)[1:] == [(0.5, "Ash", "Field.Talk"), (1.6, "Ash", "Field.Talk")]


def test_one_talk_waits_for_a_more_urgent_line(trio):
    records = narrate(trio, [party(), ask(0, "Kael", "LevelUp"), at(0.2, "talk", id="Ash"), at(0.4, "talk", id="Mira")])
    assert said(records)[1:] == [(1, "Mira", "Field.Talk")]
    assert reasons(records) == ["priority"]


def test_talk_waits_for_the_answer_to_a_victory_too(trio):
    records = narrate(trio, [party(), at(0, "won"), at(1.5, "talk", id="Ash")])
    assert [category for _, _, category in said(records)] == ["Victory.Clean", "Victory.Reply", "Field.Talk"]
    assert not any(record.cut for record in records if isinstance(record, Ended))


def test_a_fight_cancels_a_waiting_talk(trio):
    feed = [party(), ask(0, "Kael", "LevelUp"), at(0.2, "talk", id="Ash"), at(0.4, "engaged", id="wolf")]
    assert len(said(narrate(trio, feed))) == 1
