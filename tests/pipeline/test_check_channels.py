from projects import row, with_rules
from xeno_pipeline.script.check.rule_names import doubtful_rules


def test_a_mistyped_channel_is_doubted_and_a_new_one_is_not(tmp_path):
    channels = ["prty", "Enemis", "radio", "radio", "raido", "radio 2", "team_a", "team_b", "enemies"]
    rules = "".join(f"C{number},{channel}\n" for number, channel in enumerate(channels))
    rows = [row(f"c{number}", f"C{number}", takes=0) for number in range(len(channels))]
    assert doubtful_rules(with_rules(tmp_path, {"Kael": rows}, f"Category,Channel\n{rules}"), ()) == {
        2: "the channel prty looks like party",
        3: "the channel Enemis looks like enemies",
        6: "the channel raido looks like radio",
    }
