"""What a save changes in a loaded project, and what it leaves."""

import shutil
from contextlib import closing

import pytest

from projects import make_project, row, symlink, tone, wait_for, write_project
from xeno_voice.live.reload import Reloader
from xeno_voice.project.choosing import winning_rows


@pytest.fixture
def watched(tmp_path):
    """The project, and a way to wait for a later one of which something is true."""
    project = make_project(tmp_path, {"Kael": [row("a", "Art", 2)], "Mira": [row("a", "Art", 2)]})
    assert [take.duration for line in project.lines for take in line.takes] == [1] * 4
    with closing(Reloader(project, print)) as reloader:
        # Nothing is noticed until the watch has begun.
        wait_for(lambda: (tmp_path / "rules/config.toml").touch() or reloader.poll())
        yield project, lambda holds: wait_for(lambda: (new := reloader.poll()) and holds(new) and new)


def durations(project, name):
    return [take.duration for line in project.character(name).lines for take in line.takes]


def test_only_what_was_saved_is_read_again(watched):
    old, until = watched
    tone(old.root / "lines/Kael/a_2.wav", 0.5)
    new = until(lambda project: durations(project, "Kael") == [1, 0.5])
    assert new.character("Mira") is old.character("Mira")
    assert new.character("Kael").lines[0].takes[0] is old.character("Kael").lines[0].takes[0]


def test_a_folder_of_takes_may_be_swapped_for_another(watched):
    old, until = watched
    for name in ("a_1.wav", "a_2.wav"):
        tone(old.root / "delivery" / name, 0.25)
    (old.root / "lines/Kael").rename(old.root / "before")
    (old.root / "delivery").rename(old.root / "lines/Kael")
    assert durations(until(lambda project: durations(project, "Kael") == [0.25, 0.25]), "Mira") == [1, 1]


def test_a_character_may_come_and_go(watched):
    old, until = watched
    (old.root / "lines/Mira.csv").rename(old.root / "lines/Ash.csv")
    new = until(lambda project: project.names == ["Ash", "Kael"])
    assert not winning_rows(new, new.character("Ash"), "Art", with_takes=True)


def subtitle(project, name="Kael"):
    return project.character(name).lines[0].subtitle


def remove_and_copy(new, folder):
    shutil.rmtree(folder)
    shutil.copytree(new, folder)


def rename(new, folder):
    folder.rename(folder.with_name("before"))
    new.rename(folder)


def link(new, folder):
    folder.rename(folder.with_name("before"))
    symlink(folder, new)


@pytest.mark.parametrize("replace", [remove_and_copy, rename, link])
def test_saves_are_still_seen_after_a_switch_of_branch(watched, replace):
    old, until = watched
    branch = write_project(old.root / "branch", {"Kael": [row("a", "Art", 2, 0.5)]}, config="gap_seconds = 3\n")
    replace(branch / "rules", old.root / "rules")
    assert until(lambda project: project.config.gap_seconds == 3).character("Kael") is old.character("Kael")
    (old.root / "rules/config.toml").write_text("gap_seconds = 4\n")
    until(lambda project: project.config.gap_seconds == 4)
    shutil.rmtree(old.root / "before", ignore_errors=True)
    replace(branch / "lines", old.root / "lines")
    until(lambda project: project.names == ["Kael"] and durations(project, "Kael") == [0.5, 0.5])
    tone(old.root / "lines/Kael/a_2.wav", 0.25)
    assert until(lambda project: durations(project, "Kael") == [0.5, 0.25]).config.gap_seconds == 4


def test_a_linked_table_and_a_linked_folder_are_followed(watched):
    old, until = watched
    table, takes = old.root / "shared.csv", old.root / "delivery"
    table.write_text("Name,Category,Subtitle\na,Art,one\n")
    tone(takes / "a_1.wav", 0.5)
    symlink(old.root / "lines/Ash.csv", table)
    symlink(old.root / "lines/Ash", takes)
    until(lambda project: project.character("Ash") and durations(project, "Ash") == [0.5])
    table.write_text("Name,Category,Subtitle\na,Art,two\n")
    until(lambda project: subtitle(project, "Ash") == "two")
    (old.root / "saved").write_text("Name,Category,Subtitle\na,Art,six\n")
    (old.root / "saved").replace(table)
    until(lambda project: subtitle(project, "Ash") == "six")
    tone(takes / "a_1.wav", 0.25)
    assert until(lambda project: durations(project, "Ash") == [0.25]).character("Kael") is old.character("Kael")


@pytest.mark.parametrize("nothing", ["", "\ufeff"])
def test_an_emptied_config_means_the_defaults(watched, nothing):
    old, until = watched
    (old.root / "rules/config.toml").write_text(nothing + "gap_seconds = 3\n", encoding="utf-8")
    until(lambda project: project.config.gap_seconds == 3)
    (old.root / "rules/config.toml").write_text(nothing, encoding="utf-8")
    until(lambda project: project.config == old.config)


@pytest.mark.parametrize("setting", ['language = "pl"', 'encoding = "cp1250"'])
def test_tables_are_read_again_when_their_code_page_changes_and_takes_are_not(watched, setting):
    old, until = watched
    (old.root / "lines/Kael.csv").write_bytes("Name,Category,Subtitle\na,Art,Dziękuję\n".encode("cp1250"))
    until(lambda project: subtitle(project) == "Dziêkujê")
    (old.root / "rules/config.toml").write_text(f"{setting}\n")
    new = until(lambda project: subtitle(project) == "Dziękuję")
    assert new.character("Kael").lines[0].takes[0] is old.character("Kael").lines[0].takes[0]
