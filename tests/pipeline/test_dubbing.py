"""Baking, scratch voices and the actor's script, in a project with locales."""

import csv
import json

import pytest

from locales import write_locale
from projects import row, run, write_project
from recordings import save, silence, vowel
from xeno_pipeline.script.actor_script import cues
from xeno_pipeline.takes.bake.languages import plan_languages
from xeno_pipeline.takes.review import curate
from xeno_pipeline.takes.synth.plan import plan_all_scratch
from xeno_voice import VoiceError, load_project


def record(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    save(path, silence(0.1), vowel(0.4), silence(0.1))
    return path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture
def root(tmp_path):
    rows = [row("hi", "Art", 0, Subtitle="Hello", Spoken="Hiya"), row("ow", "Art", 0, Takes="Ow1")]
    write_project(tmp_path, {"Kael": rows})
    write_locale(tmp_path, "cs", {"Kael": {"hi": "Ahoj"}})
    write(tmp_path / "locales/de/lines/Kael.csv", "never read by a bake")
    write(tmp_path / "rules/pronunciations.csv", "Word,Say\nKael,kale")
    write(tmp_path / "locales/cs/rules/pronunciations.csv", "Word,Say\nAhoj,ahoi")
    for place in ("recordings/Kael/hi", "locales/cs/recordings/Kael/hi", "locales/cs/recordings/Kael/Ow1"):
        record(tmp_path / f"{place}.wav")
    return tmp_path


def planned(root, voice=None, **given):
    jobs = plan_languages(load_project(root), voice, given).jobs
    return {j.take.relative_to(root).as_posix(): (j.settings.language, j.subtitle, [*j.pronunciations]) for j in jobs}


def test_each_take_has_the_words_and_pronunciations_of_its_own_language(root):
    czech = {
        "locales/cs/lines/Kael/hi.wav": ("cs", "Ahoj", ["ahoj"]),
        "locales/cs/lines/Kael/Ow1.wav": ("cs", "", ["ahoj"]),
    }
    assert planned(root) == {"lines/Kael/hi.wav": ("en", "Hiya", ["kael"])} | czech
    assert planned(root, language="fr").items() > czech.items()
    assert planned(root, "CS") == czech
    assert list(planned(root, "en")) == ["lines/Kael/hi.wav"]
    with pytest.raises(VoiceError, match="no locale cz"):
        planned(root, "cz")


def test_only_what_was_reworded_is_baked_again_and_listed_as_a_pickup(root):
    write(root / "locales/tlh/lines/Kael.csv", "Name,Subtitle\nhi,nuqneH")  # which espeak-ng does not know
    record(root / "locales/tlh/recordings/Kael/hi.wav")
    assert "4 takes into lines/, locales/cs/lines/, locales/tlh/lines/" in run("--project", root, "bake").stdout
    write(root / "locales/cs/lines/Kael.csv", "Name,Subtitle,Spoken\nhi,Ahoj,Nazdar")
    write(root / "lines/Kael.csv", (root / "lines/Kael.csv").read_text().replace("Hello", "Good day"))
    takes = json.loads(run("--project", root, "bake", "--json").stdout)["takes"]
    assert [take["take"] for take in takes if take["status"] == "baked"] == [str(root / "locales/cs/lines/Kael/hi.wav")]
    project = load_project(root)
    assert not next(cues(project, project.character("Kael"))).pickup
    run("--project", root, "script", "--pickups", "--voice", "cs", "-o", root / "s.csv")
    (cue,) = csv.DictReader((root / "s.csv").read_text("utf-8-sig").splitlines())
    assert (cue["Line"], cue["Original"]) == ("Nazdar", "Hiya")
    assert cue["Pickup"] == "reworded; was: Ahoj; stale; the original was: Hello"
    assert float(cue["Original Seconds"]) == pytest.approx(project.lines[0].takes[0].duration, abs=0.01)


def test_a_folder_baked_into_a_locale_is_keyed_to_its_words(root, tmp_path_factory):
    raw = record(tmp_path_factory.mktemp("raw") / "hi_2.wav").parent
    done = run("bake", raw, "-o", root / "locales/cs/lines/Kael", cwd=raw)
    assert done.returncode == 0, done.stderr
    assert json.loads((root / "locales/cs/lines/Kael/hi_2.keys.json").read_text())["made"]["wording"] == "Ahoj"


@pytest.mark.parametrize(("folders", "is_noted"), [(("cs", "nl"), True), (("day1", "day2"), False), (("cs",), False)])
def test_languages_in_subfolders_are_noted(root, folders, is_noted):
    for folder in folders:
        record(root / f"recordings/Kael/{folder}/hi_1.wav")
    assert any("one bag" in note for note in plan_languages(load_project(root), None, {}).notes) == is_noted


def test_a_locale_gets_scratch_takes_only_where_it_names_a_voice(root):
    def texts(voice=None):
        return {(t.text, t.voice.model[:2]) for t in plan_all_scratch(load_project(root), (), None, voice).takes}

    assert texts() == {("Hiya", "en"), ("ow", "en")}
    with pytest.raises(VoiceError, match="should name a voice"):
        texts("cs")
    write(root / "locales/cs/lines/voices.toml", '[Kael]\nmodel = "cs_CZ-jirka-medium"')
    assert texts() == {("Hiya", "en"), ("ow", "en"), ("Ahoj", "cs")}
    write(root / "locales/cs/lines/voices.toml", "[Kael]\npitch = 2")
    with pytest.raises(VoiceError, match="needs a model that speaks cs"):
        texts()


def test_a_recording_is_added_to_a_row_that_the_locale_has_not_translated(root):
    table, data = (root / "lines/Kael.csv").read_bytes(), (root / "recordings/Kael/hi.wav").read_bytes()
    curate.add_recording(load_project(root).in_locale("cs"), "Kael", "ow", "new.wav", data)
    assert [take.name for take in load_project(root).in_locale("cs").lines[1].takes] == [
        "locales/cs/lines/Kael/ow_1.wav"
    ]
    assert (root / "lines/Kael.csv").read_bytes() == table
