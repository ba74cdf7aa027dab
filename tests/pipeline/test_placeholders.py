"""A translation keeps what the game fills in, in any form that the game would fill alike."""

from locales import write_locale
from projects import row, write_project
from xeno_pipeline.script.check.placeholders import differences
from xeno_pipeline.script.check.run import check
from xeno_voice import load_project

WOLVES = "{n, plural, one {wolf} other {# wolves}}"
WHO = "{g, select, male {He} female {She} other {They}} hit {name}"
CASES = [
    ("%d left", "Noch %1$d", ""),
    ("%s has %d", "%2$d hat %1$s", ""),
    ("%2$s and %1$i", "%d und %s", ""),
    ("%s hit %.1f", "%sn osuma %.2f", ""),
    ("%ds to go, %s", "%d s, %s", ""),
    ("%d%% sure", "%%%d emin", ""),
    ("5% luck", "%5 şans", ""),
    ("Half of it", "Die 50 %ige", ""),
    ("%(who)s and %(n)d", "%(n)d und %(who)s", ""),
    ("{} of {}", "{1} の {0}", ""),
    ("{0:N2} for {name}", "{name}, {name}: {0}", ""),
    ("Go, %1", "<ruby>行<rt>い</rt></ruby>け {i}%1{/i}", ""),
    (WOLVES, "{n, plural, one {Wolf} other {# Wölfe}}", ""),
    (WOLVES, "{n,plural, =0 {нет} one {# волк} few {# волка} other {{n} волков}}", ""),
    (WOLVES, "狼{n}匹", ""),
    (WHO, "{g, select, female {Sie} other {Er}} traf {name}", ""),
    ("{n, plural, one {%d cat} other {%d cats}}", "{n, plural, one {%d kot} few {%d koty} other {%d kotów}}", ""),
    ("%d of %d", "%d von", "lacks %d"),
    ("%lld of %@", "%lld", "lacks %@"),
    ("{} of {}", "{}", "lacks {}"),
    ("%s has %d", "%d hat %s", "another order"),
    ("%s has %d", "%2$s hat %1$d", "another order"),
    ("%s has %d", "%s hat %2$d", "numbers some"),
    ("%d left", "Noch %s", "lacks %d, and has %s"),
    ("%d left", "Noch %d von %d", "has %d, which the original has not"),
    ("Go!", "Los, {name}!", "has {name}"),
    ("Go!", "Los, %s!", "has %s"),
    ("Go, %1", "Los, %1 %2", "has %2"),
    ("<i>Go</i>", "<i>Los", "lacks </i>"),
    (WOLVES, "{anzahl, plural, one {Wolf} other {# Wölfe}}", "lacks {n}, and has {anzahl}"),
    (WOLVES, "{n, plural, one {Wolf} other {Wölfe}}", "never shows"),
    (WOLVES, "{n, plural, eins {Wolf} other {# Wölfe}}", "'eins'"),
    (WOLVES, "{n, plural, one {# Wolf}}", "no 'other'"),
    (WOLVES, "{n, plural, one {Wolf} other {# Wölfe}", "does not close"),
    (WOLVES, "{n, Mehrzahl, one {Wolf} other {# Wölfe}}", "lacks {n}"),
    (WHO, "{g, select, Mann {Er} Frau {Sie} other {Es}} traf {name}", "'Frau'"),
    ("{n, plural, other {# for {name}}}", "{n, plural, other {# für ihn}}", "lacks {name}"),
    ("{n}", "{n, plural, other {" * 500, "does not close"),
]


def test_check_faults_only_what_the_game_would_fill_wrongly(tmp_path):
    write_project(tmp_path, {"Kael": [row(f"r{at}", "Art", 0, Subtitle=case[0]) for at, case in enumerate(CASES)]})
    write_locale(tmp_path, "de", {"Kael": {f"r{at}": case[1] for at, case in enumerate(CASES)}})
    found = {each.row - 2: each.message for each in check(load_project(tmp_path)) if each.kind == "lost_placeholder"}
    for at, (original, translation, fault) in enumerate(CASES):
        assert fault in found.get(at, "") if fault else at not in found, (original, translation, found.get(at))


def test_a_placeholder_may_touch_japanese():
    assert [*differences("%1の勝ち", "%1 wins"), *differences("%1 wins", "%1の勝ち")] == []
