import pytest

from projects import at, make_project, narrate, row
from xeno_voice.present.hints import hints


@pytest.mark.parametrize("category", [None, "Art"])
def test_a_row_that_is_asked_for_by_name_gets_a_hint_about_that_row(tmp_path, category):
    project = make_project(tmp_path, {"Kael": [row("Back Slash", "Art"), row("Unrecorded", "Art", takes=0)]})
    asked = [at(0, "speak", id="Kael", category=category, line=line) for line in ("Bak Slash", "unrecorded")]
    mistyped, silent = (hints(project, record) for record in narrate(project, asked))
    assert mistyped == ["Did you mean Back Slash?"]
    assert ["no take of Unrecorded plays" in hint for hint in silent] == [True]


def test_an_art_whose_only_row_has_no_weight_is_not_suggested(tmp_path):
    project = make_project(tmp_path, {"Kael": [row("slash", "Art", Art="Slash", Weight="0")]})
    (dropped,) = narrate(project, [at(0, "speak", id="Kael", category="Art", art="Slash")])
    assert hints(project, dropped) == ["slash has a Weight of 0; ask for it with --line."]
