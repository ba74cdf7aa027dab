"""The library with more than a game usually has."""

import json

from native_library import Native
from projects import as_feed, at, make_project, narrate, party, row
from xeno_voice.feed.logs import encode_record
from xeno_voice.shipping.bank_file import project_file


def replayed(library, project, events):
    with Native(library, project_file(project), seed=1) as native:
        assert [native.send(line) for line in as_feed(events).splitlines()] == [0] * len(events)
        native.finish()
        records = native.records()
    assert records == list(map(encode_record, narrate(project, events)))
    return list(map(json.loads, records))


def test_a_state_of_many_rows_is_loaded_through_the_feed(library, tmp_path):
    rows = {f"a_row_of_the_story_{number}": [1, 0, -1, 10**9 + number, number, 0, 1, 0] for number in range(20_000)}
    load = {"t": 0, "Event": "Load", "State": {"version": 1, "lines": {"kael": rows}}}
    (saved,) = replayed(library, make_project(tmp_path, {"Kael": [row("go", "Art")]}), [load, at(1, "save")])
    assert saved["state"]["lines"] == {"kael": rows}


def test_only_a_newcomer_is_a_reinforcement_in_a_large_fight(library, tmp_path):
    project = make_project(tmp_path, {"Kael": [row("more", "Enemy.Reinforcement"), row("one", "Enemy.Last")]})
    events = [party("Kael"), *(at(0, "engaged", id=f"e{number}") for number in range(300))]
    events += [at(20, "disengaged", id="e5"), at(20, "engaged", id="e5"), at(25, "engaged", id="e6")]
    events += [at(30, "engaged", id="passing"), at(30, "defeated", id="passing")]
    events += [at(40, "defeated", id="e0"), at(40, "engaged", id="new")]
    events += [at(50, "defeated", id=f"e{number}") for number in range(1, 300)]
    spoken = [(own["t"], own["line"]) for own in replayed(library, project, events) if own["event"] == "spoke"]
    assert spoken == [(40, "more"), (50, "one")]
