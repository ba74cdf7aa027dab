"""Files as recorders, browsers, pipes and `cat` leave them: each is read whole, or named as cut short."""

import io
import subprocess
import sys
import tracemalloc
from contextlib import suppress

import av
import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from recordings import RATE, assert_on_level, bake, phrase, save, silence
from xeno_cli.studio.takes.detail import as_wav
from xeno_pipeline.takes.audio.decode import decode
from xeno_pipeline.takes.audio.sound import BLOCK, BadRecording
from xeno_voice.audio.files import BadAudio, duration_of, read_audio
from xeno_voice.project.takes import Take
from xeno_voice.sound.clips import FULL_SCALE, Clips

HZ = 48_000
VOICE = soxr.resample(np.concatenate([silence(0.2), 0.5 * phrase("sword"), silence(0.2)]), RATE, HZ)
SECONDS = len(VOICE) / HZ
# ffmpeg's options for each form. One that ends in "-" is written to a pipe, so its header cannot be mended.
FORMS = {
    "wav": "-f wav",
    "rf64": "-rf64 always -f wav",
    "w64": "-f w64",
    "au": "-f au",
    "aiff": "-f aiff",
    "flac": "-f flac",
    "ogg": "-c:a libvorbis -f ogg",
    "opus": "-f opus",
    "mp3": "-q:a 2 -f mp3",
    "tagged mp3": "-write_id3v1 1 -metadata title=Sword -f mp3",
    "m4a": "-f ipod",
    "m4a, index first": "-movflags faststart -f ipod",
    "aac": "-f adts",
    "webm": "-f webm",
    "flac in ogg": "-c:a flac -f ogg",
    "piped wav": "-f wav -",
    "piped aiff": "-f aiff -",
    "piped flac": "-f flac -",
    "piped mp3": "-q:a 2 -f mp3 -",
    "piped steady mp3": "-b:a 128k -f mp3 -",
    "piped webm": "-f webm -",
    "small mp3": "-ar 22050 -ac 2 -f mp3",
    "tiny piped mp3": "-ar 11025 -q:a 2 -f mp3 -",
    "small ogg": "-ar 22050 -ac 2 -c:a libvorbis -f ogg",
}
NO_STATED_DELAY = {"aac", "piped mp3", "piped steady mp3", "tiny piped mp3"}


@pytest.fixture(scope="module")
def made():
    return {}


@pytest.fixture
def encoded(made, needs, tmp_path_factory):
    """The voice's bytes in a form."""
    needs("ffmpeg")

    def encode(form):
        if form not in made:
            folder, options = tmp_path_factory.mktemp("form"), FORMS[form].split()
            source, out = save(folder / "in.wav", VOICE, rate=HZ), [] if options[-1] == "-" else [folder / "out"]
            done = subprocess.run(["ffmpeg", "-nostdin", "-i", source, *options, *out], capture_output=True, check=True)
            made[form] = out[0].read_bytes() if out else done.stdout
        return made[form]

    return encode


def written(folder, data, name="a.wav"):
    (folder / name).write_bytes(data)
    return folder / name


def wav_claiming(size, samples=VOICE, **options):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, HZ, format="WAV", **options)
    data = bytearray(buffer.getvalue())
    at = data.index(b"data") + 4
    data[4:8], data[at : at + 4] = min(size + at - 4, 2**32 - 1).to_bytes(4, "little"), size.to_bytes(4, "little")
    return bytes(data)


def without_end_flag(ogg):
    at = ogg.rindex(b"OggS")
    page, checksum = bytearray(ogg[at:]), 0
    page[5], page[22:26] = page[5] & ~4, bytes(4)
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104C11DB7 if checksum >> 31 else 0)
    page[22:26] = checksum.to_bytes(4, "little")
    return ogg[:at] + page


def by_the_libraries_alone(path):
    """The seconds that libsndfile and FFmpeg each read. One that raises an error gives none."""
    lengths = []
    with suppress(soundfile.SoundFileError, ValueError), soundfile.SoundFile(path) as sound:
        lengths.append(len(sound.read(round(10 * SECONDS * HZ))) / sound.samplerate)
    with suppress(av.FFmpegError), av.open(path) as container:
        lengths.append(sum(frame.samples / frame.sample_rate for frame in container.decode(audio=0)))
    return lengths


def assert_holds_voice(sound, at=0.0, within=0.001):
    part = sound.at_rate(HZ).samples[round(at * HZ) :][: len(VOICE) + HZ // 5]
    match = signal.correlate(part, VOICE) / (VOICE @ VOICE)
    assert match.max() > 0.6  # ffmpeg takes 3 dB off when it makes stereo
    assert abs(match.argmax() - len(VOICE) + 1) / HZ <= within


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_whole_and_on_time_whatever_its_name(tmp_path, encoded, form):
    recording = decode(path := written(tmp_path, encoded(form)))
    assert_holds_voice(recording.sound, within=0.11 if form in NO_STATED_DELAY else 0.001)
    assert SECONDS - 0.001 <= recording.sound.duration <= SECONDS + (0.2 if form in NO_STATED_DELAY else 0.025)
    assert duration_of(path) == recording.sound.duration
    assert not recording.breaks_off


@pytest.mark.parametrize(
    "forms",
    [
        ["mp3"] * 3,
        ["tagged mp3"] * 3,
        ["piped mp3"] * 3,
        ["mp3", "small mp3", "piped steady mp3"],
        ["ogg"] * 3,
        ["opus", "opus"],
        ["small ogg", "opus", "flac in ogg"],
    ],
    ids=" + ".join,
)
def test_joined_files_are_read_to_the_last(tmp_path, encoded, forms):
    lengths = [duration_of(written(tmp_path, encoded(form))) for form in forms]
    sound = decode(written(tmp_path, b"".join(map(encoded, forms)))).sound
    assert sound.duration == pytest.approx(sum(lengths), abs=0.001)
    for count, form in enumerate(forms):
        assert_holds_voice(sound, sum(lengths[:count]), 0.03 if form in NO_STATED_DELAY else 0.001)


@pytest.mark.parametrize("size", [0, 9600, 2_000_000_000, 0x7FFF_FFFF, 0xFFFF_FFFF])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT"])
def test_a_wav_with_the_wrong_size_gives_the_very_samples_of_a_right_one(tmp_path, size, subtype):
    voice = VOICE[: 100_000 + (subtype == "PCM_24")]  # an odd count of bytes, so the chunk is padded
    right = decode(save(tmp_path / "right.wav", voice, rate=HZ, subtype=subtype)).sound.samples
    wrong = decode(written(tmp_path, wav_claiming(size, voice, subtype=subtype))).sound.samples
    assert np.array_equal(wrong, right)


@pytest.mark.parametrize("after", [b"LIST\0\x20\0\0" + b"x" * 0x2000, b"ID3\3\0" + b"x" * 9000, bytes(9000)], ids=len)
def test_what_follows_a_wavs_samples_is_not_sound(tmp_path, after):
    assert duration_of(written(tmp_path, wav_claiming(2 * len(VOICE)) + after)) == SECONDS


@pytest.mark.parametrize("form", ["ogg", "opus"])
def test_a_whole_ogg_without_its_end_flag_is_baked(tmp_path, encoded, form):
    path = written(tmp_path, without_end_flag(encoded(form)), "a.ogg")
    assert duration_of(path) == pytest.approx(SECONDS, abs=0.03)
    assert not decode(path).breaks_off
    assert_on_level(bake(path, tmp_path / "out")["a"].job.take)


@pytest.mark.parametrize("form", [form for form in FORMS if form not in ("piped wav", "piped aiff")])
def test_a_file_that_was_cut_short_is_named(tmp_path, encoded, form):
    data = encoded(form)
    for share in (0.31, 0.67, 0.9):
        path = written(tmp_path, data[: round(len(data) * share) | 1])
        with pytest.raises(BadRecording, match="cut short"):
            decode(path)
        with pytest.raises(BadAudio, match="cut short"):
            read_audio(path)


@pytest.mark.parametrize("form", ["wav", "w64", "au", "aiff", "ogg", "opus", "piped mp3", "piped webm"])
def test_the_libraries_alone_read_part_of_a_file_that_was_cut_short_and_raise_nothing(tmp_path, encoded, form):
    path = written(tmp_path, encoded(form)[: round(len(encoded(form)) * 0.67) | 1])
    lengths = by_the_libraries_alone(path)
    assert len(lengths) == (1 if "webm" in form else 2)  # libsndfile reads no WebM
    assert 0 < min(lengths) <= max(lengths) < 0.7 * SECONDS
    with pytest.raises(BadAudio, match="cut short"):
        read_audio(path)


@pytest.mark.parametrize("kind", ["joined mp3s", "joined oggs", "a wav's size is too small", "a wav lacks padding"])
def test_neither_library_alone_reads_all_of_a_file_that_we_do(tmp_path, encoded, kind):
    wav = wav_claiming(2 * len(VOICE))
    data, seconds = {
        "joined mp3s": (encoded("mp3") + encoded("small mp3"), 2 * SECONDS),
        "joined oggs": (encoded("small ogg") + encoded("opus"), 2 * SECONDS),
        "a wav's size is too small": (wav_claiming(9600), SECONDS),
        "a wav lacks padding": (wav[:36] + b"LIST\x0f\0\0\0INFOISFT\3\0\0\0ab\0" + wav[36:], SECONDS),
    }[kind]
    path = written(tmp_path, data)
    assert max(by_the_libraries_alone(path), default=0) < 0.6 * seconds
    assert duration_of(path) == pytest.approx(seconds, abs=0.001)


def test_a_cut_that_no_framing_shows_is_told_by_the_sound(tmp_path, encoded):
    loudest = int(np.abs(VOICE).argmax())
    assert decode(written(tmp_path, wav_claiming(0, VOICE[:loudest]))).breaks_off
    steady = encoded("piped steady mp3")
    frames_after = (len(VOICE) - loudest) // 1152
    assert decode(written(tmp_path, steady[: -384 * frames_after])).breaks_off
    assert not decode(save(tmp_path / "tight.wav", VOICE[:loudest], rate=HZ)).breaks_off


def test_an_mp3_cut_between_frames_is_short_of_its_header(tmp_path, encoded):
    with pytest.raises(BadRecording, match="cut short"):
        decode(written(tmp_path, encoded("tagged mp3")[: -128 - 192 * 3]))


def test_a_damaged_file_raises_nothing_but_our_own_error(tmp_path, encoded):
    files = [encoded(form) for form in FORMS]

    @settings(max_examples=150)
    @given(st.sampled_from(files), st.integers(0, 300), st.binary(max_size=6), st.integers(0, 30_000))
    def check(data, at, damage, length):
        try:
            sound = decode(written(tmp_path, (data[:at] + damage + data[at + len(damage) :])[:length])).sound
        except BadRecording:
            return
        assert np.isfinite(sound.samples).all()

    check()


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nother.wav\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "playlist"],
)
def test_a_list_of_other_files_is_not_followed(tmp_path, monkeypatch, script):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.wav", VOICE, rate=HZ)
    with pytest.raises(BadRecording, match="not audio"):
        decode(written(tmp_path, script.encode(), "a.m3u8"))


def test_a_stream_of_unknown_length_is_held_to_the_limit_and_never_in_memory_whole(tmp_path):
    channels = np.resize(VOICE, (8 * BLOCK, 8))
    path = written(tmp_path, wav_claiming(0, channels))
    with pytest.raises(BadRecording, match=r"limit of 0\.5 minutes"):
        decode(path, 30)
    assert 30 < duration_of(path, limit=30) < 35
    tracemalloc.start()
    length = len(decode(path).sound.samples)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == len(channels)
    assert most < 0.7 * channels.nbytes


@pytest.mark.parametrize("forms", [["piped mp3"], ["ogg", "ogg"], ["piped flac"], ["webm"]], ids=" + ".join)
def test_a_take_that_was_dropped_in_is_played_whole(tmp_path, encoded, forms):
    path, take = written(tmp_path, b"".join(map(encoded, forms))), Take(tmp_path, "a.wav")
    whole = decode(path).sound.samples
    clip, finish = Clips(HZ).begin(take)
    finish()
    assert np.abs(clip / FULL_SCALE - whole).max() < 0.002
    assert np.abs(soundfile.read(io.BytesIO(as_wav(take)))[0] - whole).max() < 0.002


def test_an_ordinary_take_is_read_without_loading_ffmpegs_libraries(tmp_path):
    paths = [save(tmp_path / f"a.{suffix}", phrase("go")) for suffix in ("wav", "flac", "ogg", "aiff", "mp3")]
    program = (
        "import pathlib, sys; from xeno_voice.audio.files import read_audio;"
        "print([len(read_audio(pathlib.Path(name))[0]) for name in sys.argv[1:]], 'av' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program, *paths], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == f"{[len(phrase('go'))] * 5} False"


def test_a_tag_that_is_not_utf_8_does_not_matter(tmp_path, encoded):
    tag = b"TAG" + "Déjà vu".encode("cp1252").ljust(125, b"\0")
    data = encoded("piped flac").replace(b"encoder=La", "encoder=éà".encode("cp1252"))
    assert duration_of(written(tmp_path, data)) == SECONDS
    assert duration_of(written(tmp_path, encoded("piped mp3") + tag)) == pytest.approx(SECONDS, abs=0.06)
