"""Voice and text in many languages, at run time."""

import pytest

from locales import write_locale
from projects import ask, at, row, write_project
from xeno_voice import BadEvent, InputError, Narrator, Spoke, load_project


@pytest.fixture
def game(tmp_path):
    rows = [row("go", "Art"), row("slash", "Art", Art="Slash"), row("ow", "Hurt"), row("bye", "Bye", Once="ever")]
    write_project(tmp_path, {"Kael": [*rows, row("new", "New", 0)]}, config="field_banter_interval = 0")
    write_locale(tmp_path, "pt", {"Kael": {"go": "Vamos!*", "ow": "Ai!*", "slash": "Corte!"}})
    write_locale(tmp_path, "PT_br", {"Kael": {"go": "Bora!*", "ow": ""}})
    write_locale(tmp_path, "ja", {"Kael": {"go": "いくぞ！*", "bye": "さらば*", "new": "新*"}}, "cp932")
    return tmp_path


def heard(narrator, *asked):
    narrator.update(9)
    spoke = narrator.speak("Kael", *asked)
    return (spoke.subtitle, spoke.text, spoke.take.name, spoke.voice) if spoke else spoke.reason


def test_voice_and_text_are_chosen_apart(game):
    project = load_project(game)
    assert heard(Narrator(project, voice="JA"), "Art") == ("いくぞ！", "ja", "locales/ja/lines/Kael/go_1.wav", "ja")
    assert heard(Narrator(project, voice="ja", text="en"), "Art")[:2] == ("go", "en")
    assert heard(Narrator(project, text="pt"), "Art") == ("Vamos!", "pt", "lines/Kael/go_1.wav", "en")
    assert heard(Narrator(project, voice="ja"), "New")[0] == "新"


def test_text_and_sound_fall_back_by_steps(game):
    narrator = Narrator(load_project(game), voice="pt-br")
    assert [heard(narrator, category)[1::2] for category in ("Art", "Hurt", "Bye")] == [
        ("pt-BR",) * 2,
        ("pt",) * 2,
        ("en",) * 2,
    ]


def test_a_half_dubbed_character_keeps_one_voice(game):
    assert heard(Narrator(load_project(game), voice="pt"), "Art", "Slash")[0] == "Vamos!"
    assert heard(Narrator(load_project(game), text="pt"), "Art", "Slash")[0] == "Corte!"


def test_a_switch_holds_from_the_next_line_and_memory_carries_over(game):
    narrator = Narrator(load_project(game))
    records = narrator.feed(ask(0, "Kael", "Bye"), at(0.5, "language", voice="ja")) + narrator.update(1)
    assert [(record.t, isinstance(record, Spoke) or record.cut) for record in records] == [(0, True), (1, False)]
    assert heard(narrator, "Bye") == "spent"
    narrator.feed({"event": "language", "text": "pt"})
    assert heard(narrator, "Art")[1::2] == ("pt", "ja")
    with pytest.raises(BadEvent, match="language code"):
        narrator.feed({"event": "language", "voice": "../x"})


def test_only_the_chosen_locale_is_read_and_a_broken_one_changes_nothing(game, caplog):
    (game / "locales/pt/lines/Kael.csv").write_text("Name,Subtitle\ngo,a\ngo,b\n")
    narrator = Narrator(load_project(game), voice="ja")
    narrator.feed({"event": "language", "voice": "pt"})
    assert (heard(narrator, "Art")[3], "the language stays" in caplog.text) == ("ja", True)
    with pytest.raises(InputError, match=r"Kael.csv, row 3, Name: 'go' is already translated"):
        narrator.set_language("pt")


def test_a_language_with_no_locale_is_named(game, caplog):
    assert heard(Narrator(load_project(game), voice="fr"), "Art")[1::2] == ("en", "en")
    assert "there is no locale fr, so en is used" in caplog.text


def test_a_locales_rows_never_have_another_languages_words(game):
    project = load_project(game)
    words = {tag: [line.words for line in project.in_locale(tag).lines[:3]] for tag in ("ja", "pt-BR", "en-GB")}
    assert words == {"ja": ["いくぞ！", "", ""], "pt-BR": ["Bora!", "Corte!", "Ai!"], "en-GB": ["go", "slash", "ow"]}


def test_a_locale_is_not_taken_for_a_project(game, monkeypatch):
    (game / "locales/ja/rules").mkdir()
    monkeypatch.chdir(game / "locales/ja/lines")
    assert load_project().root == game
