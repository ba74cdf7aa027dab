"""What a column of a script holds, by its title in any of the languages that scripts are usually written in."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from xeno_pipeline.script.draft.language_titles import language_named, words_in
from xeno_voice.core.names import squash


class Holds(Enum):
    FILE = auto()
    KEY = auto()  # a file's name too, but the title could itself be one
    CHARACTER = auto()
    PERSON = auto()  # the character or the actor
    LANGUAGE = auto()  # of each row
    WORDS = auto()
    ORIGINAL = auto()
    TRANSLATION = auto()
    OTHER = auto()


# Of two columns that hold the same, the one whose title comes first here is read.
_TITLES = {
    Holds.FILE: """file filename files filenames path filepath audiofile audiofilename soundfile wavfile vofile
        datei dateiname audiodatei fichier nomdufichier nomdefichier fichieraudio archivo nombredearchivo
        nombredelarchivo fichero nomefile nomedelfile arquivo nomedoarquivo ficheiro bestand bestandsnaam plik
        nazwapliku soubor názevsouboru súbor fájl fájlnév fil filnamn filnavn tiedosto fișier dosya dosyaadı αρχείο файл
        имяфайла ファイル ファイル名 文件 文件名 檔案 檔名 檔案名稱 파일 파일명 파일이름""",
    Holds.KEY: """recording audio take name id key lineid stringid textid cue asset assetname wav
        aufnahme schlüssel nom clé nombre clave nome naam nazwa název имя ключ 名前 名称 이름""",
    Holds.CHARACTER: """character charactername char speaker speakername
        figur charakter rolle personnage rôle personaje personaggio
        personagem personage postać postava szereplő karakter karaktär hahmo персонаж роль キャラクター キャラクター名
        キャラ キャラ名 役名 角色 角色名 캐릭터""",
    Holds.PERSON: "who role member actor voice sprecher locuteur hablante spreker 話者 说话人 화자",
    Holds.LANGUAGE: "language lang locale sprache langue idioma lingua taal język jazyk язык 言語 语言 언어",
    Holds.WORDS: """subtitle subtitles text words transcript line lines dialogue dialog sentence script
        untertitel zeile texte réplique soustitre texto diálogo subtítulo testo battuta fala tekst kwestia replika
        replik teksti szöveg metin κείμενο текст реплика セリフ 台詞 テキスト 字幕 台词 文本 대사 텍스트""",
    Holds.ORIGINAL: """original source ausgangstext quelltext originaltext originale origineel oryginał originál
        оригинал 原文 원문""",
    Holds.TRANSLATION: """translation translated target localized localised localization localisation adaptation dub
        übersetzung zieltext traduction traducción traduzione tradução vertaling tłumaczenie překlad preklad fordítás
        översättning oversættelse oversettelse käännös traducere çeviri μετάφραση перевод переклад 翻訳 訳文 翻译 译文
        翻譯 譯文 번역""",
}
_KNOWN = {
    squash(title): (holds, rank) for holds, titles in _TITLES.items() for rank, title in enumerate(titles.split())
}
SPEECH = (Holds.ORIGINAL, Holds.TRANSLATION, Holds.WORDS)  # `Source Text` is the first of these that it names


@dataclass(frozen=True)
class Title:
    """`at` is the column's index, `rank` its place in `_TITLES`, and `language` the tag of any that it names."""

    at: int
    text: str
    holds: Holds
    rank: int = 0
    language: str = ""


def read_title(at: int, text: str, languages: tuple[str, ...]) -> Title:
    """`languages` are the tags of those that are expected. What is in brackets may say which: `Text (DE)`."""
    text = text.strip()
    head = re.split(r"[(\[/]", text)[0]
    holds, rank = _KNOWN.get(squash(head), (Holds.OTHER, len(_KNOWN)))
    if holds not in (*SPEECH, Holds.OTHER) and not (at and text in languages):  # `id` may be Indonesian
        return Title(at, text, holds, rank)
    kinds = {_holds(word) for word in words_in(text)}
    holds = next((kind for kind in SPEECH if kind in kinds), Holds.WORDS)
    in_all, in_head = _other_words(text), _other_words(head)
    if not words_in(head) or (in_head and not language_named(in_head, languages)):
        return Title(at, text, Holds.OTHER)  # such as `German notes`
    in_brackets = [word for word in in_all if word not in in_head]
    tags = (language_named(words, languages) for words in (in_all, in_brackets, in_head) if words)
    return Title(at, text, holds, rank, next(filter(None, tags), ""))


def speaks_of_words(text: str) -> bool:
    """Whether it has a word such as Text or Translation in it, as `Deutscher Text` has."""
    return any(_holds(word) in SPEECH for word in words_in(text))


def _holds(word: str) -> Holds:
    return _KNOWN.get(squash(word), (Holds.OTHER, 0))[0]


def _other_words(text: str) -> list[str]:
    """Those that could name a language, as `DE` does in `Source Text DE`."""
    return [word for word in words_in(text) if _holds(word) not in SPEECH]
