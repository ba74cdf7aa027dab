"""The pacing rules over random feeds and random rules."""

from dataclasses import replace
from pathlib import Path
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from projects import CATEGORIES, TRIO, as_feed, at, narrate, party
from xeno_voice import Ended, Narrator, Spoke
from xeno_voice.feed.reader import FeedReader
from xeno_voice.project.rules import Rules
from xeno_voice.tables.sheet import Row

SLACK = 1e-5


def random_rules(project, random):
    def rule(category):
        cells = {"Priority": random.randrange(6), "Chance": random.choice([0.5, 1]), "AI Chance": random.random()}
        cells |= {"Speaker Cooldown": random.choice([0, 7]), "Category Cooldown": random.choice([0, 3])}
        cells |= {"Category": category, "Overlaps": category.startswith(("Effort", "Hurt"))}
        return Row(Path("rules.csv"), 1, {column: str(value) for column, value in cells.items()})

    rules = Rules(map(rule, sorted({category.split(".")[0] for category in CATEGORIES})))
    return replace(project, rules=rules, config=replace(project.config, field_banter_interval=4))


def random_feed(random, length=250):
    t, events = 0.0, [party()]
    for _ in range(length):
        t = round(t + random.choice([0, 0, 0.1, 0.4, 0.8, 1, 3]), 3)
        member, ally, enemy = random.choice(TRIO), random.choice(TRIO), f"e{random.randrange(3)}"
        blow = {"roll": random.choice(["hit", "critical", "blocked", "miss"]), "hp": random.randrange(-5, 100)}
        choices = [
            *(at(t, name, id=member) for name in ("draw", "swing", "talent_ready", "downed", "leader", "talk", "stop")),
            *(at(t, name, id=enemy) for name in ("enemy", "engaged", "disengaged", "defeated", "removed")),
            *[at(t, "speak", id=member, category=random.choice(CATEGORIES), to=ally)] * 6,
            *[at(t, "health", id=member, hp=80)] * 2,
            at(t, "hit", id=member, target=enemy, **blow),
            at(t, "hit", id=enemy, target=member, **blow),
            at(t, "art", id=member, art="a", kind="heal", targets=[ally]),
            at(t, "revive", id=member, target=ally),
            at(t, "move", id=member, pos=[random.randrange(3000), 0, 0]),
            at(t, "won"),
        ]
        events.append(random.choice(choices))
    return events


@given(st.integers())
def test_no_pacing_rule_is_ever_broken(trio, seed):
    random = Random(seed)
    project = random_rules(trio, random)
    records = narrate(project, random_feed(random), seed=seed)
    assert [record.t for record in records] == sorted(record.t for record in records)
    playing, last_said, gap = set(), {}, (-1, 0)
    for record in records:
        rule = project.rules.find(record.category)
        if isinstance(record, Ended):
            playing.remove(record.spoke)
            assert record.cut or abs(record.t - record.spoke.t - record.spoke.duration) < SLACK
            if not record.cut and not rule.overlaps:
                gap = (record.t + 0.8, rule.priority)
        elif isinstance(record, Spoke):
            assert record.speaker not in {other.speaker for other in playing}
            assert rule.overlaps or all(other.overlaps for other in playing)
            if record.category != "Field.Talk":
                assert rule.overlaps or record.t >= gap[0] - SLACK or rule.priority > gap[1]
            if record.category not in ("Field.Talk", "Field.Reply"):
                assert record.t - last_said.get((record.speaker, record.category), -99) >= rule.speaker_cooldown - SLACK
                assert record.t - last_said.get(record.category, -99) >= rule.category_cooldown - SLACK
            last_said[record.category] = last_said[record.speaker, record.category] = record.t
            playing.add(record)
    assert not playing
    assert last_said


@given(st.integers())
def test_one_seed_gives_one_result_however_time_is_stepped(trio, seed):
    random = Random(seed)
    project, feed = random_rules(trio, random), random_feed(random, 80)
    narrator, stepped = Narrator(project, seed=seed), []
    narrator.subscribe(stepped.append)
    for t in sorted({event["t"] for event in feed}):
        narrator.update((t - narrator.timeline.now) * random.random())
        narrator.feed(*(event for event in feed if event["t"] == t))
    narrator.finish()
    assert [record.as_dict() for record in stepped] == [r.as_dict() for r in narrate(project, feed, seed=seed)]


@given(st.integers(), st.integers(1, 200), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_feed_reads_the_same_in_pieces_of_any_size(seed, size, encoding):
    text = as_feed(random_feed(Random(seed), 20))
    data, reader = text.replace("\n", "\r\n").encode(encoding), FeedReader("feed", print)
    pieces = [event for i in range(0, len(data), size) for event in reader.read(data[i : i + size])]
    assert pieces == FeedReader("feed", print).read(text.encode())
    assert len(pieces) == 21
