"""Seeded projects and feeds that use every column and every event, with names that fold in awkward ways."""

import csv
import unicodedata

from projects import CATEGORIES, tone, write_project
from xeno_voice import load_project
from xeno_voice.core.events import KINDS
from xeno_voice.feed.schema import tag_of
from xeno_voice.project.notices import NOTICES

PARTY, FOES = ["Kael", "Zoë", "Straße", "ミラ"], ["Goblin", "Old Wolf"]
ENEMIES, BYSTANDERS = ["g1", "g2", "Ǆ3", "Goblin"], ["Trader", "한결"]
ARTS = ["Back Slash", "DA_XenoCore_BackSlash", "Éclair!", "Heal"]
FOE_CATEGORIES = [f"Foe.{name}" for name in ("Engage", "Art", "Attack", "Hurt", "LowHP", "Taunt", "Defeated")]
STORY = ["Story", "Story.A", "Story.B", "Field", "BattleStart", "Victory"]
TESTS = """zone = swamp; zone != "dark wood"; zone in (swamp, cave); chapter >= 2; chapter < 2.5; not met; met
speaker.hp <= 0.5; to.hp > 0.3; speaker.level > enemy.level; enemy.kind = goblin; enemy.boss; enemies > 1; in_battle
party.size = 3; party.Zoë; fight.seconds > 2; wins > 0; wipes = 0; said.Kael.r1 < 2; speaker.mood = glad; to.mood
jokes > 1; zone not in (cave, 3); zone = mood; speaker.kind != goblin
zone != 'King’s «Road» – East'; chapter in (1, 2-3); chapter is not between 2 and 3; met = {boss}; met = WAHR; FALSE
event.streak > 1; event.zone = swamp; event.met; event.roll = hit; event.id = kael; event.hp < 30; quiet.seconds > 1
event.speaker_distance < 1500; event.target != g1; event.active; party.goblin"""
OWN_EVENTS = ["reloading", "Man Down", "grenade!", "é2"]
SPEAKERS = ["id", "target", "Leader", "nearest ally", "Any_Ally", "anyone", "next in turn", *FOES, "Zoë", "Radio"]
SPEAKERS += ["same speaker"] * 2
CHANNELS = ["foes", "radio", "party"]
CHANGES = ["met = true", "jokes += 1", "jokes -= 0.25", "speaker.mood = glad", "to.mood = 2", "enemy.boss = false"]
LANGUAGES = ["en", "pt", "pt-BR", "PT_br", "Japanese", "ja", "de"]


def random_project(root, dice):
    def some(share, *among):
        return dice.choice(among) if dice.random() < share else ""

    def condition(depth=0):
        if depth > 1 or dice.random() < 0.6:
            return dice.choice(TESTS.replace("\n", "; ").split("; "))
        return f"{some(0.2, 'not ')}({condition(depth + 1)} {dice.choice(['and', 'or'])} {condition(depth + 1)})"

    def line(number, categories):
        reply = some(0.25, *STORY, "Field.Reply")
        return {
            "Name": f"r{number}",
            "Category": dice.choice(categories),
            "Art": some(0.1, *ARTS),
            "Addressee": some(0.1, *PARTY, *FOES),
            "Reply": reply,
            "Reply From": reply and some(0.6, "anyone", "anyone", *PARTY, *FOES, "Trader", "Radio"),
            "Subtitle": some(0.9, f'Line "{number}"', "Déjà vu 🐺", "Again\\"),
            "Expression": some(0.3, "happy", "sad"),
            "Expression Weight": some(0.3, 0.35, 1),
            "Volume": some(0.3, -3.3, 0.1),
            "Condition": some(0.3, condition()),
            "Once": some(0.1, "fight", "ever"),
            "Remember": some(0.3, *CHANGES, "; ".join(CHANGES[:3])),
            "Cooldown": some(0.15, 2, 20.5),
            "Weight": some(0.3, 0, 0.25, 2, 3.5),
            "takes": dice.choice([0, 1, 1, 1, 2, 3]),
            "seconds": dice.choice([0.25, 0.5, 1.0, 1.7]),
        }

    def rule(category, art=""):
        chances = [some(0.4, 0, 0.33, 0.8, 1, 1), some(0.4, 0.5, 0.9, 1), some(0.3, "true", "false")]
        timing = [some(0.2, 1, 6.5), some(0.2, 0.5, 4), some(0.15, "true"), some(0.3, -2.2, 1.1), some(0.4, 0.5, 5)]
        return [category, some(0.9, -1, 5, 20, 20, 50.5, 90), *chances, *timing, some(0.3, *CHANNELS), art]

    def trigger():
        notice = dice.choice(list(NOTICES.values()))
        ours = [tag_of(dice.choice(KINDS)), "hit", "downed", "defeated", "draw.leader", "banter"]
        on, category = dice.choice([notice.on, *dice.sample(ours, 2), *OWN_EVENTS[:3]]), dice.choice(STORY)
        category = notice.category if on == notice.on and notice.category and dice.random() < 0.7 else category
        to = some(0.4, *(word for word in SPEAKERS if word not in ("anyone", "next in turn", "same speaker")))
        return [on, some(0.3, condition()), some(0.9, *SPEAKERS), category, to, some(0.3, 0.25, 1, 3)]

    def channel(name):
        ducks = some(0.6, "all", "none", "party", "foes, radio")
        return [
            name,
            some(0.5, 0, 1.5),
            some(0.6, "first", "newest", "newest"),
            ducks,
            some(0.7, "false", "false", "true"),
        ]

    own = dice.sample(CATEGORIES, 14) + STORY * 2 + ["Art", "Field.Talk", "Field.Exchange", "Aid.Given"]
    cast = {name: [line(number, own) for number in range(45)] for name in PARTY}
    cast |= {name: [line(number, FOE_CATEGORIES + STORY[:3]) for number in range(14)] for name in FOES}
    cast["Radio"] = [line(number, STORY[:3]) for number in range(14)]
    settings = {"gap_seconds": [0, 0.3, 0.8, 2], "field_banter_interval": [0, 2, 7], "hearing_distance": [2500, 10000]}
    config = "".join(f"{name} = {dice.choice(values)}\n" for name, values in settings.items())
    write_project(root, cast, config=config)
    header = "Category,Priority,Chance,AI Chance,Scale With Party Size,Speaker Cooldown,Category Cooldown,Overlaps"
    ruled = ["XenoCore.Voice"] * (dice.random() < 0.9) + dice.sample(sorted({*own, "Foe", "Foe.Hurt", "Effort"}), 14)
    rules = [*map(rule, ruled), rule("Art", ARTS[0])]
    _write(root / "rules/rules.csv", [[*header.split(","), "Volume", "Wait", "Channel", "Art"], *rules])
    triggers = [trigger() for _ in range(40)]
    _write(root / "rules/triggers.csv", [["On", "Condition", "Speaker", "Category", "To", "Delay"], *triggers])
    _write(root / "rules/channels.csv", [["Channel", "Gap", "Ties", "Ducks", "Positional"], *map(channel, CHANNELS)])
    for tag in ("pt", "pt-BR", "ja"):
        for name in dice.sample(sorted(cast), 3):
            rows = dice.sample(cast[name], 12)
            lines = root / "locales" / tag / "lines"
            _write(lines / f"{name}.csv", [["Name", "Subtitle"], *([row["Name"], f"{tag} 言葉"] for row in rows[:8])])
            for row in rows[4:]:
                tone(lines / name / f"{row['Name']}_1.wav", 0.6)
    return load_project(root)


def _write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def random_feed(dice, count, state):
    """`state` is what its `load` events carry."""

    def spelt(*among):
        name = dice.choice(among)
        return dice.choice([name, name, name, name.upper(), f" {name}", unicodedata.normalize("NFD", name)])

    def anyone():
        return spelt(*PARTY * 4, *ENEMIES, *BYSTANDERS, "Nobody", " ", "Radio")

    def pos():
        return [dice.uniform(-2000, 2000), dice.choice([0, 300, -1500.5]), 0]

    def facts():
        values = [True, False, None, 1, 2.5, 1e-5, 1e12, "swamp", "Dark Wood", "3", "-007.50", "yes", "", "glad"]
        values += ["King's “Road” — East", "kingʼs „road‟ - east"]
        return {name: dice.choice(values) for name in dice.sample(["zone", "Chapter", "met", "boss", "mood"], 2)}

    def maybe(share=0.6, **fields):
        return {name: value for name, value in fields.items() if dice.random() < share}

    def body():
        return maybe(0.8, level=dice.randint(5, 15), max_hp=dice.choice([100, 100, 333.3, 0]), pos=pos())

    def fields(kind):
        hp, foe, members = dice.choice([0, 10, 15, 25, 60, 100]), spelt(*ENEMIES), dice.sample(PARTY, 4)
        match kind:
            case "party":
                members[3] = members[3] if dice.random() < 0.7 else anyone()
                entries = [
                    {"id": spelt(name), **body(), **maybe(0.3, kind=spelt(*PARTY, "Goblin"))} for name in members
                ]
                return {"leader": dice.choice(members), "members": entries}
            case "enemy":
                return {"id": foe, **body(), **maybe(0.7, kind=spelt(*FOES), facts=facts())}
            case "npc":
                more = maybe(kind=spelt(*FOES * 3, "Zoë"), pos=pos(), facts=facts(), max_hp=100)
                return {"id": spelt(*BYSTANDERS, "g2"), **more}
            case "facts":
                return {"set": facts(), **maybe(0.3, id=anyone())}
            case "language":
                return maybe(voice=dice.choice(LANGUAGES), text=dice.choice(LANGUAGES))
            case "load":
                return {"state": state}
            case "move":
                return {"id": anyone(), "pos": pos()}
            case "listener":
                return {"pos": pos(), "yaw": dice.uniform(-360, 360)}
            case "art":
                more = maybe(kind=dice.choice(["attack", "heal", "buff"]), targets=[anyone(), anyone()])
                return {"id": anyone(), "art": spelt(*ARTS), **more}
            case "hit":
                roll, damage = dice.choice(["hit", "hit", "critical", "blocked", "miss"]), dice.choice([0, 15, 40, 85])
                return {"id": anyone(), "target": anyone(), "roll": roll, **maybe(damage=damage, hp=hp)}
            case "health":
                return {"id": anyone(), "hp": hp}
            case "reaction":
                return {"target": anyone(), "kind": dice.choice(["break", "topple", "daze"])}
            case "revive":
                return {"id": anyone(), "target": spelt(*PARTY, *BYSTANDERS)}
            case "gauge":
                return {"bars": dice.randint(0, 3), **maybe(0.3, full=True)}
            case "level_up":
                return {"id": anyone(), "level": dice.randint(5, 15)}
            case "conversation" | "pause":
                return {"active": dice.random() < 0.2}
            case "stop":
                return maybe(id=anyone())
            case "speak":
                more = maybe(0.2, art=spelt(*ARTS), force=True, ref="é1", line=f"R{dice.randrange(50)}", facts=facts())
                category = dice.choice(["", "xenocore.voice."]) + spelt(*STORY, *STORY, "Revive.Given", "Art")
                return {"id": anyone(), "category": category, **maybe(to=anyone()), **more}
            case "engaged" | "disengaged" | "defeated" | "removed":
                return {"id": foe if dice.random() < 0.9 else anyone()}
        if kind in OWN_EVENTS:
            return {**maybe(0.9, id=anyone()), **maybe(0.4, target=anyone(), pos=pos(), art=spelt(*ARTS)), **facts()}
        return {} if kind in ("save", "won", "wiped", "reset", "ping", "describe") else {"id": anyone()}

    kinds = [*map(tag_of, KINDS), *["speak"] * 12, *["hit"] * 6, *["move", "art", "enemy", "revive", "pause"] * 2]
    kinds += OWN_EVENTS * 4
    t, events = dice.choice([0, 12.5, 1.7e9]), []
    for kind in dice.choices(kinds, k=count):
        t += dice.choice([0, 0, 0, 0, 1 / 60, 0.1, 0.25, 0.5, 1, 4, -0.1])
        added = {} if kind in ("enemy", "npc", "speak", "facts") else maybe(0.1, zone="swamp", met=True)
        events.append({**maybe(0.95, t=t), "event": kind, **added, **fields(kind)})
    return events
