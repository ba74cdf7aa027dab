"""How many scratch takes a row is given."""

from baking import synth
from projects import row, write_project
from xeno_pipeline.takes.synth.plan import plan_scratch
from xeno_voice import load_project


def planned(root, takes=None):
    project = load_project(root)
    return sorted(take.job.take.stem for take in plan_scratch(project, list(project.cast.values()), takes).takes)


def test_a_row_is_topped_up_only_when_a_count_is_given(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]})
    assert planned(tmp_path) == ["go_1", "go_2"]
    synth(tmp_path)
    assert planned(tmp_path) == ["go_1"]
    assert planned(tmp_path, 3) == ["go_1", "go_2", "go_3"]


def test_a_deleted_take_is_read_again(tmp_path):
    synth(write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]}))
    folder = tmp_path / "lines/Kael"
    (folder / "go_2.keys.json").write_bytes((folder / "go_1.keys.json").read_bytes())
    assert planned(tmp_path) == ["go_1", "go_2"]
