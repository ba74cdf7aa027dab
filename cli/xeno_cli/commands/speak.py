"""xeno-voice speak"""

from pathlib import Path
from typing import Any

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("member", shell_complete=options.members)
@click.argument("category", shell_complete=options.categories)
@click.argument("art", required=False, shell_complete=options.arts)
@click.option("--to", metavar="ALLY", shell_complete=options.members, help="The ally who is spoken to.")
@click.option("--force", is_flag=True, help="Audition the line whatever the rules say.")
@click.option("--companion", is_flag=True, help="Ask as for a companion (AI Chance), not as for the leader.")
@options.connect
@options.out
@options.mute
@options.log
@options.seed
@options.device
@options.vmc
@options.vrm1
@click.pass_obj
def speak(
    folder: Path | None,
    /,
    member: str,
    category: str,
    art: str | None,
    to: str | None,
    force: bool,
    companion: bool,
    connect: str | None,
    **choices: Any,
) -> int:
    """Ask a member for one line, as gameplay does.

    For example: xeno-voice speak Kael Art "Back Slash"
    """
    import secrets

    from xeno_cli.commands.shared.playback import Playback
    from xeno_cli.terminal.verdict import print_verdict
    from xeno_cli.terminal.wording import describe_record
    from xeno_voice import Dropped, Narrator, Spoke, load_project
    from xeno_voice.events import Event, Leader
    from xeno_voice.live.remote import Remote, speak_event
    from xeno_voice.project.hints import hints

    request = speak_event(member, category, art, to, force)
    if connect:
        if companion or any(value not in (None, False, ()) for value in choices.values()):
            raise click.UsageError("with --connect, the running narrator's own sound, seed and party are used")
        remote = Remote()
        with remote.connected(connect):
            return int(not print_verdict(remote.speak(request)))

    project = load_project(folder)
    if choices["seed"] is None:
        choices["seed"] = secrets.randbits(32)
    speaker = project.character(member)
    leader = next((other for other in project.cast.values() if (other is speaker) != companion), None)
    moment: list[Event] = [Leader(leader.name), request] if leader else [request]

    # A rehearsal with the same seed, so that a refusal opens no device and leaves no file.
    verdict = Narrator(project, seed=choices["seed"]).step(0.0, moment)[0]
    assert isinstance(verdict, Spoke | Dropped)
    refused = isinstance(verdict, Dropped)
    for line in [describe_record(verdict.as_dict())] * refused + hints(project, verdict):
        terminal.warn(line)
    if refused and not choices["log"]:
        return 1
    playback = (
        Playback("speak", mute=True, log=choices["log"], seed=choices["seed"])
        if refused
        else Playback("speak", **choices)
    )
    with playback.session(project, reload=False) as session:
        session.play([(0.0, moment)])
    return int(refused)
