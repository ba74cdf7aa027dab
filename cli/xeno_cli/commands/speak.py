"""xeno-voice speak"""

from pathlib import Path
from typing import Any

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("member", shell_complete=options.members)
@click.argument("category", required=False, shell_complete=options.categories)
@click.argument("art", required=False, shell_complete=options.arts)
@click.option(
    "--line", metavar="ROW", shell_complete=options.rows, help="Ask for the row with this Name, instead of a category."
)
@options.facts
@click.option("--to", metavar="ALLY", shell_complete=options.members, help="Name the ally who is spoken to.")
@click.option("--force", is_flag=True, help="Play the line whatever the rules say.")
@click.option(
    "--companion",
    is_flag=True,
    help="Treat the speaker as a companion instead of the leader, so that AI Chance applies.",
)
@options.voice
@options.text
@options.connect
@options.out
@options.mute
@options.log
@options.seed
@options.device
@options.vmc
@options.vrm1
@options.rig
@click.pass_obj
def speak(
    folder: Path | None,
    /,
    member: str,
    category: str | None,
    art: str | None,
    line: str | None,
    facts: tuple[str, ...],
    to: str | None,
    force: bool,
    companion: bool,
    connect: str | None,
    **choices: Any,
) -> int:
    """Ask a character for one line, as the game would.

    MEMBER is a party member, an enemy or a bystander. CATEGORY is the kind of line, as in the Category column of their
    table. ART is the name of a special move, for lines that belong to one. For example:

    \b
    xeno-voice speak Kael Art "Back Slash"
    """
    import secrets

    from xeno_cli.commands.shared.playback import Playback
    from xeno_cli.terminal.verdict import print_verdict
    from xeno_cli.terminal.wording import describe_record, passed_over
    from xeno_voice import Dropped, Narrator, Spoke, load_project
    from xeno_voice.events import Event, Facts, Leader
    from xeno_voice.live.audition import stand_ins
    from xeno_voice.live.remote import Remote, can_be_set, speak_event, typed_facts
    from xeno_voice.present.hints import hints

    if bool(category) == bool(line):
        raise click.UsageError("give either a CATEGORY or --line ROW")
    given = typed_facts(facts)
    request = speak_event(member, category, art, to, force, line, given)
    if connect:
        if companion or any(value not in (None, False, ()) for value in choices.values()):
            raise click.UsageError(
                "with --connect, the running narrator's own sound, languages, seed and party are used"
            )
        remote = Remote()
        with remote.connected(connect):
            answer = remote.speak(request, print_verdict)
        if answer["event"] == "waiting":
            terminal.warn("It is still waiting. The narrator will say it when its turn comes, or drop it.")
            return 1
        return int(not print_verdict(answer))

    project = load_project(folder)
    if choices["seed"] is None:
        choices["seed"] = secrets.randbits(32)
    speaker = project.character(member)
    leader = next((who for who in map(project.character, project.party) if (who is speaker) != companion), None)
    moment: list[Event] = [*stand_ins(project, request), *([Leader(leader.name)] if leader else []), request]
    if lasting := {name: value for name, value in given.items() if can_be_set(name)}:
        moment.append(Facts(lasting))  # for those who answer

    # A rehearsal with the same seed, so that a refusal opens no device and leaves no file.
    rehearsal = Narrator(project, seed=choices["seed"], voice=choices["voice"], text=choices["text"])
    verdict = rehearsal.timeline.step(0.0, moment)[0]
    assert isinstance(verdict, Spoke | Dropped)
    refused = isinstance(verdict, Dropped)
    record = verdict.as_dict()
    if refused:
        terminal.warn(describe_record(record))
    for note in passed_over(record) + hints(project, verdict):
        terminal.warn(note)
    if refused and not choices["log"]:
        return 1
    playback = (
        Playback("speak", mute=True, **{name: choices[name] for name in ("log", "seed", "voice", "text")})
        if refused
        else Playback("speak", **choices)
    )
    with playback.session(project, reload=False) as session:
        session.play([(0.0, moment)])
    return int(refused)
