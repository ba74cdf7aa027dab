import json
import tomllib

import pytest

from projects import row, run, write_project
from xeno_voice import InputError
from xeno_voice.project.config import SETTINGS, Config, load_config
from xeno_voice.tables.documents import read_toml

PAST_A_LIMIT = {
    "integer": ("gap_seconds = " + "9" * 5000, "100 digits"),
    "negative": ("gap_seconds = -" + "9_" * 5000 + "9", "100 digits"),
    "hex": ("gap_seconds = [0x" + "f" * 5000 + "]", "100 digits"),
    "binary": ("gap_seconds = {a = 0b" + "1" * 20_000 + "}", "100 digits"),
    "key": ("a." * 200_000 + "a = 1", "16 parts"),
    "quoted key": ("'a' . \"=\" . " * 1000 + "a = 1", "16 parts"),
    "heading": ("[" + "a." * 2000 + "a]", "16 parts"),
    "lists": ("a = " + "[" * 2000 + "]" * 2000, "nested deeper"),
    "tables": ("a = " + "{a = " * 2000 + "1" + "}" * 2000, "nested deeper"),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_toml_past_a_limit_is_refused_with_its_line(tmp_path, kind):
    line, cause = PAST_A_LIMIT[kind]
    (path := tmp_path / "config.toml").write_text(f"# it's mine\nnote = '''\n\"'''\n{line}\n")
    with pytest.raises(InputError, match=f"config.toml, line 4: .*{cause}"):
        load_config(path)


def test_strings_comments_and_long_lists_are_within_the_limits(tmp_path):
    noise = "[{." * 40 + " " + "9" * 200
    quoted = [f'"\\"{noise}"', f"'{noise}\\'", f'"""\n""{noise}\\\n""""', f"'''\n''{noise}''''"]
    text = "".join(f"k{n} = {value} # {noise}\n" for n, value in enumerate(quoted)) + f"path = {[[0.5, 1.5]] * 50}"
    (path := tmp_path / "a.toml").write_text(text)
    assert read_toml(path) == tomllib.loads(text)


def test_the_deepest_toml_within_the_limits_loads(tmp_path):
    key = "a." * 15
    text = f"[{key}a]\n" + f"{key}a = {{" * 16 + f"{key}gap_seconds = 2" + "}" * 16
    (path := tmp_path / "config.toml").write_text(text)
    assert load_config(path).gap_seconds == 2


@pytest.mark.parametrize("value", ["inf", "-inf", "nan", "1e999", "9" * 99, "2024-01-02", "07:30:00", "[[1]]"])
def test_a_value_that_is_no_usable_number_is_named(tmp_path, value):
    (path := tmp_path / "config.toml").write_text(f"reference_party_size = {value}")
    with pytest.raises(InputError, match=r"config\.toml, reference_party_size: "):
        load_config(path)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("rules/config.toml", ["speak", "Kael", "Art", "--mute"]),
        ("lines/voices.toml", ["synth"]),
        ("big.toml", ["fight", "big.toml"]),
    ],
)
def test_each_command_names_the_file(tmp_path, name, command):
    write_project(tmp_path, {"Kael": [row("go", "Art")]})
    (tmp_path / name).write_text("\nlevel = " + "9" * 5000)
    result = run(*command, cwd=tmp_path)
    assert result.returncode == 2
    assert f"{name.rpartition('/')[2]}, line 2: a number is longer" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("aid_given_chance = 80", "'80' should be from 0 to 1 (write eighty percent as 0.8 or 80%)"),
        ("reference_party_size = 2.5", "'2.5' should be a whole number from 1 to 64"),
        ("weak_level_gap = -1", "'-1' should be a whole number from 0 to 999"),
        ("lead_margin = '1 min'", "'1 min' should be from 0 to 5"),
        ("gap_seconds = true", "'True' is not a number"),
        ("subtitles = 'maybe'", "'maybe' should be true or false"),
        ("take_format = 'mp3'", "'mp3' should be wav, flac or ogg"),
        ("gap_second = 1", "no such setting. Did you mean gap_seconds?"),
    ],
)
def test_a_wrong_setting_is_named_with_what_it_should_be(tmp_path, line, message):
    (path := tmp_path / "config.toml").write_text(line)
    with pytest.raises(InputError) as refusal:
        load_config(path)
    assert str(refusal.value).endswith(f"config.toml, {line.split()[0]}: {message}")


def test_one_file_holds_the_runtimes_settings_and_the_bakes(tmp_path):
    text = "GapSeconds = '500 ms'\nweak_level_gap = 4.0\nshow_in_dialogue_box = 'A, B'\n[bake]\nogg_quality = '80%'"
    (path := tmp_path / "config.toml").write_text(text)
    config = load_config(path)
    assert (config.gap_seconds, repr(config.weak_level_gap), config.bake.ogg_quality) == (0.5, "4", 0.8)
    changed = {"gap_seconds": 0.5, "weak_level_gap": 4, "show_in_dialogue_box": ("A", "B"), "ogg_quality": 0.8}
    assert config.settings() == Config().settings() | changed


def test_every_default_is_a_value_that_the_file_may_hold(tmp_path):
    defaults = Config().settings()
    (path := tmp_path / "config.toml").write_text("\n".join(f"{n} = {json.dumps(defaults[n])}" for n in SETTINGS))
    assert repr(load_config(path)) == repr(Config())
