import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recordings import WORDS, bake, bake_one, opening, phrase
from xeno_pipeline.takes.lips.poses import POSES
from xeno_pipeline.takes.words import english, espeak
from xeno_pipeline.takes.words.lexicon import likeliest, read_line


def phones(text, language="en", **own):
    return " ".join(phone for word in likeliest(read_line(text, language, own)) for phone in word.ways[0])


def every_word(text, language):
    return [word for choice in read_line(text, language, {}) for reading in choice for word in reading]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("[shouts] Don’t!", "don't"),
        ("*sighs* Fine. (quietly) <b>Go</b>", "fine go"),
        ("I *never* lose", "i never lose"),
        ("Well *coughs* no", "well no"),
        ("Lv. 99", "level ninety nine"),
        ("The 21st, 1,200.5%", "the twenty first one thousand two hundred point five percent"),
        ("Nooooo—stop…", "no stop"),
        ("I *always* win.", "i always win"),
        ("That costs $300.", "that costs three hundred dollars"),
        ("£1, €2.50 or $5 million", "one pound two euros and fifty cents or five million dollars"),
        ("Back in 1999, at 5:05", "back in nineteen ninety nine at five oh five"),
        ("2024-03-05", "march fifth twenty twenty four"),
        ("Call the UAV!", "call the u a v"),
        ("Behind you! #line:0a1b2c #loud", "behind you"),
        ("【Back Slash】", "back slash"),
        ("Café", "cafe"),
        ("(He is late again.)", "he is late again"),
    ],
)
def test_lines_as_writers_type_them(typed, said):
    assert phones(typed) == phones(said) != ""


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Haaaah", "HH AA"), ("Zorbim", "Z AO R B IH M"), ("Phemble's", "F EH M B AH L Z"), ("goin'", "G OW IH N")],
)
def test_invented_words(word, expected):
    assert phones(word) == expected


def test_cries_are_told_from_words():
    assert all(map(english.is_cry, ["Haaaah", "Urgh", "Hyah", "Ugh", "Ngh", "Hmph", "Ha", "Oof"]))
    assert not any(map(english.is_cry, ["Go", "No", "Fire", "You", "Her", "High", "Off"]))


def test_a_projects_own_pronunciations_win():
    assert phones("Kael's Mira, Miranda", kael="K AY EH L", mira="meera") == f"K AY EH L M IY R AA {phones('Miranda')}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("いくぞ！", "IY K UH Z OW"),
        ("覚悟しろ", "K AA K UH G OW SH IY L OW"),
        ("私は", "W AA T AA SH IY W AA"),
        ("ｶﾞﾝﾊﾞｯﾃ", "G AA M B AA T EH"),
        ("ファイアー", "F AA IY AA"),
        ("<ruby>魔法<rp>(</rp><rt>まほう</rt><rp>)</rp></ruby>", "M AA HH OW"),
        ("本気《マジ》だ", "M AA JH IY D AA"),
        ("【魔法】", "M AA HH OW"),
        ("（叫ぶ）10", "JH Y UH"),
    ],
)
def test_japanese(text, expected):
    pytest.importorskip("janome")
    assert phones(text, "ja") == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("cs", "s tebou v lese k domu", "S T EH B OW V L EH S EH K D OW M UW"),
        ("cs", "Hmmm, neee", "M N EH"),
        ("pt-br", "de que", "JH IY K IY"),
        ("zh", "十", "SH IH"),
        ("fr", "les amis", "L EH Z AA M IY"),
    ],
)
def test_other_languages_are_read_a_phrase_at_a_time(language, text, expected):
    pytest.importorskip("espeakng_loader")
    assert phones(text, language) == expected


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("sword", "Mira: Keep your sword up and stay behind me. #line:0a1b2c"),
        ("sword", "Keep your sword up: and *stay* behind me *shrugs*"),
        ("sword", "*Keep* Your sword up (he hisses) (and stay behind me)"),
        ("sword", "Keep your sword UP 【Iron Wall】 and stay behind me"),
        ("take_two", "Take: 2"),
        ("take_two", "Captain Mira: Take II"),
    ],
)
def test_the_sound_chooses_between_readings(tmp_path, name, typed):
    (result, keys), (_, spelt) = (
        bake_one(tmp_path / str(at), phrase(name), words=words) for at, words in enumerate([typed, WORDS[name]])
    )
    assert (result.report["keyed_by"], result.flags) == ("words", [])
    assert [word.lower() for *_, word in keys.notes["words"]] == [word.lower() for *_, word in spelt.notes["words"]]
    assert keys.curves == spelt.curves


@given(st.text(max_size=40), st.sampled_from(["en", "en", "ja", "ru"]))
def test_any_text_gives_only_phones_that_the_model_has(text, language):
    if language != "en":
        pytest.importorskip("espeakng_loader")
    assert all(way and set(way) <= set(POSES) for word in every_word(text, language) for way in word.ways)


@given(st.lists(st.sampled_from([*"0159$€.,:/-# skm", "00", "1999", "th", " million", "٣", "9" * 15]), max_size=8))
def test_anything_like_a_number_can_be_read(pieces):
    assert all(word.ways for word in every_word("".join(pieces), "en"))


@pytest.mark.parametrize(("language", "words"), [("ru", "Папа купил бумагу"), ("de", "Bleib bei mir, Bruder")])
def test_a_line_in_another_language_is_keyed_by_its_words(tmp_path, needs, language, words):
    needs("espeak-ng")
    pytest.importorskip("espeakng_loader")
    subprocess.run(["espeak-ng", "-v", language, "-s", "140", "-w", tmp_path / "a.wav", words], check=True)
    (tmp_path / "a.txt").write_text(words, encoding="utf-16")
    assert bake(tmp_path / "a.wav", tmp_path / "out", language=language)["a"].report["keyed_by"] == "words"


def test_without_the_extra_the_sound_is_keyed_and_the_take_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(espeak, "voice_for", lambda language: None)
    result, keys = bake_one(tmp_path, phrase("go"), words="Вперёд!", language="ru")
    assert (result.report["keyed_by"], result.flags) == ("sound", ["no_language"])
    assert opening(keys).max() > 0.4
