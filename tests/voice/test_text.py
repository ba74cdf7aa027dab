"""Text that is not Unicode is read in the code page of the project's language, or refused."""

import os

import pytest

from projects import run, write_project
from xeno_voice import InputError, load_project

SAVED_BY_EXCEL = [
    ("en", "cp1252", "Zoë’s café… £5"),
    ("en", "cp1252", "Déjà vu, ça va!"),
    ("fr", "cp1252", "« Ça y est, cœur à cœur ! »"),
    ("es", "cp1252", "¡Ánimo! ¿Qué?"),
    ("ru", "cp1251", "Вперёд!"),
    ("pl", "cp1250", "Uważaj!"),
    ("cs", "cp1250", "Příliš pozdě!"),
    ("tr", "cp1254", "Şimdi saldırın!"),
    ("el", "cp1253", "Πρόσεχε!"),
    ("ja", "cp932", "いくぞ！HPが危ない①"),
    ("zh", "gbk", "小心后面！"),
    ("zh-TW", "cp950", "小心後面！"),
    ("ko", "cp949", "조심해!"),
]


def with_table(root, subtitle, codec, config):
    write_project(root, {}, config=config)
    (root / "lines/Kael.csv").write_bytes(f'Name,Category,Subtitle\r\na,Art,"{subtitle}"\r\n'.encode(codec))
    return root


@pytest.mark.parametrize(("language", "codec", "text"), SAVED_BY_EXCEL)
def test_a_table_is_in_the_code_page_of_its_language_or_of_the_setting(tmp_path, language, codec, text):
    for config in (f'language = "{language}"', f'encoding = "{codec}"'):
        assert load_project(with_table(tmp_path, text, codec, config)).lines[0].subtitle == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_whatever_the_setting(tmp_path, codec):
    assert load_project(with_table(tmp_path, "Вперёд!", codec, "encoding = 932")).lines[0].subtitle == "Вперёд!"


@pytest.mark.parametrize(
    ("language", "codec", "text"),
    [
        *(("en", codec, text) for _, codec, text in SAVED_BY_EXCEL if codec != "cp1252"),
        ("ru", "cp1252", "Déjà vu, ça va!"),
        ("ja", "cp1251", "Вперёд, друзья!"),
        ("pl", "cp1251", "Вперёд!"),
        ("en", "utf-16-le", "Go!"),
    ],
)
def test_text_from_another_code_page_is_refused(tmp_path, language, codec, text):
    with pytest.raises(InputError, match=r"Kael.csv, line \d: .*set language or encoding"):
        load_project(with_table(tmp_path, text, codec, f'language = "{language}"'))


def test_a_config_is_in_the_code_page_that_it_names(tmp_path):
    write_project(tmp_path, {})
    text = '# Настройки озвучки\nlanguage = "ru"\nshow_in_dialogue_box = ["Сюжет"]'
    (tmp_path / "rules/config.toml").write_bytes(text.encode("cp1251"))
    assert load_project(tmp_path).config.show_in_dialogue_box == ("Сюжет",)


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_named(tmp_path, name):
    with pytest.raises(InputError, match=r"encoding: .* should be a code page"):
        load_project(write_project(tmp_path, {}, config=f'encoding = "{name}"'))


def test_redirected_output_is_utf_8(tmp_path):
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "いくぞ" in run("--project", with_table(tmp_path, "いくぞ", "utf-8", ""), "script", env=as_on_windows).stdout
