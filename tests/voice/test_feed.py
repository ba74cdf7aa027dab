import pytest

from xeno_voice import events as ev
from xeno_voice.feed.parsing import encode_event, parse_event
from xeno_voice.feed.reader import FeedReader


def read(*lines):
    faults = []
    events = FeedReader("feed", lambda fault: faults.append(str(fault))).read("\n".join(lines).encode(), final=True)
    return events, faults


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not JSON"),
        ("[1]", "should be an object"),
        ('{"t": 1}', 'no "event"'),
        ('{"event": "art", "id": "Kael"}', "missing field `art`"),
        ('{"event": "hit", "id": "a", "target": "b", "roll": "graze"}', "graze"),
        ('{"event": "move", "id": "a", "pos": [1, 2]}', "pos"),
        ('{"event": "move", "id": "a", "pos": [NaN, 2, 3]}', "not JSON"),
        ('{"event": "move", "id": "a", "pos": ["nan", 2, 3]}', "pos"),
        ('{"event": "won", "t": 1e300}', "`t`"),
        ('{"event": "won", "t": 3601}', "past the limit"),
        ('{"event": "party", "leader": "a", "members": [{"id": "b"}]}', "not among the members"),
        ('{"event": "won", "x": ' + "[" * 30_000 + "]" * 30_000 + "}", "nested too deeply"),
        ("[" * 65_000, "nested too deeply"),
        ('{"a":' * 13_000, "nested too deeply"),
        ('{"event": "won", "x": "' + "a" * 70_000 + '"}', "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_skipped(line, cause):
    events, faults = read('{"t": 0, "event": "won"}', "", line, '{"t": 2, "event": "wiped"}')
    assert [time for time, _ in events] == [0, 2]
    assert len(faults) == 1
    assert "feed, line 3" in faults[0]
    assert cause in faults[0]


def test_an_endless_line_is_refused_without_waiting_for_its_end():
    faults = []
    reader = FeedReader("feed", faults.append)
    for _ in range(5):
        reader.read(b"x" * 60_000)
    assert len(faults) == 1
    assert reader.read(b'x\n{"event": "won"}\n') == [(0, ev.Won())]


def test_an_unknown_event_is_named_once():
    events, faults = read('{"event": "dance"}', '{"event": "dance"}', '{"event": "won", "mood": 1}')
    assert (len(events), len(faults)) == (1, 1)


def test_a_missing_or_backward_time_is_now_and_a_level_load_may_restart_the_clock():
    times = ['"t": 50, "event": "won"', '"event": "won"', '"t": 40, "event": "won"', '"t": 51, "event": "won"']
    times += ['"t": 0, "event": "reset"', '"t": 2, "event": "won"']
    assert [time for time, _ in read(*(f"{{{fields}}}" for fields in times))[0]] == [50, 50, 50, 51, 51, 53]


def test_events_as_engines_write_them():
    events, _ = read(
        '{"T": "1.5", "Event": "Enemy", "ID": 7, "maxHp": 20, "level": null, "Pos": {"X": 1, "Y": 2, "Z": 3}}'
    )
    assert events == [(1.5, ev.Enemy("7", max_hp=20, pos=(1, 2, 3), t=1.5))]


def test_an_event_is_written_as_it_is_read():
    line = '{"t": 12.5, "event": "art", "id": "Kael", "art": "BackSlash"}'
    assert encode_event(parse_event(line)) == line


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_end_and_remarks_give_the_same_events_in_pieces_of_any_size(end):
    data = end.join(["# a fight", '{"t": 0, "event": "won"}', "// later", '{"t": 2, "event": "wiped"}', "{"]).encode()
    for size in (1, 7, len(data)):
        faults = []
        reader = FeedReader("feed", faults.append)
        events = [event for at in range(0, len(data), size) for event in reader.read(data[at : at + size])]
        assert [time for time, _ in events + reader.read(b"", final=True)] == [0, 2]
        assert ["line 5" in str(fault) for fault in faults] == [True]


@pytest.mark.parametrize("text", ['[{"event": "won"}]', '[\n{"event": "won"},', '{\n  "event": "won"\n}'])
def test_an_array_or_indented_json_is_told_what_a_feed_is(text):
    assert "one whole event on each line" in str(read(text)[1][0])
