"""A take is keyed as its region speaks."""

import pytest

from xeno_pipeline.takes.words import espeak
from xeno_pipeline.takes.words.lexicon import likeliest, read_line

pytest.importorskip("espeakng_loader")


@pytest.mark.parametrize(
    ("voice", "tags"),
    [
        ("es-419", "es-419 es-mx es-ar es-us es-pr es-latn-co"),
        ("es", "es es-es es-gq"),
        ("pt", "pt pt-pt pt-ao"),
        ("pt-br", "pt-br pt-latn-br"),
        ("yue", "zh-hk zh-hant-hk zh-hans-hk zh-mo zh-hant-mo zh-yue yue yue-hant-hk"),
        ("cmn", "zh zh-cn zh-sg zh-tw zh-hant zh-hans cmn-hk"),
        ("fr-ch", "fr-ch fr-latn-ch"),
        ("fr", "fr fr-ca fr-abcdefghijkl"),
        ("nb", "no no-no nb-no nn"),
        ("he", "iw he-il"),
        (None, "xx xx-mx und"),
    ],
)
def test_a_tag_has_the_voice_of_its_region(voice, tags):
    assert {tag: espeak.voice_for(tag) for tag in tags.split()} == dict.fromkeys(tags.split(), voice)


def test_only_castilian_has_the_tongue_out():
    first = {tag: likeliest(read_line("cinco", tag, {}))[0].ways[0][0] for tag in ("es-es", "es-mx")}
    assert first == {"es-es": "TH", "es-mx": "S"}
