"""The quick reading of a take's length agrees with decoding it, or declines."""

import pytest
import soundfile

from recordings import noise
from xeno_voice.audio.files import duration_of
from xeno_voice.audio.headers import header_of


@pytest.mark.parametrize("seconds", [0.05, 1.2345, 20])
@pytest.mark.parametrize(
    ("name", "form"),
    [
        *((f"a.{suffix}", {}) for suffix in ("wav", "flac", "ogg")),
        ("a.wav", {"subtype": "FLOAT", "format": "WAVEX"}),
        ("a.opus", {"subtype": "OPUS", "format": "OGG"}),
    ],
)
def test_a_stated_length_is_the_true_one(tmp_path, name, form, seconds):
    soundfile.write(path := tmp_path / name, noise(seconds, -20), 16_000, **form)
    assert header_of(str(path))[0] == pytest.approx(duration_of(path), abs=1e-4)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg"])
def test_a_file_that_is_cut_short_or_joined_states_none(tmp_path, name):
    soundfile.write(path := tmp_path / name, noise(1, -20), 16_000)
    whole = path.read_bytes()
    for data in (b"", whole[:5], whole[:30], whole[:-9], whole + whole):
        path.write_bytes(data)
        assert header_of(str(path))[0] is None
